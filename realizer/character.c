#include "realizer/character.h"

#include "bml/timeline/review.h"
#include "bml/timeline/voices.h"

#include <assert.h>

BmlCharacter *bml_character_create(const BmlRig *rig, BmlOptions options) {
    BmlCharacter *character = memory_allocate(sizeof *character);
    timeline_init(&character->timeline);
    body_init(&character->body, rig,
              (Environment){&character->timeline.targets, &character->timeline.listener}, options);
    face_set_init(&character->face_set, options);
    low_priority_init(&character->low, &character->timeline, &character->body,
                      &character->face_set);
    planner_init(&character->planner, &character->low, options.seed);
    hearing_init(&character->hearing, &character->low, options.seed);
    return character;
}

void bml_character_destroy(BmlCharacter *character) {
    if (character) {
        hearing_clear(&character->hearing);
        planner_clear(&character->planner);
        low_priority_clear(&character->low);
        face_set_clear(&character->face_set);
        body_clear(&character->body);
        timeline_clear(&character->timeline);
        shifts_clear(&character->shifts);
        report_clear(&character->issues);
        request_clear(&character->request);
        free((char *)character->heard.word);
        free((char *)character->heard.words);
        free(character);
    }
}

void character_wake(BmlCharacter *character) {
    if (character->now < character->next_instant) {
        character->next_instant = character->now;
        body_enter(&character->body, character->now, timeline_upcoming(&character->timeline));
    }
}

void bml_character_listen(BmlCharacter *character, BmlListener listener) {
    character->timeline.listener.callbacks = listener;
}

void bml_character_set_life(BmlCharacter *character, float amount) {
    character_wake(character);
    if (character->now == 0) {
        character->body.life.former_amount = character->body.life.amount = clamp(amount, 0, 1);
    } else {
        life_set_amount(&character->body.life, clamp(amount, 0, 1), character->now);
    }
}

void bml_character_set_expressivity(BmlCharacter *character, float amount) {
    character->planner.expressivity = clamp(amount, 0, 1);
}

void bml_character_listen_to_planner(BmlCharacter *character, BmlPlanListener *listener,
                                     void *user) {
    character->planner.speaker.writer.listener = listener;
    character->planner.speaker.writer.user = user;
}

void bml_character_inherit(BmlCharacter *character, const BmlCharacter *former) {
    assert(character->timeline.last_serial == 0);
    character->timeline.handle_base = former->timeline.handle_base + former->timeline.last_serial;
    character->timeline.usual_voice = former->timeline.usual_voice;
    targets_clear(&character->timeline.targets);
    targets_add(&character->timeline.targets, &former->timeline.targets);
}

/* ---- Events ---- */

/* The id under which the body knows the behaviour's owner. It is the block's serial, unless the
 * behaviour has a `hold_id`, by which it can be released without the rest of its block. */
static uint64_t owner_id(const Block *block, const Behaviour *behaviour) {
    const int serial_bits = 48;
    return block->serial | (uint64_t)behaviour->hold_id << serial_bits;
}

static void interrupt_owner(BmlCharacter *character, Interruption interruption) {
    body_interrupt(&character->body, interruption, USES_ALL);
    face_set_interrupt(&character->face_set, interruption);
    shifts_interrupt(&character->shifts, interruption);
}

static void interrupt_block(BmlCharacter *character, const Block *block) {
    interrupt_owner(character, (Interruption){block->serial, block->end});
    low_priority_stop(&character->low, block->serial, block->end);
    for (size_t i = 0; block->scheduler && i < block->script->behaviours.count; i++) {
        const Behaviour *behaviour = &block->script->behaviours.items[i];
        if (behaviour->releases_hold) {
            interrupt_owner(character, (Interruption){owner_id(block, behaviour), block->end});
        }
    }
}

BmlHeard bml_character_heard(const BmlCharacter *character) {
    return character->heard;
}

static void start_on_body(BmlCharacter *character, const Behaviour *behaviour,
                          const Schedule *schedule, const Block *block) {
    Report warnings = {0};
    low_priority_give_way(&character->low, behaviour, character->now);
    bool has_started = body_start(&character->body, behaviour, schedule, block, &warnings);
    face_set_start(&character->face_set, behaviour, schedule);
    if (schedule->shift && has_started) {
        shifts_add(&character->shifts, behaviour, schedule, body_status(&character->body).dominant);
    }
    listener_notify(&character->timeline.listener, block, BML_WARNED, &warnings);
}

static void start_behaviour(BmlCharacter *character, const Behaviour *behaviour,
                            const Block *block) {
    Schedule schedule = {.block = owner_id(block, behaviour), .shift = behaviour->shift};
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        schedule.sync[sync] = block->start + behaviour->sync[sync];
    }
    const VoicePlayback *playback =
        behaviour->kind == KIND_SPEECH ? behaviour->speech.playback : NULL;
    if (playback && playback->paused != BML_NEVER) {
        return;
    }
    const Block *speaking = mouth_voice_block(&character->body.mouth);
    start_on_body(character, behaviour, &schedule, block);
    if (behaviour->kind == KIND_SPEECH) {
        if (speaking && speaking != block && block_was_talked_over(speaking)) {
            low_priority_stop(&character->low, speaking->serial, character->now);
        }
        if (speaking) { /* a stream that it has cut off must end */
            review_deadlines(&character->timeline, character->now);
        }
        planner_start_speech(&character->planner, &behaviour->speech, block, character->now);
    } else if (behaviour->kind == KIND_STATE && behaviour->state_change.expressivity.given) {
        character->planner.expressivity = behaviour->state_change.expressivity.value;
    }
}

void character_pause_speech(void *character, const Block *block) {
    BmlCharacter *paused = character;
    if (mouth_voice_block(&paused->body.mouth) == block) {
        mouth_interrupt(&paused->body.mouth, (Interruption){block->serial, paused->now});
        planner_end_block(&paused->planner, block);
        low_priority_stop(&paused->low, block->serial, paused->now);
    }
}

void character_resume_speech(void *character, const Block *block) {
    BmlTime now = ((const BmlCharacter *)character)->now;
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        const VoicePlayback *playback =
            behaviour->kind == KIND_SPEECH ? behaviour->speech.playback : NULL;
        if (playback && playback->start != BML_NEVER && playback_can_pause(playback)) {
            Behaviour rest = *behaviour;
            rest.sync[SYNC_START] = now - block->start;
            start_behaviour(character, &rest, block);
        }
    }
}

/* BML 1.0's REPLACE undoes every shift. */
static void return_to_neutral(BmlCharacter *character, const Block *block) {
    static const Behaviour neutrals[] = {
        {KIND_FACE, .face = {EMOTION_NEUTRAL, .replaces_base = true}},
        {KIND_GAZE, .gaze = {INFLUENCE_WHOLE, .offset_direction = DIRECTION_WORD_RIGHT}},
        {KIND_POSTURE, .posture = {STANCE_STANDING,
                                   LEAN_NEUTRAL,
                                   {LIMB_NEUTRAL, LIMB_NEUTRAL},
                                   {LIMB_NEUTRAL, LIMB_NEUTRAL}}},
    };
    const BmlTime length = MILLISECONDS(550);
    Schedule schedule = {.shift = true, .sync = {block->start}};
    for (Sync sync = SYNC_READY; sync < SYNC_COUNT; sync++) {
        schedule.sync[sync] = block->start + length;
    }
    for (size_t i = 0; i < COUNT_OF(neutrals); i++) {
        start_on_body(character, &neutrals[i], &schedule, block);
    }
}

static void start_block(BmlCharacter *character, const Block *block) {
    if (block->composition == COMPOSITION_REPLACE && block->script->rules == RULES_BML10) {
        return_to_neutral(character, block);
    }
    low_priority_start_block(&character->low, block);
}

static void end_block(BmlCharacter *character, const Block *block, bool is_interrupted) {
    free((char *)character->heard.word);
    free((char *)character->heard.words);
    character->heard =
        is_interrupted || block_was_talked_over(block) ? block_heard(block) : (BmlHeard){0};
    planner_end_block(&character->planner, block);
    low_priority_end_block(&character->low, block);
    if (is_interrupted) {
        interrupt_block(character, block);
    } else {
        body_end_block(&character->body, block->serial);
    }
}

/* Returns whether the event is one to report. */
static bool handle_event(BmlCharacter *character, Event event, BmlProgress *progress) {
    const Block *block = event.block;
    assert(event.time <= character->now);
    if (event.kind == EVENT_INTERNAL) {
        return false;
    }
    *progress = (BmlProgress){
        .block = block->id,
        .sync = event.kind == EVENT_START ? "start" : "end",
        .time = event.time,
        .interrupted = event.kind == EVENT_INTERRUPTED,
        .sender = block->sender,
    };
    if (event.kind == EVENT_START) {
        start_block(character, block);
    } else if (event.kind != EVENT_CUE) {
        end_block(character, block, event.kind == EVENT_INTERRUPTED);
    }
    if (event.kind != EVENT_CUE) {
        return true;
    }
    const Behaviour *behaviour = event.cue->behaviour;
    if (event.cue->sync == SYNC_START) {
        start_behaviour(character, behaviour, block);
    } else if (event.cue->sync == SYNC_RELAX && behaviour->releases_hold) {
        interrupt_owner(character, (Interruption){owner_id(block, behaviour), event.time});
    }
    progress->behaviour = behaviour->id;
    progress->sync =
        event.cue->mark ? event.cue->mark->name : sync_name(behaviour->kind, event.cue->sync);
    bool is_unheard = event.cue->mark && behaviour->kind == KIND_SPEECH &&
                      behaviour->speech.playback->silenced < event.time;
    return behaviour->id && progress->sync && !is_unheard;
}

/* Handles the events that are due now. Returns true at the first that has progress to report, and
 * must then be called again. */
static bool finish_instant(BmlCharacter *character, BmlProgress *progress) {
    Timeline *timeline = &character->timeline;
    while (timeline_next(timeline) <= character->now) {
        Event event = timeline_pop(timeline);
        if (handle_event(character, event, progress)) {
            /* Set last, since handling the event may have played another block's sound. */
            timeline->listener.block = event.block;
            return true;
        }
    }
    timeline_forget(timeline);
    planner_update(&character->planner, character->now);
    hearing_update(&character->hearing, character->now);
    low_priority_update(&character->low, character->now);
    body_commit(&character->body, character->now);
    const Block *speaking = mouth_voice_block(&character->body.mouth);
    if (speaking) {
        voices_free_played(timeline, speaking->handle);
    }
    face_set_commit(&character->face_set, character->now);
    character->next_instant = bml_character_next_event(character);
    return false;
}

static void enter_next_instant(BmlCharacter *character) {
    character->now = later(character->now, character->next_instant);
    body_enter(&character->body, character->now, timeline_upcoming(&character->timeline));
}

bool bml_character_advance(BmlCharacter *character, BmlTime time, BmlProgress *progress) {
    time = later(time, character->now);
    bool is_mid_instant = character->next_instant <= character->now;
    for (; character->next_instant <= time; is_mid_instant = false) {
        if (!is_mid_instant) {
            enter_next_instant(character);
        }
        if (finish_instant(character, progress)) {
            return true;
        }
        if (time < character->next_instant) {
            /* The body also needs an instant when it comes to rest, to free its memory. */
            character->next_instant =
                earlier(character->next_instant, body_pause(&character->body, character->now));
        }
    }
    character->now = time;
    character->timeline.listener.block = NULL; /* it may have been freed */
    assert(time < timeline_next(&character->timeline) || time == BML_NEVER);
    return false;
}

void bml_character_sample(const BmlCharacter *character, BmlTime time, BmlPose *pose) {
    bml_character_sample_as(character, character->body.rig, time, pose);
}

void bml_character_sample_as(const BmlCharacter *character, const BmlRig *rig, BmlTime time,
                             BmlPose *pose) {
    body_sample(&character->body, &rig->face, time, pose);
}

void bml_character_sample_hips(const BmlCharacter *character, BmlTime time, float offset[3]) {
    memcpy(offset, body_hips_offset(&character->body, time).raw, sizeof(Vector));
}

int bml_character_add_face(BmlCharacter *character, const BmlFace *face) {
    character_wake(character);
    return face_set_add(&character->face_set, face, character->now);
}

void bml_character_sample_face(const BmlCharacter *character, int face, BmlTime time,
                               BmlLayer *layers) {
    face_set_sample(&character->face_set, face, &character->body, time, layers);
}

/* The next event of anything but the body, or BML_NEVER. */
static BmlTime next_scheduled(const BmlCharacter *character) {
    BmlTime time = earlier(timeline_next(&character->timeline), character->face_set.next_event);
    time = earlier(time, earlier(character->planner.next_event, character->hearing.next_event));
    return earlier(time, character->low.next_event);
}

BmlTime bml_character_next_event(const BmlCharacter *character) {
    return earlier(earlier(next_scheduled(character), character->low.all_over),
                   body_next_event(&character->body));
}

bool bml_character_is_settled(const BmlCharacter *character) {
    return next_scheduled(character) == BML_NEVER &&
           body_settles(&character->body) <= character->now;
}
