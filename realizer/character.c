/* A character is a timeline, a body, its 2D faces, and the clock that takes them through their
 * events in step. */
#include "bml/message.h"
#include "realizer/flat/gallery.h"

struct BmlCharacter {
    BmlTime now;
    BmlTime quiet_until; /* before this, advancing has only to move the clock */
    Timeline timeline;
    Body body;
    Gallery gallery;
};

BmlCharacter *bml_character_create(const BmlRig *rig, BmlOptions options) {
    BmlCharacter *character = memory_allocate(sizeof *character);
    timeline_init(&character->timeline);
    body_init(&character->body, rig, options);
    gallery_init(&character->gallery, options);
    return character;
}

void bml_character_destroy(BmlCharacter *character) {
    if (character) {
        gallery_clear(&character->gallery);
        body_clear(&character->body);
        timeline_clear(&character->timeline);
        free(character);
    }
}

/* Brings the body up to a clock that has moved on without it. */
static void wake(BmlCharacter *character) {
    if (character->now < character->quiet_until) {
        character->quiet_until = character->now;
        body_enter(&character->body, character->now, timeline_upcoming(&character->timeline));
    }
}

BmlReceipt bml_character_perform(BmlCharacter *character, const BmlMessage *message,
                                 uint64_t sender) {
    Timeline *timeline = &character->timeline;
    wake(character);
    if (message->kind == MESSAGE_BEHAVIOURS) {
        const Block *block = timeline_submit(timeline, character->now, message->script,
                                             message->composition, message->id, sender);
        return (BmlReceipt){BML_ACCEPTED, block->id, block->start, block->end};
    }
    if (message->kind == MESSAGE_STOP) {
        size_t removed = timeline_stop(timeline, character->now, message->id);
        return (BmlReceipt){.outcome =
                                message->id && removed == 0 ? BML_NO_SUCH_BLOCK : BML_STOPPED};
    }
    return (BmlReceipt){.outcome = BML_IGNORED};
}

static void start_behaviour(BmlCharacter *character, const Behaviour *behaviour,
                            const Block *block) {
    Schedule schedule = {.block = block->serial, .shift = behaviour->shift};
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        schedule.sync[sync] = block->start + behaviour->sync[sync];
    }
    body_start(&character->body, behaviour, &schedule, block);
    gallery_start(&character->gallery, behaviour, &schedule);
}

/* Returns whether the event is one to report. */
static bool handle(BmlCharacter *character, Event event, BmlProgress *progress) {
    const Block *block = event.block;
    *progress = (BmlProgress){
        .block = block->id,
        .sync = event.kind == EVENT_START ? "start" : "end",
        .time = event.time,
        .interrupted = event.kind == EVENT_INTERRUPTED,
        .sender = block->sender,
    };
    if (event.kind == EVENT_INTERRUPTED) {
        Interruption interruption = {block->serial, event.time};
        body_interrupt(&character->body, interruption);
        gallery_interrupt(&character->gallery, interruption);
    }
    if (event.kind != EVENT_CUE) {
        return true;
    }
    const Behaviour *behaviour = event.cue->behaviour;
    if (event.cue->sync == SYNC_START) {
        start_behaviour(character, behaviour, block);
    }
    progress->behaviour = behaviour->id;
    progress->sync = sync_name(behaviour->kind, event.cue->sync);
    return behaviour->id != NULL;
}

/* Deals with all that is due now, unless there is a report to return first. */
static bool finish_instant(BmlCharacter *character, BmlProgress *progress) {
    Timeline *timeline = &character->timeline;
    while (timeline_next(timeline) <= character->now) {
        if (handle(character, timeline_pop(timeline), progress)) {
            return true;
        }
    }
    timeline_forget(timeline);
    body_commit(&character->body, character->now);
    gallery_commit(&character->gallery, character->now);
    character->quiet_until = bml_character_next_event(character);
    return false;
}

static void enter_next_instant(BmlCharacter *character) {
    character->now = later(character->now, character->quiet_until);
    body_enter(&character->body, character->now, timeline_upcoming(&character->timeline));
}

bool bml_character_advance(BmlCharacter *character, BmlTime time, BmlProgress *progress) {
    time = later(time, character->now);
    bool is_mid_instant = character->quiet_until <= character->now;
    for (; character->quiet_until <= time; is_mid_instant = false) {
        if (!is_mid_instant) {
            enter_next_instant(character);
        }
        if (finish_instant(character, progress)) {
            return true;
        }
        if (time < character->quiet_until) {
            character->quiet_until =
                earlier(character->quiet_until, body_pause(&character->body, character->now));
        }
    }
    character->now = time;
    return false;
}

void bml_character_sample(const BmlCharacter *character, BmlTime time, BmlPose *pose) {
    body_sample(&character->body, time, pose);
}

int bml_character_add_face(BmlCharacter *character, const BmlFace *face) {
    wake(character);
    return gallery_add(&character->gallery, face, character->now);
}

void bml_character_sample_face(const BmlCharacter *character, int face, BmlTime time,
                               BmlLayer *layers) {
    gallery_sample(&character->gallery, face, &character->body, time, layers);
}

BmlTime bml_character_next_event(const BmlCharacter *character) {
    return earlier(earlier(timeline_next(&character->timeline), character->gallery.next_event),
                   body_next_event(&character->body));
}

BmlQueue bml_character_queue(const BmlCharacter *character) {
    const Timeline *timeline = &character->timeline;
    return (BmlQueue){timeline->block_count, timeline->bytes, timeline->latest_end};
}

bool bml_character_is_settled(const BmlCharacter *character) {
    return timeline_next(&character->timeline) == BML_NEVER &&
           character->gallery.next_event == BML_NEVER &&
           body_settles(&character->body) <= character->now;
}
