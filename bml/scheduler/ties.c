/* What each reference names. */
#include "base/vocabulary.h"
#include "bml/scheduler/acts.h"

#include <stdio.h>

void act_fail(Act *act, Report *report, const char *place, const char *format, ...) {
    const char *consequence =
        act->fixed_points ? "; the behaviour ends" : "; the behaviour is dropped";
    if (!act->is_failed) {
        va_list arguments;
        va_start(arguments, format);
        report->subject = act->behaviour->id;
        report->category = place == act->behaviour->target_place ? FAULT_TARGET : FAULT_TIMING;
        report_add_list(report, PATH_WHOLE(place),
                        act->behaviour->kind == KIND_CONSTRAINT ? "; the constraint is dropped"
                                                                : consequence,
                        format, arguments);
        report->subject = NULL;
        report->category = FAULT_OTHER;
        va_end(arguments);
    }
    act->is_failed = true;
}

void act_follow_failures(const Scheduler *scheduler, Act *act, Report *report) {
    ARRAY_FOREACH(tie, act->ties) {
        if (tie->kind == TIE_INSIDE && act_is_dropped(&scheduler->acts.items[tie->act])) {
            act_fail(act, report, tie->pin->place, "%s is a point of a behaviour that is dropped",
                     pin_name(tie->pin).text);
        }
    }
}

PinName pin_name(const Pin *pin) {
    PinName name;
    if (pin->reference.text) {
        snprintf(name.text, sizeof name.text, "\"%s\"", excerpt(pin->reference.text).text);
    } else {
        snprintf(name.text, sizeof name.text, "%g", time_to_seconds(pin->time));
    }
    return name;
}

/* ---- Points ---- */

Spot spot_find(const Behaviour *behaviour, const VoicePlayback *playback,
               const Reference *reference) {
    Sync sync = sync_named(behaviour->kind, reference->point);
    if (sync != SYNC_COUNT || !playback) {
        return (Spot){sync != SYNC_COUNT ? SPOT_FOUND : SPOT_NONE, sync,
                      .offset = reference->offset};
    }
    const Voice *voice = playback->voice;
    const Mark *whole =
        reference->offset ? marks_find(&voice->marks, reference->whole_point) : NULL;
    const Mark *mark = whole ? whole : marks_find(&voice->marks, reference->point);
    if (!mark) {
        return (Spot){.outcome = voice->is_complete || voice->source == SOURCE_TEXT ? SPOT_NONE
                                                                                    : SPOT_NOT_YET};
    }
    return (Spot){SPOT_FOUND, SYNC_START, mark, whole ? 0 : reference->offset};
}

BmlTime spot_offset(const Act *act, Spot spot) {
    BmlTime offset =
        spot.mark ? playback_offset(act->playback, voice_mark_time(act->playback->voice, spot.mark))
                  : 0;
    return time_is_known(offset) ? offset + spot.offset : BML_NEVER;
}

Point act_point(const Act *act, Spot spot) {
    Point point = act->points[spot.sync];
    BmlTime offset = spot_offset(act, spot);
    bool is_known = time_is_known(point.time) && time_is_known(offset);
    return (Point){is_known ? point.time + offset : BML_NEVER, point.root};
}

BmlTime tie_given_time(const Tie *tie, BmlTime start) {
    if (tie->kind == TIE_FIXED) {
        return tie->spot.offset;
    }
    return tie->sighting.time == BML_NEVER ? BML_NEVER : tie->sighting.time - start;
}

Sighting scheduler_find(const Scheduler *scheduler, const Reference *reference) {
    int index = script_index_of(scheduler->draft, reference->behaviour);
    if (index == NONE || act_is_dropped(&scheduler->acts.items[index])) {
        return (Sighting){SIGHTING_NO_BEHAVIOUR, .time = BML_NEVER};
    }
    const Act *act = &scheduler->acts.items[index];
    Spot spot = spot_find(act->behaviour, act->playback, reference);
    return (Sighting){spot.outcome == SPOT_NONE ? SIGHTING_NO_POINT : SIGHTING_FOUND,
                      .time = spot.outcome == SPOT_FOUND ? act_point(act, spot).time : BML_NEVER};
}

Sighting script_find_point(const Script *script, const Reference *reference) {
    int index = script_index_of(script, reference->behaviour);
    if (index == NONE) {
        return (Sighting){SIGHTING_NO_BEHAVIOUR, .time = BML_NEVER};
    }
    const Behaviour *behaviour = &script->behaviours.items[index];
    Spot spot = spot_find(behaviour, NULL, reference);
    return spot.outcome == SPOT_FOUND
               ? (Sighting){SIGHTING_FOUND, .time = behaviour->sync[spot.sync] + spot.offset}
               : (Sighting){SIGHTING_NO_POINT, .time = BML_NEVER};
}

/* ---- Inside the block ---- */

static const char *nearest_point(const Act *act, const char *wanted) {
    const size_t most_offered = 200;
    Nearest nearest = {.token = token_of(wanted)};
    const Marks *marks = act->playback ? &act->playback->voice->marks : &(Marks){0};
    for (size_t i = 0; i < marks_count(marks) && i < most_offered; i++) {
        size_t count = marks->marks.count;
        nearest_offer(&nearest,
                      (i < count ? marks->marks.items[i] : marks->words.items[i - count])->name);
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (sync_name(act->behaviour->kind, sync)) {
            nearest_offer(&nearest, sync_name(act->behaviour->kind, sync));
        }
    }
    return nearest.name ? nearest.name : "";
}

static void bind(Scheduler *scheduler, Act *act, Tie *tie, Report *report) {
    const Reference *reference = &tie->pin->reference;
    const Act *named = &scheduler->acts.items[tie->act];
    tie->spot = spot_find(named->behaviour, named->playback, reference);
    if (tie->spot.mark) {
        playback_cite(named->playback, tie->spot.mark);
    } else if (tie->spot.outcome == SPOT_NONE) {
        const char *nearest =
            is_worth_a_hint(report) ? nearest_point(named, reference->point) : NULL;
        act_fail(act, report, tie->pin->place, "\"%s\" has no %s \"%s%s%s\"",
                 excerpt(reference->behaviour).text,
                 named->playback ? "word or mark" : "sync point", excerpt(reference->point).text,
                 nearest ? "\"; the nearest is \"" : "", excerpt(nearest ? nearest : "").text);
    }
}

void ties_bind(Scheduler *scheduler, Report *report) {
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(tie, act->ties) {
            if (tie->kind == TIE_INSIDE && tie->spot.outcome != SPOT_FOUND && !act->is_failed) {
                bind(scheduler, act, tie, report);
            }
        }
    }
}

size_t ties_count_awaited(const Scheduler *scheduler) {
    size_t count = 0;
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(tie, act->ties) {
            const Mark *mark = tie->spot.mark;
            count += tie->spot.outcome == SPOT_NOT_YET ||
                     (mark && voice_mark_time(scheduler->acts.items[tie->act].playback->voice,
                                              mark) == BML_NEVER);
        }
    }
    return count;
}

static Tie tie_of(const Scheduler *scheduler, const char *block_id, const Pin *pin) {
    const Reference *reference = &pin->reference;
    Tie tie = {pin, TIE_FIXED, NONE, .spot.offset = pin->time, .sighting.time = BML_NEVER};
    if (!reference->text) {
        return tie;
    }
    bool is_local = !reference->block || (scheduler->draft->rules == RULES_BML10 &&
                                          strcmp(reference->block, block_id) == 0);
    tie.act = !is_local ? NONE : script_index_of(scheduler->draft, reference->behaviour);
    tie.spot.offset = reference->offset;
    bool is_block_start = is_local && strcmp(reference->behaviour, "bml") == 0 &&
                          token_is(token_of(reference->point), "start");
    if (tie.act != NONE || !is_block_start) {
        tie.kind = tie.act != NONE ? TIE_INSIDE : TIE_OUTSIDE;
    }
    return tie;
}

/* ---- Order ---- */

typedef struct {
    Scheduler *scheduler;
    Report *report;
    Tie **following; /* for each act that is being visited, the tie that leads on from it */
    bool *is_ordered;
} Ordering;

/* A point may be timed from an earlier one of its own behaviour, if that does not hang from it. */
static bool may_name_itself(const Act *act, const Tie *tie) {
    Sync named = sync_named(act->behaviour->kind, tie->pin->reference.point);
    bool has_root = named == SYNC_START && tie == act->ties.items && tie->pin->sync > SYNC_START;
    for (const Tie *other = act->ties.items; other < tie; other++) {
        has_root |= other->pin->sync == named;
    }
    return has_root;
}

static void report_cycle(const Ordering *ordering, int first) {
    char cycle[400];
    size_t used = 0;
    int index = first;
    do {
        const Tie *tie = ordering->following[index];
        const Behaviour *behaviour = ordering->scheduler->acts.items[index].behaviour;
        used += (size_t)snprintf(cycle + used, sizeof cycle - used, "%s%s:%s is \"%s\"",
                                 used ? ", and " : "", excerpt(behaviour->id).text,
                                 sync_name(behaviour->kind, tie->pin->sync),
                                 excerpt(tie->pin->reference.text).text);
        index = tie->act;
    } while (index != first && used + 3 * sizeof(Excerpt) < sizeof cycle);
    act_fail(&ordering->scheduler->acts.items[first], ordering->report,
             ordering->following[first]->pin->place, "these references form a cycle: %s%s", cycle,
             index == first ? "" : ", and so on");
}

/* Two behaviours may name each other and still be no cycle of points: if one is named at a point
 * before the one that it pins, it can start freely and stretch. Returns whether there was such a
 * one. */
static bool loosen_cycle(const Ordering *ordering, int first) {
    int index = first;
    do {
        const Tie *into = ordering->following[index];
        Tie *onward = ordering->following[into->act];
        index = into->act;
        if (onward != into && into->spot.outcome == SPOT_FOUND &&
            into->spot.sync < onward->pin->sync &&
            ordering->scheduler->acts.items[index].behaviour->kind != KIND_SPEECH) {
            onward->is_backward = true;
            return true;
        }
    } while (index != first);
    return false;
}

/* Returns false if a tie has been turned backward, and the ordering must begin again. */
static bool visit(const Ordering *ordering, int index) {
    Act *act = &ordering->scheduler->acts.items[index];
    ARRAY_FOREACH(tie, act->ties) {
        ordering->following[index] = tie;
        if (tie->kind != TIE_INSIDE || tie->is_backward || act->is_in_cycle ||
            ordering->is_ordered[tie->act] || (tie->act == index && may_name_itself(act, tie))) {
            continue;
        }
        if (ordering->following[tie->act] && loosen_cycle(ordering, tie->act)) {
            return false;
        }
        if (ordering->following[tie->act] && ordering->scheduler->draft->rules == RULES_BML10) {
            act->is_in_cycle = true;
        } else if (ordering->following[tie->act]) {
            report_cycle(ordering, tie->act);
        } else if (!visit(ordering, tie->act)) {
            return false;
        }
    }
    ordering->is_ordered[index] = true;
    ARRAY_PUSH(ordering->scheduler->order, index);
    return true;
}

static bool put_in_order(Scheduler *scheduler, Report *report) {
    size_t count = scheduler->acts.count;
    Ordering ordering = {scheduler, report, memory_allocate_array(count, sizeof(Tie *)),
                         memory_allocate_array(count, sizeof(bool))};
    bool is_whole = true;
    scheduler->order.count = 0;
    ARRAY_FOREACH(act, scheduler->acts) {
        int index = (int)(act - scheduler->acts.items);
        is_whole = is_whole && (ordering.is_ordered[index] || visit(&ordering, index));
    }
    free((void *)ordering.following);
    free(ordering.is_ordered);
    return is_whole;
}

void ties_create(Scheduler *scheduler, const char *block_id, Report *report) {
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(pin, act->behaviour->pins) {
            ARRAY_PUSH(act->ties, tie_of(scheduler, block_id, pin));
        }
    }
    ties_bind(scheduler, report);
    while (!put_in_order(scheduler, report)) {
    }
}

/* ---- Other blocks ---- */

static void explain_absence(const Scheduler *scheduler, Act *act, const Tie *tie, bool was_seen,
                            Report *report) {
    const Reference *reference = &tie->pin->reference;
    Excerpt text = excerpt(reference->text);
    Nearest nearest = {.token = token_of(reference->behaviour)};
    for (size_t i = 0; i < scheduler->draft->named.count && !was_seen && is_worth_a_hint(report);
         i++) {
        if (scheduler->draft->named.items[i] != act->behaviour) {
            nearest_offer(&nearest, scheduler->draft->named.items[i]->id);
        }
    }
    const char *place = tie->pin->place;
    const char *where = scheduler->draft->rules == RULES_BML10 && !reference->block
                            ? "that is played in this block"
                            : "in this block or a running or queued one";
    if (tie->sighting.outcome == SIGHTING_NO_POINT) {
        act_fail(act, report, place, "\"%s\" has no sync point, word or mark \"%s\"",
                 excerpt(reference->behaviour).text, excerpt(reference->point).text);
    } else if (was_seen) {
        act_fail(act, report, place, "\"%s\" was removed before its time was known", text.text);
    } else if (nearest.name && !reference->block) {
        act_fail(act, report, place, "\"%s\" names nothing %s; the nearest id here is \"%s\"",
                 text.text, where, excerpt(nearest.name).text);
    } else {
        act_fail(act, report, place, "\"%s\" names nothing %s", text.text, where);
    }
}

bool scheduler_awaits_outside(const Scheduler *scheduler) {
    bool awaits = false;
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(tie, act->ties) {
            awaits |=
                tie->kind == TIE_OUTSIDE && tie->sighting.time == BML_NEVER && !act->is_failed;
        }
    }
    return awaits;
}

/* By BML 1.0's rules, a name with no block before it is never a behaviour of another block. */
static Reference as_seen_outside(const Scheduler *scheduler, Reference reference) {
    if (scheduler->draft->rules == RULES_BML10 && !reference.block) {
        reference.block = reference.behaviour;
        reference.behaviour = (char *)"bml";
    }
    return reference;
}

bool scheduler_look_outside(Scheduler *scheduler, Outside outside, Report *report) {
    bool has_learnt = false;
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(tie, act->ties) {
            if (tie->kind != TIE_OUTSIDE || tie->sighting.time != BML_NEVER || act->is_failed) {
                continue;
            }
            Sighting last = tie->sighting;
            Reference wanted = as_seen_outside(scheduler, tie->pin->reference);
            tie->sighting = outside.find(outside.context, &wanted, last);
            tie->sighting.block_id =
                last.block ? last.block_id : memory_copy_text(tie->sighting.block_id);
            if (tie->sighting.outcome != SIGHTING_FOUND) {
                explain_absence(scheduler, act, tie, last.block || tie->sighting.block, report);
            }
            has_learnt |= act->is_failed || tie->sighting.time != BML_NEVER;
        }
    }
    return has_learnt;
}
