/* By BML 1.0's rules, any behaviour may change its pace so that every pin and constraint holds.
 * All start at their natural pace. Wherever some times then cannot hold together, whatever minds
 * least gives way, by just enough. */
#include "bml/scheduler/acts.h"
#include "bml/scheduler/network.h"

#include <stdio.h>

/* In the order in which they give way. */
typedef enum {
    PINNED_HOLD, /* between two of a behaviour's own pins */
    PINNED_WAIT,
    PINNED_PACE,
    LATER_START, /* of a behaviour that nothing pins */
    LONGER_HOLD,
    LONGER_WAIT, /* before the stroke */
    SLOWER_PACE,
    NEW_PAUSE, /* between two points that usually coincide */
    QUICKER_PACE,
    SILENCE,
    CONSTRAINT, /* from here on, something is dropped */
    REQUIRED_CONSTRAINT,
    CYCLIC_PIN,
    PIN, /* solve.c says what is wrong with these */
} Rank;

enum { BLOCK_START = 0, MOST_LINKS_LOOKED_AT = 1000000 };

static const BmlTime unlimited = FOREVER;

/* A move between two pins keeps this share of its time, if something else can wait for it. */
static const double least_pinned_pace = 1.0 / 3;

typedef struct {
    Sync first, last; /* of its points that a pin or a `synchronize` ties */
    BmlTime start;    /* if nothing pins it, the latest that it starts without giving way */
} Leeway;

typedef struct {
    Scheduler *scheduler;
    BmlTime start, floor;
    Report *report;
    Leeway *leeways; /* one for each act */
    Network network;
} Fitting;

/* So long after an instant of the network. */
typedef struct {
    int instant;
    BmlTime offset; /* BML_NEVER if it is not known */
} When;

static int instant_of(int act, Sync sync) {
    return 1 + act * SYNC_COUNT + (int)sync;
}

static When when_of(const Fitting *fitting, const Tie *tie) {
    if (tie->kind != TIE_INSIDE) {
        return (When){BLOCK_START, tie_given_time(tie, fitting->start)};
    }
    const Act *named = &fitting->scheduler->acts.items[tie->act];
    if (tie->spot.outcome != SPOT_FOUND || act_is_dropped(named)) {
        return (When){BLOCK_START, BML_NEVER};
    }
    return (When){instant_of(tie->act, tie->spot.sync), spot_offset(named, tie->spot)};
}

static void note_tied(Leeway *leeway, Sync sync) {
    leeway->first = sync < leeway->first ? sync : leeway->first;
    leeway->last = sync > leeway->last ? sync : leeway->last;
}

static void find_leeways(Fitting *fitting) {
    const Scheduler *scheduler = fitting->scheduler;
    for (size_t i = 0; i < scheduler->acts.count; i++) {
        fitting->leeways[i] = (Leeway){SYNC_END, SYNC_START, fitting->floor};
    }
    ARRAY_FOREACH(act, scheduler->acts) {
        ARRAY_FOREACH(tie, act->ties) {
            if (act->behaviour->kind != KIND_CONSTRAINT) {
                note_tied(&fitting->leeways[act - scheduler->acts.items], tie->pin->sync);
            } else if (act->behaviour->relation == RELATION_TOGETHER && !act->is_failed &&
                       tie->kind == TIE_INSIDE && tie->spot.outcome == SPOT_FOUND) {
                note_tied(&fitting->leeways[tie->act], tie->spot.sync);
            }
        }
    }
}

/* ---- Links ---- */

static void keep_order(Fitting *fitting, When first, When second, Link link) {
    if (time_is_known(first.offset) && time_is_known(second.offset)) {
        link.from = first.instant;
        link.to = second.instant;
        link.gap = first.offset - second.offset;
        ARRAY_PUSH(fitting->network.links, link);
    }
}

static void keep_together(Fitting *fitting, When one, When other, Link link) {
    keep_order(fitting, one, other, link);
    keep_order(fitting, other, one, link);
}

static void link_constraint(Fitting *fitting, const Act *act, int index) {
    const Behaviour *constraint = act->behaviour;
    When mark = when_of(fitting, act->ties.items);
    for (const Tie *tie = act->ties.items + 1; tie < act->ties.items + act->ties.count; tie++) {
        Link link = {.give = unlimited,
                     .rank = constraint->is_required ? REQUIRED_CONSTRAINT : CONSTRAINT,
                     .owner = index,
                     .label = tie->pin};
        if (constraint->relation != RELATION_BEFORE) {
            keep_order(fitting, mark, when_of(fitting, tie), link);
        }
        if (constraint->relation != RELATION_AFTER) {
            keep_order(fitting, when_of(fitting, tie), mark, link);
        }
    }
}

/* A phase goes by the point that ends it. */
static Rank rank_of_stretching(const Act *act, Sync phase, bool is_pinned) {
    bool can_hold = act_can_hold(act);
    bool holds = can_hold ? phase == SYNC_RELAX : act->behaviour->kind == KIND_WAIT;
    bool waits = can_hold && phase == SYNC_STROKE_START;
    if (!holds && !waits && act->pace[phase] == act->pace[phase - 1]) {
        return NEW_PAUSE;
    }
    if (is_pinned) {
        return holds ? PINNED_HOLD : waits ? PINNED_WAIT : PINNED_PACE;
    }
    return holds ? LONGER_HOLD : waits ? LONGER_WAIT : SLOWER_PACE;
}

static void link_length(Fitting *fitting, int index, Sync phase, BmlTime length, Link link,
                        bool is_least) {
    When due = {instant_of(index, phase - 1), length};
    When end = {instant_of(index, phase), 0};
    link.share = later(length, 1);
    keep_order(fitting, is_least ? due : end, is_least ? end : due, link);
}

/* Speech keeps its pace, but may wait in silence for a pinned end. */
static void link_speech_phase(Fitting *fitting, const Act *act, int index, Sync phase) {
    BmlTime length = act->pace[phase] - act->pace[phase - 1];
    bool may_wait = phase == SYNC_END && act->ties.count > 1 && !act->is_in_cycle;
    link_length(fitting, index, phase, length, (Link){0}, true);
    link_length(fitting, index, phase, length,
                (Link){.give = may_wait ? unlimited : 0, .rank = SILENCE}, false);
}

/* No phase shrinks to nothing, so that a true cycle stays one. A wait, or a preparation for a
 * pinned peak, is cut only as a last resort. */
static void link_phase(Fitting *fitting, const Act *act, int index, Sync phase) {
    const Leeway *leeway = &fitting->leeways[index];
    bool is_pinned = leeway->first < phase && phase <= leeway->last;
    bool is_easily_cut =
        is_pinned && leeway->last > SYNC_STROKE && act->behaviour->kind != KIND_WAIT;
    BmlTime length = act->pace[phase] - act->pace[phase - 1];
    BmlTime least = is_easily_cut ? time_scaled(length, least_pinned_pace) : length;
    if (is_easily_cut) {
        link_length(fitting, index, phase, length, (Link){.give = length, .rank = PINNED_PACE},
                    true);
    }
    link_length(fitting, index, phase, least, (Link){.give = least - 1, .rank = QUICKER_PACE},
                true);
    link_length(fitting, index, phase, length,
                (Link){.give = unlimited, .rank = (int)rank_of_stretching(act, phase, is_pinned)},
                false);
}

static void link_start(Fitting *fitting, const Act *act, int index, Link pin) {
    When start = {instant_of(index, SYNC_START), 0};
    keep_order(fitting, (When){BLOCK_START, fitting->floor}, start, pin);
    if (act->ties.count == 0 || act->is_in_cycle) {
        keep_order(fitting, start, (When){BLOCK_START, fitting->leeways[index].start},
                   (Link){.give = unlimited, .share = 1, .rank = LATER_START});
    }
}

static void link_behaviour(Fitting *fitting, const Act *act, int index) {
    Link pin = {.give = unlimited, .share = 1, .rank = PIN, .owner = index};
    ARRAY_FOREACH(tie, act->ties) {
        Link link = pin;
        link.rank = act->is_in_cycle ? CYCLIC_PIN : PIN;
        link.label = tie->pin;
        if (tie->pin->sync >= act->fixed_points) {
            keep_together(fitting, when_of(fitting, tie),
                          (When){instant_of(index, tie->pin->sync), 0}, link);
        }
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        When own = {instant_of(index, sync), 0};
        if (sync < act->fixed_points) {
            keep_together(fitting, (When){BLOCK_START, act->points[sync].time}, own, pin);
        } else if (sync == SYNC_START) {
            link_start(fitting, act, index, pin);
        } else if (time_is_known(act->pace[sync])) {
            (act->behaviour->kind == KIND_SPEECH ? link_speech_phase : link_phase)(fitting, act,
                                                                                   index, sync);
        }
    }
}

static void link_all(Fitting *fitting) {
    fitting->network.links.count = 0;
    ARRAY_FOREACH(index, fitting->scheduler->order) {
        Act *act = &fitting->scheduler->acts.items[*index];
        act_follow_failures(fitting->scheduler, act, fitting->report);
        if (!act_is_dropped(act)) {
            (act->behaviour->kind == KIND_CONSTRAINT ? link_constraint
                                                     : link_behaviour)(fitting, act, *index);
        }
    }
}

/* ---- Solving ---- */

static void drop_for_cycle(const Fitting *fitting, const Link *weakest) {
    char list[400] = "";
    size_t used = 0;
    ARRAY_FOREACH(link, fitting->network.cycle) {
        const Pin *pin = (*link)->label;
        if (pin && *link != weakest && used + 2 * sizeof(Excerpt) < sizeof list) {
            used += (size_t)snprintf(list + used, sizeof list - used, ", %s", pin_name(pin).text);
        }
    }
    Act *act = &fitting->scheduler->acts.items[weakest->owner];
    const Pin *pin = weakest->label;
    if (weakest->rank == CYCLIC_PIN) {
        act_fail(act, fitting->report, pin->place, "these references form a cycle: %s%s",
                 pin_name(pin).text, list);
    } else {
        act_fail(act, fitting->report, pin->place,
                 "impossible timing: these times cannot all hold: %s, %s%s",
                 pin_name(act->ties.items->pin).text, pin_name(pin).text, list);
    }
    act->is_in_cycle = false;
}

static bool settle(Fitting *fitting) {
    link_all(fitting);
    NetworkOutcome outcome = NETWORK_HOLDS;
    while ((outcome = network_search(&fitting->network)) == NETWORK_HAS_CYCLE) {
        const Link *weakest = network_weakest(&fitting->network);
        if (weakest->rank >= CONSTRAINT && weakest->rank != PIN) {
            drop_for_cycle(fitting, weakest);
            find_leeways(fitting);
            link_all(fitting); /* nothing is to stay stretched for its sake */
        } else {
            network_give(&fitting->network, weakest->rank);
        }
    }
    return outcome == NETWORK_HOLDS;
}

static BmlTime start_of(const Network *network, int index) {
    return network->times[instant_of(index, SYNC_START)] - network->times[BLOCK_START];
}

/* The first time, a move may be stretched to reach back to one that turns out to start later. */
static bool settle_twice(Fitting *fitting) {
    find_leeways(fitting);
    bool holds = settle(fitting);
    for (int index = 0; holds && index < (int)fitting->scheduler->acts.count; index++) {
        fitting->leeways[index].start = start_of(&fitting->network, index);
    }
    return holds && settle(fitting);
}

static void adopt(const Network *network, Act *act, int index, BmlTime *delay) {
    const BmlTime *times = &network->times[instant_of(index, SYNC_START)];
    for (Sync sync = SYNC_READY; sync < SYNC_COUNT && act->behaviour->kind != KIND_SPEECH; sync++) {
        act->pace[sync] = times[sync] - times[SYNC_START];
    }
    *delay = later(start_of(network, index) - act->behaviour->sync[SYNC_START], 0);
}

void acts_fit(Scheduler *scheduler, BmlTime start, BmlTime floor, BmlTime *delays, Report *report) {
    int count = (int)scheduler->acts.count;
    Fitting fitting = {scheduler, start, floor, report,
                       .leeways = memory_allocate_array(scheduler->acts.count, sizeof(Leeway))};
    fitting.network = (Network){instant_of(count, SYNC_START), .budget = MOST_LINKS_LOOKED_AT};
    scheduler->is_too_intricate = !settle_twice(&fitting);
    for (int index = 0; index < count; index++) {
        Act *act = &scheduler->acts.items[index];
        if (!scheduler->is_too_intricate && act->fixed_points == 0) {
            adopt(&fitting.network, act, index, &delays[index]);
        } else if (act->is_in_cycle && act->fixed_points == 0) {
            act_fail(act, report, act->behaviour->place,
                     "its references form a cycle, in a block that is too intricate to solve");
        }
    }
    network_clear(&fitting.network);
    free(fitting.leeways);
}
