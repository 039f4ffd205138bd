/* Everything here is in the dominant arm's space, so a left-handed signer is an exact mirror image.
 */
#include "realizer/arm/plan/spacing.h"

#include "realizer/arm/plan/budget.h"
#include "realizer/arm/plan/clash.h"

static const BmlTime look_step = MILLISECONDS(25), horizon = MILLISECONDS(1000);
static const BmlTime ramp = MILLISECONDS(200), shortest_ramp = MILLISECONDS(80);

/* In finger radii. */
static const float graze = 0.3F;          /* hands that overlap by less are only touching */
static const float same_clearance = 0.1F; /* berths that differ by less are the same */
static const float crossing_cost = 15;    /* of a berth that is reached through the other hand */
static const float hopeless = 18;         /* more than the best detour needs */

/* Of the distance from the present berth, beside the size of the new one. */
static const float change_weight = 0.6F;

/* Of how far a berth would put the hands into the body, which would push them together again. */
static const float blocked_weight = 12;

/* The ways that the dominant hand may move from the other, in order of preference. */
static const Vector ways[] = {
    {{1, 0, 0}},  {{0, 0, 1}},  {{0, 1, 0}},   {{1, 0, 1}},  {{1, 1, 0}},
    {{0, 1, 1}},  {{0, -1, 0}}, {{0, 0, -1}},  {{1, -1, 0}}, {{1, 0, -1}},
    {{0, -1, 1}}, {{0, 1, -1}}, {{0, -1, -1}}, {{-1, 0, 0}},
};
static const float preference_step = 0.02F;

enum { WAY_COUNT = COUNT_OF(ways) };

/* A stretch of time in which the hands would overlap, and what each way round would take. */
typedef struct {
    BmlTime from, until;
    BmlTime seen; /* how far ahead was looked */
    struct Detour {
        float need;
        BmlTime until; /* it may have to be kept up after the overlap, while one hand is still
                          behind the other */
        bool is_over;
    } detours[WAY_COUNT];
} Encounter;

static const Limb *limb_on(Spacing spacing, Side side) {
    return &spacing.trajectories->spine->rig->limbs[side_index(side)];
}

static bool may_touch(Spacing spacing) {
    return spacing.touching != BML_NEVER;
}

/* The arms as they would be with no berths: the dominant one, and then the other. */
static void pose_both(IkBatch *batch, Spacing spacing, BmlTime time) {
    Shots shots = {2, {spacing.dominant, other_side(spacing.dominant)}, {time, time}};
    pose_solve(batch, spacing.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
}

/* One arm, looked along step by step. It is posed several steps at a time, until it is still. */
typedef struct {
    Side side;
    BmlTime end; /* of the looking, or of its motion */
    Figure figures[SIMD_LANES];
    int next, count;
} Trail;

static Trail trail_of(Spacing spacing, Side side, BmlTime last) {
    BmlTime still_from = later(pose_still_from(spacing.trajectories, side), spacing.now);
    return (Trail){side, .end = earlier(last, still_from)};
}

/* Each `time` is a step after the last. */
static const Figure *follow(Trail *trail, Spacing spacing, BmlTime time) {
    if (trail->next < trail->count) {
        return &trail->figures[trail->next++];
    }
    if (trail->count > 0 && trail->figures[trail->count - 1].time == trail->end) {
        return &trail->figures[trail->count - 1];
    }
    Shots shots = {0};
    for (; shots.count < SIMD_LANES && time < trail->end + look_step; time += look_step) {
        shots_add(&shots, trail->side, earlier(time, trail->end));
    }
    IkBatch batch;
    pose_solve(&batch, spacing.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
    for (trail->count = 0; trail->count < shots.count; trail->count++) {
        trail->figures[trail->count] = figure_in(&batch, trail->count);
    }
    trail->next = 1;
    return &trail->figures[0];
}

/* A detour that needs far more than the best is given up. Returns whether any goes on. */
static bool extend_detours(Encounter *encounter, const Clash *clash, BmlTime time, float radius) {
    float least = INFINITY;
    for (int way = 0; way < WAY_COUNT; way++) {
        struct Detour *detour = &encounter->detours[way];
        if (detour->need < INFINITY && (!detour->is_over || encounter->until == time)) {
            float need = clash_need(clash, unit(ways[way]), detour->need);
            *detour = (struct Detour){maximum(detour->need, need), need > 0 ? time : detour->until,
                                      need == 0};
        }
        least = minimum(least, detour->need);
    }
    bool goes_on = false;
    for (struct Detour *detour = encounter->detours; detour < encounter->detours + WAY_COUNT;
         detour++) {
        detour->need = detour->need > least + hopeless * radius ? INFINITY : detour->need;
        goes_on |= detour->need < INFINITY && !detour->is_over;
    }
    return goes_on;
}

/* The first one between now and `last`. Those that follow each other closely count as one. */
static Encounter find_encounter(Spacing spacing, BmlTime last) {
    float radius = limb_on(spacing, spacing.dominant)->finger_radius;
    Encounter encounter = {.from = BML_NEVER};
    int most_work = meter_limit_of_look(spacing.trajectories->meter);
    Trail trails[] = {trail_of(spacing, spacing.dominant, last),
                      trail_of(spacing, other_side(spacing.dominant), last)};
    for (BmlTime time = spacing.now;; time = earlier(time + look_step, last)) {
        const Figure *dominant = follow(&trails[0], spacing, time);
        const Figure *other = follow(&trails[1], spacing, time);
        Clash clash;
        if (encounter.from != BML_NEVER || figures_are_near(dominant, other)) {
            clash_init(&clash, dominant, other, may_touch(spacing));
            if (clash_overlaps(&clash, (Vector){0}, graze * radius)) {
                encounter.from = earlier(encounter.from, time);
                encounter.until = time;
            }
        }
        bool has_begun = encounter.from != BML_NEVER;
        bool is_for_later = has_begun && encounter.from > spacing.now + ramp;
        bool is_spent =
            spacing.trajectories->meter->work > most_work && time >= spacing.now + 2 * ramp;
        encounter.seen = time;
        if (is_for_later || is_spent ||
            (has_begun && !extend_detours(&encounter, &clash, time, radius) &&
             time > encounter.until + ramp) ||
            time == last) {
            return encounter;
        }
    }
}

static Track *clearance_of(Spacing spacing, Side side) {
    return &spacing.trajectories->trajectories[side_index(side)]->tracks.all[TRACK_CLEARANCE];
}

static Vector separation_at(Spacing spacing, BmlTime time) {
    const Trajectories *trajectories = spacing.trajectories;
    return subtract(trajectory_offset(trajectories->trajectories[side_index(spacing.dominant)],
                                      TRACK_CLEARANCE, time),
                    mirrored(trajectory_offset(
                        trajectories->trajectories[side_index(other_side(spacing.dominant))],
                        TRACK_CLEARANCE, time)));
}

/* The hands as they would be at some points of a change of berth. */
enum { CHANGE_POINTS = 3 };

static float change_share(int point) {
    return (float)(point + 2) / (CHANGE_POINTS + 3);
}

static bool crosses(const Clash on_the_way[CHANGE_POINTS], Vector from, Vector to, float allowed) {
    for (int point = 0; point < CHANGE_POINTS; point++) {
        if (clash_overlaps(&on_the_way[point],
                           glms_vec3_lerp(from, to, minimum_jerk(change_share(point))), allowed)) {
            return true;
        }
    }
    return false;
}

/* One hand's part in a separation, in its own arm's space. They go half each, except that neither
 * goes back, where the body may be. */
static Vector clearance_for(Spacing spacing, Side side, Vector separation) {
    Vector own = VECTOR(separation.x / 2, separation.y / 2, maximum(separation.z, 0));
    return side == spacing.dominant ? own : mirrored(subtract(own, separation));
}

/* Metres, for the two hands of pose_both together. */
static float blockage(Spacing spacing, const IkBatch *pair, Vector separation) {
    float depth = 0;
    for (int lane = 0; lane < 2; lane++) {
        Side side = lane == 0 ? spacing.dominant : other_side(spacing.dominant);
        Transform moved = poses_hand(&pair->poses, lane);
        moved.shift = add(moved.shift, clearance_for(spacing, side, separation));
        depth += magnitude(subject_push(&pair->subjects[lane], moved));
    }
    return depth;
}

static void look_on_the_way(Spacing spacing, BmlTime duration, Clash on_the_way[CHANGE_POINTS]) {
    IkBatch drafts[2];
    for (int i = 0; i < 2; i++) {
        Shots shots = {0};
        for (int point = 0; point < CHANGE_POINTS; point++) {
            shots_add(&shots, i == 0 ? spacing.dominant : other_side(spacing.dominant),
                      spacing.now + time_scaled(duration, change_share(point)));
        }
        pose_solve(&drafts[i], spacing.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
    }
    for (int point = 0; point < CHANGE_POINTS; point++) {
        const Figure pair[] = {figure_in(&drafts[0], point), figure_in(&drafts[1], point)};
        clash_init(&on_the_way[point], &pair[0], &pair[1], may_touch(spacing));
    }
}

/* Getting into position over `duration` must not itself take one hand through the other. */
static int best_way(Spacing spacing, const Encounter *encounter, BmlTime duration) {
    Vector present = separation_at(spacing, spacing.now);
    Clash on_the_way[CHANGE_POINTS];
    look_on_the_way(spacing, duration, on_the_way);
    float radius = limb_on(spacing, spacing.dominant)->finger_radius;
    IkBatch at_last;
    pose_both(&at_last, spacing, encounter->until);
    int best = 0;
    float least = INFINITY;
    for (int way = 0; way < WAY_COUNT; way++) {
        float need = encounter->detours[way].need;
        if (need >= least) {
            continue;
        }
        Vector separation = scale(unit(ways[way]), need);
        float cost = need * (1 + preference_step * (float)way) +
                     change_weight * magnitude(subtract(separation, present));
        cost += cost < least && crosses(on_the_way, present, separation, 2 * graze * radius)
                    ? crossing_cost * radius
                    : 0;
        cost += cost < least ? blocked_weight * blockage(spacing, &at_last, separation) : 0;
        if (cost < least) {
            least = cost;
            best = way;
        }
    }
    return best;
}

static bool move_apart(Spacing spacing, Vector separation, BmlTime duration) {
    float tolerance = same_clearance * limb_on(spacing, spacing.dominant)->finger_radius;
    Vector heading = separation_at(spacing, BML_NEVER);
    if (magnitude(subtract(separation, heading)) <= (is_nonzero(separation) ? tolerance : 0)) {
        return false;
    }
    Span span = {spacing.now, later(duration, shortest_ramp)};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        track_move(clearance_of(spacing, side), span, clearance_for(spacing, side, separation).raw);
    }
    return true;
}

BmlTime spacing_plan(Spacing spacing, bool *moved) {
    BmlTime now = spacing.now;
    BmlTime settled =
        later(now, later(trajectory_last_arrival(spacing.trajectories->trajectories[0]),
                         trajectory_last_arrival(spacing.trajectories->trajectories[1])));
    BmlTime last = earlier(settled, now + horizon);
    Encounter encounter = find_encounter(spacing, last);
    if (encounter.from > now + ramp) {
        *moved = move_apart(spacing, (Vector){0},
                            spacing.touching > now ? earlier(spacing.touching - now, ramp) : ramp);
        if (encounter.from != BML_NEVER) {
            return encounter.from - ramp;
        }
        return encounter.seen < settled ? encounter.seen - ramp : BML_NEVER;
    }
    BmlTime duration =
        encounter.from > now ? later(encounter.from - now - look_step, shortest_ramp) : ramp;
    int way = best_way(spacing, &encounter, duration);
    *moved = move_apart(spacing, scale(unit(ways[way]), encounter.detours[way].need), duration);
    return settled > now
               ? earlier(later(encounter.until, encounter.detours[way].until) + look_step, settled)
               : BML_NEVER;
}
