#include "bml/model/script.h"

#include "bml/model/playback.h"

#include <assert.h>
#include <string.h>

static const HandUse no_use = {.first_start = BML_NEVER, .first_location = BML_NEVER};

/* ---- Ownership ---- */

static size_t behaviour_owned_bytes(const Behaviour *behaviour) {
    if (behaviour->is_borrowed) {
        return 0;
    }
    size_t bytes = (behaviour->id ? strlen(behaviour->id) : 0) + pins_bytes(&behaviour->pins);
    bytes += behaviour->element ? strlen(behaviour->element->value) : 0;
    if (behaviour->kind == KIND_FACE) {
        bytes += behaviour->face.lexemes.capacity * sizeof(LexemeUse);
    } else if (behaviour->kind == KIND_SPEECH) {
        bytes += 2 * behaviour->speech.phones.count * sizeof(Phone); /* lip sync takes a copy */
        bytes += behaviour->speech.voice_spec ? voice_spec_bytes(behaviour->speech.voice_spec) : 0;
    } else if (kind_is_composite(behaviour->kind)) {
        bytes += behaviour->composite.script->bytes;
        bytes += behaviour->composite.glosses ? behaviour->composite.glosses->bytes : 0;
    }
    return bytes;
}

void behaviour_clear(Behaviour *behaviour) {
    if (behaviour->is_borrowed) {
        return;
    }
    free(behaviour->id);
    free(behaviour->place);
    free(behaviour->target_place);
    free(behaviour->element);
    pins_clear(&behaviour->pins);
    if (behaviour->kind == KIND_FACE) {
        free(behaviour->face.lexemes.items);
    } else if (behaviour->kind == KIND_SPEECH) {
        free(behaviour->speech.phones.items);
        voice_spec_destroy(behaviour->speech.voice_spec);
    } else if (kind_is_composite(behaviour->kind)) {
        script_release(behaviour->composite.script);
        if (behaviour->composite.glosses) {
            marks_clear(behaviour->composite.glosses);
            free(behaviour->composite.glosses);
        }
    }
    behaviour->id = behaviour->place = behaviour->target_place = NULL;
    behaviour->is_borrowed = true;
}

Script *script_create(void) {
    Script *script = memory_allocate(sizeof *script);
    atomic_init(&script->references, 1);
    for (Hand hand = 0; hand < HAND_COUNT; hand++) {
        script->hand_uses[hand] = no_use;
    }
    return script;
}

Script *script_retain(Script *script) {
    atomic_fetch_add(&script->references, 1);
    return script;
}

void script_release(Script *script) {
    if (!script || atomic_fetch_sub(&script->references, 1) > 1) {
        return;
    }
    ARRAY_FOREACH(behaviour, script->behaviours) {
        behaviour_clear(behaviour);
    }
    ARRAY_FOREACH(behaviour, script->low_priority) {
        behaviour_clear(behaviour);
    }
    free(script->behaviours.items);
    free(script->low_priority.items);
    free(script->character_id);
    free(script->named.items);
    free(script->cues.items);
    script_release(script->source);
    free(script);
}

/* ---- The hands ---- */

static HandUse join(HandUse a, HandUse b) {
    return (HandUse){earlier(a.first_start, b.first_start), later(a.last_relax, b.last_relax),
                     earlier(a.first_location, b.first_location),
                     later(a.last_location, b.last_location)};
}

static void note_hand_use(Script *script, const Behaviour *behaviour) {
    if (behaviour_has_part(behaviour, GESTURE_CONFIG) && script->dominant == SIDE_NONE) {
        script->dominant = behaviour->gesture.config.dominant;
    }
    HandUse use = {behaviour->sync[SYNC_START], behaviour->sync[SYNC_RELAX], BML_NEVER, 0};
    if (behaviour_has_part(behaviour, GESTURE_CONSTELLATION)) {
        script->hand_uses[HAND_BOTH] = join(script->hand_uses[HAND_BOTH], use);
    }
    if (behaviour_has_part(behaviour, GESTURE_LOCATION)) {
        use.first_location = use.last_location = use.first_start;
    }
    if (behaviour_has_part(behaviour, GESTURE_PLAYED_BY_ARM)) {
        Hand hand = behaviour->gesture.hand;
        script->hand_uses[hand] = join(script->hand_uses[hand], use);
    }
}

static BmlTime delayed(BmlTime time, BmlTime delay) {
    return time == BML_NEVER ? time : time + delay;
}

HandUse script_hand_use(const Script *script, BmlTime start, Side dominant, Side side) {
    HandUse use = no_use;
    for (Hand hand = 0; hand < HAND_COUNT; hand++) {
        if (hand_includes(hand, script->dominant ? script->dominant : dominant, side)) {
            use = join(use, script->hand_uses[hand]);
        }
    }
    return (HandUse){delayed(use.first_start, start), use.last_relax + start,
                     delayed(use.first_location, start), use.last_location + start};
}

static bool travels(const Behaviour *behaviour) {
    Optional distance = behaviour->gesture.distance;
    return behaviour_has_part(behaviour, GESTURE_DIRECTED | GESTURE_CIRCULAR) &&
           !(distance.given && distance.value == 0);
}

/* Whether the second motion can take over from the first without a stop. A hand that turns back
 * must stop, and may have something to touch first. */
static bool continues(const Gesture *first, const Gesture *second, Side dominant) {
    bool share_a_hand = false;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        share_a_hand |= hand_includes(first->hand, dominant, side) &&
                        hand_includes(second->hand, dominant, side);
    }
    bool are_lines = first->parts & second->parts & GESTURE_DIRECTED;
    return share_a_hand && !(are_lines && directions_oppose(first->movement.directions[0],
                                                            second->movement.directions[0]));
}

/* Whether another motion of the same hand starts as this one peaks, and before it relaxes. */
static bool chains_to_next(const Script *script, const Behaviour *stroke, Side dominant) {
    const BmlTime near = MILLISECONDS(20);
    const size_t most_looked_at = 64;
    BmlTime peak = stroke->sync[SYNC_READY];
    size_t low = 0;
    for (size_t high = script->cues.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (script->cues.items[middle].time < peak - near) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = low; i < script->cues.count && i < low + most_looked_at; i++) {
        const Cue *cue = &script->cues.items[i];
        if (cue->time <= peak + near && cue->time > stroke->sync[SYNC_START] &&
            cue->sync == SYNC_START && travels(cue->behaviour) &&
            continues(&stroke->gesture, &cue->behaviour->gesture, dominant)) {
            return stroke->sync[SYNC_RELAX] > peak + near;
        }
    }
    return false;
}

/* ---- Cues ---- */

/* By time, then as listed, except that a `config` goes before the gestures that it governs. */
static int compare_cues(const void *first, const void *second) {
    const Cue *a = first;
    const Cue *b = second;
    if (a->time != b->time) {
        return COMPARE(a->time, b->time);
    }
    int by_config = COMPARE(behaviour_has_part(b->behaviour, GESTURE_CONFIG),
                            behaviour_has_part(a->behaviour, GESTURE_CONFIG));
    if (by_config) {
        return by_config;
    }
    if (a->behaviour != b->behaviour) {
        return COMPARE(a->behaviour, b->behaviour);
    }
    return a->mark && b->mark && a->sync == b->sync ? COMPARE(a->mark->order, b->mark->order)
                                                    : COMPARE(a->sync, b->sync);
}

static void cue_mark(Script *script, const Behaviour *speech, const Mark *mark) {
    const VoicePlayback *playback = speech->speech.playback;
    BmlTime offset = playback_offset(playback, voice_mark_time(playback->voice, mark));
    if (offset != BML_NEVER &&
        !(playback->voice->was_cut && mark->time >= playback->voice->length)) {
        /* At one instant, marks go after the start and before words. */
        Sync rank = mark->text ? SYNC_STROKE_END : SYNC_STROKE;
        ARRAY_PUSH(script->cues, (Cue){speech->sync[SYNC_START] + offset, speech, rank, mark});
    }
}

/* Those that have been played are left out, so that a long stream's solutions stay small. */
static void cue_marks(Script *script, const Behaviour *speech) {
    const VoicePlayback *playback = speech->speech.playback;
    const Voice *voice = playback->voice;
    for (size_t i = voice->passed_marks; i < voice->marks.marks.count; i++) {
        cue_mark(script, speech, voice->marks.marks.items[i]);
    }
    if (playback->voice_spec->reports_words) {
        for (size_t i = voice->passed_words; i < voice->marks.words.count; i++) {
            cue_mark(script, speech, voice->marks.words.items[i]);
        }
        return;
    }
    ARRAY_FOREACH(word, playback->referenced_words) {
        cue_mark(script, speech, *word);
    }
}

static void sort_last_cue(Script *script) {
    Cue *place = &script->cues.items[script->cues.count - 1];
    Cue cue = *place;
    for (; place > script->cues.items && compare_cues(place - 1, &cue) > 0; place--) {
        *place = place[-1];
    }
    *place = cue;
}

bool script_cue_newly_reached(Script *script, const VoicePlayback *playback, BmlTime elapsed) {
    const size_t most_inserted = 32;
    const Behaviour *speech = NULL;
    ARRAY_FOREACH(named, script->named) {
        speech = (*named)->kind == KIND_SPEECH && (*named)->speech.playback == playback ? *named
                                                                                        : speech;
    }
    if (!speech || playback->newly_reached.count > most_inserted) {
        return !speech;
    }
    ARRAY_FOREACH(mark, playback->newly_reached) {
        BmlTime offset = playback_offset(playback, (*mark)->time);
        if (offset == BML_NEVER || speech->sync[SYNC_START] + offset <= elapsed) {
            return false;
        }
    }
    ARRAY_FOREACH(mark, playback->newly_reached) {
        cue_mark(script, speech, *mark);
        sort_last_cue(script);
        script->bytes += sizeof(Cue);
    }
    return true;
}

/* At one instant, a gloss goes after the start. */
static void cue_glosses(Script *script, const Behaviour *sign) {
    ARRAY_FOREACH(gloss, sign->composite.glosses->marks) {
        ARRAY_PUSH(script->cues,
                   (Cue){composite_time(sign, (*gloss)->time, false), sign, SYNC_STROKE, *gloss});
    }
}

bool script_has_point(const Script *script, const Behaviour *behaviour, Sync sync) {
    bool has_only_ends = script->rules == RULES_BML10 && behaviour->shift;
    return sync_name(behaviour->kind, sync) &&
           (!has_only_ends || sync == SYNC_START || sync == SYNC_END);
}

static void cue_points(Script *script, const Behaviour *behaviour) {
    for (Sync sync = SYNC_START; sync < SYNC_COUNT && time_is_known(behaviour->sync[sync]);
         sync++) {
        if (sync == SYNC_START || (behaviour->id && script_has_point(script, behaviour, sync)) ||
            (sync == SYNC_RELAX && behaviour->releases_hold)) {
            ARRAY_PUSH(script->cues, (Cue){behaviour->sync[sync], behaviour, sync, NULL});
        }
    }
    if (behaviour->kind == KIND_SPEECH && behaviour->speech.playback && behaviour->id) {
        cue_marks(script, behaviour);
    } else if (behaviour->kind == KIND_SIGN) {
        cue_glosses(script, behaviour);
    }
}

/* ---- Ids ---- */

static int compare_ids(const void *first, const void *second) {
    const Behaviour *a = *(const Behaviour *const *)first;
    const Behaviour *b = *(const Behaviour *const *)second;
    int order = strcmp(a->id, b->id);
    return order ? order : COMPARE(a, b);
}

int script_index_of(const Script *script, const char *id) {
    size_t low = 0;
    for (size_t high = script->named.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(script->named.items[middle]->id, id) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_found = low < script->named.count && strcmp(script->named.items[low]->id, id) == 0;
    return is_found ? (int)(script->named.items[low] - script->behaviours.items) : NONE;
}

void script_report_duplicate_ids(const Script *script, Report *report) {
    const Behaviour *first = NULL;
    ARRAY_FOREACH(named, script->named) {
        const Behaviour *behaviour = *named;
        /* Every sentence of signs that is given no id gets this one. */
        bool is_default = behaviour->kind == KIND_SIGN && strcmp(behaviour->id, "sign") == 0;
        if (!first || strcmp(first->id, behaviour->id) != 0) {
            first = behaviour;
        } else if (!is_default) {
            report->subject = behaviour->id;
            report->category = FAULT_PARSING;
            report_add(report, PATH_WHOLE(behaviour->place),
                       "the behaviour at %s has the id \"%s\" too; both are played, and a "
                       "reference means the one at %s",
                       first->place, excerpt(first->id).text, first->place);
            report->subject = NULL;
            report->category = FAULT_OTHER;
        }
    }
}

/* ---- Sealing ---- */

static void seal_behaviour(Script *script, Behaviour *behaviour) {
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        assert(sync == SYNC_END || behaviour->sync[sync] <= behaviour->sync[sync + 1]);
        behaviour->sync[sync] += script->delay;
    }
    for (size_t i = 0; i < behaviour->pins.count && !behaviour->is_borrowed; i++) {
        behaviour->pins.items[i].time += script->delay;
    }
    if (behaviour->id) {
        ARRAY_PUSH(script->named, behaviour);
    }
    script->needs_scheduler |= !script->source && behaviour_needs_scheduler(behaviour);
    script->length = later(script->length, behaviour->sync[SYNC_END]);
    script->outlasts_its_end |= behaviour->shift || behaviour->kind == KIND_STATE ||
                                behaviour_has_part(behaviour, GESTURE_CONFIG);
    script->may_sign |= behaviour_may_be_sign(behaviour);
    script->sets_dominant |=
        behaviour_has_part(behaviour, GESTURE_CONFIG) && behaviour->gesture.config.dominant;
    script->bytes += behaviour_owned_bytes(behaviour);
}

static int compare_starts(const void *first, const void *second) {
    const Behaviour *a = first;
    const Behaviour *b = second;
    int order = COMPARE(a->sync[SYNC_START], b->sync[SYNC_START]);
    return order ? order : COMPARE(a->listed, b->listed);
}

/* A block lasts until the last of them has started, and does not wait for it to end. */
static void seal_low_priority(Script *script) {
    ARRAY_TRIM(script->low_priority);
    ARRAY_FOREACH(behaviour, script->low_priority) {
        behaviour->listed = (uint32_t)(behaviour - script->low_priority.items);
        for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
            behaviour->sync[sync] += script->delay;
        }
        script->bytes += sizeof *behaviour + behaviour_owned_bytes(behaviour);
    }
    if (script->low_priority.count > 0) {
        qsort(script->low_priority.items, script->low_priority.count, sizeof(Behaviour),
              compare_starts);
    }
    const Script *source = script->source ? script->source : script;
    size_t count = source->low_priority.count;
    script->length = count ? source->low_priority.items[count - 1].sync[SYNC_START] : 0;
}

void script_seal(Script *script, BmlTime delay) {
    ARRAY_TRIM(script->behaviours);
    script->delay = delay;
    seal_low_priority(script);
    script->needs_scheduler =
        script->rules == RULES_BML10 && !script->source; /* to settle conflicts */
    ARRAY_FOREACH(behaviour, script->behaviours) {
        seal_behaviour(script, behaviour);
    }
    if (script->named.count > 0) {
        qsort(script->named.items, script->named.count, sizeof(Behaviour *), compare_ids);
    }
    for (size_t i = 0; i < script->behaviours.count && !script->needs_scheduler; i++) {
        cue_points(script, &script->behaviours.items[i]);
    }
    script->bytes += sizeof *script + script->behaviours.capacity * sizeof(Behaviour) +
                     script->cues.capacity * sizeof(Cue);
    if (script->cues.count > 0) {
        qsort(script->cues.items, script->cues.count, sizeof(Cue), compare_cues);
    }
    ARRAY_FOREACH(cue, script->cues) {
        note_hand_use(script, cue->behaviour);
    }
    ARRAY_FOREACH(behaviour, script->behaviours) {
        for (Side side = SIDE_LEFT; travels(behaviour) && side <= SIDE_RIGHT; side++) {
            behaviour->gesture.movement.chains_to_next[side] =
                chains_to_next(script, behaviour, side);
        }
    }
}
