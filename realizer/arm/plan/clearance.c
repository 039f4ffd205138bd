/* All here is in the dominant arm's space unless stated, so that a left-handed signer is an exact
 * mirror image. */
#include "realizer/arm/plan/clearance.h"

#include "realizer/arm/plan/budget.h"
#include "realizer/arm/plan/overlap.h"

#include <assert.h>

static const BmlTime scan_step = MILLISECONDS(25), horizon = MILLISECONDS(1000);
static const BmlTime ramp = MILLISECONDS(200), shortest_ramp = MILLISECONDS(80);

/* In finger radii. */
static const float contact_depth = 0.3F;  /* hands that overlap by less are only touching */
static const float same_clearance = 0.1F; /* separations that differ by less are the same */
static const float crossing_cost = 15;    /* of reaching a separation through the other hand */
static const float abandon_margin = 18;   /* past the shortest escape, where one is dropped */

/* The cost of changing the separation, relative to the cost of its size. */
static const float change_weight = 0.6F;

/* The cost of the depth to which a separation puts the hands into the body, which would push them
 * together again. */
static const float penetration_weight = 12;

/* The directions in which the dominant hand may move from the other, in order of preference. */
static const Vector directions[] = {
    {{1, 0, 0}},  {{0, 0, 1}},  {{0, 1, 0}},   {{1, 0, 1}},  {{1, 1, 0}},
    {{0, 1, 1}},  {{0, -1, 0}}, {{0, 0, -1}},  {{1, -1, 0}}, {{1, 0, -1}},
    {{0, -1, 1}}, {{0, 1, -1}}, {{0, -1, -1}}, {{-1, 0, 0}},
};
static const float preference_step = 0.02F;

enum { DIRECTION_COUNT = COUNT_OF(directions) };

/* A span of time in which the hands would overlap, and what it takes to avoid that in each
 * direction. */
typedef struct {
    BmlTime from, until;
    BmlTime scanned; /* the time that the scan reached */
    struct Escape {
        float distance;
        BmlTime until; /* perhaps after the overlap, while one hand is behind the other */
        bool is_over;
    } escapes[DIRECTION_COUNT];
} Overlap;

static Trajectory *trajectory_on(ClearanceJob job, Side side) {
    return job.trajectories->trajectories[side_index(side)];
}

static float finger_radius(ClearanceJob job) {
    return trajectory_on(job, job.dominant)->limb->finger_radius;
}

/* An iterator over one arm's future. It solves four steps at a time, until the arm is still. */
typedef struct {
    Side side;
    BmlTime end; /* of the scan, or of the arm's motion */
    ArmBounds bounds[SIMD_LANES];
    int next, count;
} ArmScan;

static ArmScan scan_of(ClearanceJob job, Side side, BmlTime last) {
    BmlTime still_from = later(pose_still_from(job.trajectories, side), job.now);
    return (ArmScan){side, .end = earlier(last, still_from)};
}

/* Each call's `time` is one step after the last call's. */
static const ArmBounds *scan_next(ArmScan *scan, ClearanceJob job, BmlTime time) {
    if (scan->next < scan->count) {
        return &scan->bounds[scan->next++];
    }
    if (scan->count > 0 && scan->bounds[scan->count - 1].time == scan->end) {
        return &scan->bounds[scan->count - 1];
    }
    Shots shots = {0};
    for (; shots.count < SIMD_LANES && time < scan->end + scan_step; time += scan_step) {
        shots_add(&shots, scan->side, earlier(time, scan->end));
    }
    IkBatch batch;
    pose_solve(&batch, job.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
    for (scan->count = 0; scan->count < shots.count; scan->count++) {
        scan->bounds[scan->count] = bounds_in(&batch, scan->count);
    }
    scan->next = 1;
    return &scan->bounds[0];
}

/* Updates each escape for the arms at `time`, and drops those that are far longer than the
 * shortest. Returns whether any is still needed. */
static bool extend_escapes(Overlap *overlap, const ArmPair *pair, BmlTime time, float radius) {
    float least = INFINITY;
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        struct Escape *escape = &overlap->escapes[direction];
        if (escape->distance < INFINITY && (!escape->is_over || overlap->until == time)) {
            float distance =
                pair_distance_to_clear(pair, unit(directions[direction]), escape->distance);
            *escape = (struct Escape){maximum(escape->distance, distance),
                                      distance > 0 ? time : escape->until, distance == 0};
        }
        least = minimum(least, escape->distance);
    }
    bool goes_on = false;
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        struct Escape *escape = &overlap->escapes[direction];
        escape->distance =
            escape->distance > least + abandon_margin * radius ? INFINITY : escape->distance;
        goes_on |= escape->distance < INFINITY && !escape->is_over;
    }
    return goes_on;
}

/* The first overlap between now and `last`. Overlaps that follow each other closely count as one.
 */
static Overlap find_overlap(ClearanceJob job, BmlTime last) {
    float radius = finger_radius(job);
    Overlap overlap = {.from = BML_NEVER};
    int most_work = budget_scan_limit(job.trajectories->meter);
    ArmScan scans[] = {scan_of(job, job.dominant, last),
                       scan_of(job, other_side(job.dominant), last)};
    for (BmlTime time = job.now;; time = earlier(time + scan_step, last)) {
        const ArmBounds *dominant = scan_next(&scans[0], job, time);
        const ArmBounds *other = scan_next(&scans[1], job, time);
        ArmPair pair;
        if (overlap.from != BML_NEVER || bounds_are_near(dominant, other)) {
            pair_init(&pair, dominant, other, job.touching != BML_NEVER);
            if (pair_overlaps(&pair, (Vector){0}, contact_depth * radius)) {
                overlap.from = earlier(overlap.from, time);
                overlap.until = time;
            }
        }
        bool has_begun = overlap.from != BML_NEVER;
        bool is_for_later = has_begun && overlap.from > job.now + ramp;
        bool is_over_budget =
            job.trajectories->meter->work > most_work && time >= job.now + 2 * ramp;
        overlap.scanned = time;
        if (is_for_later || is_over_budget ||
            (has_begun && !extend_escapes(&overlap, &pair, time, radius) &&
             time > overlap.until + ramp) ||
            time == last) {
            return overlap;
        }
    }
}

static Vector separation_at(ClearanceJob job, BmlTime time) {
    return subtract(trajectory_offset(trajectory_on(job, job.dominant), TRACK_CLEARANCE, time),
                    mirrored(trajectory_offset(trajectory_on(job, other_side(job.dominant)),
                                               TRACK_CLEARANCE, time)));
}

/* The number of instants at which a change of separation is checked for collisions. */
enum { CHANGE_POINTS = 3 };

static float change_share(int point) {
    return (float)(point + 2) / (CHANGE_POINTS + 3);
}

static bool crosses(const ArmPair transition[CHANGE_POINTS], Vector from, Vector to,
                    float allowed) {
    for (int point = 0; point < CHANGE_POINTS; point++) {
        if (pair_overlaps(&transition[point],
                          glms_vec3_lerp(from, to, minimum_jerk(change_share(point))), allowed)) {
            return true;
        }
    }
    return false;
}

/* One hand's part of a separation, in its own arm's space. Each goes half the way, except that
 * neither moves backward, where the body may be. */
static Vector clearance_for(ClearanceJob job, Side side, Vector separation) {
    Vector own = VECTOR(separation.x / 2, separation.y / 2, maximum(separation.z, 0));
    return side == job.dominant ? own : mirrored(subtract(own, separation));
}

/* How deep, in metres, a separation puts the two hands into the body, in total. The dominant one is
 * in lane 0. */
static float body_penetration(ClearanceJob job, const IkBatch *both, Vector separation) {
    float depth = 0;
    for (int lane = 0; lane < 2; lane++) {
        Side side = lane == 0 ? job.dominant : other_side(job.dominant);
        Transform moved = poses_hand(&both->poses, lane);
        moved.shift = add(moved.shift, clearance_for(job, side, separation));
        depth += magnitude(subject_push(&both->subjects[lane], moved));
    }
    return depth;
}

static void sample_transition(ClearanceJob job, BmlTime duration,
                              ArmPair transition[CHANGE_POINTS]) {
    IkBatch batches[2];
    for (int i = 0; i < 2; i++) {
        Shots shots = {0};
        for (int point = 0; point < CHANGE_POINTS; point++) {
            shots_add(&shots, i == 0 ? job.dominant : other_side(job.dominant),
                      job.now + time_scaled(duration, change_share(point)));
        }
        pose_solve(&batches[i], job.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
    }
    for (int point = 0; point < CHANGE_POINTS; point++) {
        const ArmBounds both[] = {bounds_in(&batches[0], point), bounds_in(&batches[1], point)};
        pair_init(&transition[point], &both[0], &both[1], job.touching != BML_NEVER);
    }
}

/* The index of the cheapest direction. Moving into position over `duration` should not itself take
 * one hand through the other. */
static int best_direction(ClearanceJob job, const Overlap *overlap, BmlTime duration) {
    Vector present = separation_at(job, job.now);
    ArmPair transition[CHANGE_POINTS];
    sample_transition(job, duration, transition);
    float radius = finger_radius(job);
    IkBatch at_last;
    Shots shots = {2, {job.dominant, other_side(job.dominant)}, {overlap->until, overlap->until}};
    pose_solve(&at_last, job.trajectories, &shots, POSE_WITHOUT_WIGGLES_OR_CLEARANCE);
    int best = 0;
    float least = INFINITY;
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        float distance = overlap->escapes[direction].distance;
        if (distance >= least) {
            continue;
        }
        Vector separation = scale(unit(directions[direction]), distance);
        float cost = distance * (1 + preference_step * (float)direction) +
                     change_weight * magnitude(subtract(separation, present));
        cost += cost < least && crosses(transition, present, separation, 2 * contact_depth * radius)
                    ? crossing_cost * radius
                    : 0;
        cost += cost < least ? penetration_weight * body_penetration(job, &at_last, separation) : 0;
        if (cost < least) {
            least = cost;
            best = direction;
        }
    }
    assert(isfinite(least));
    return best;
}

static bool move_apart(ClearanceJob job, Vector separation, BmlTime duration) {
    float tolerance = same_clearance * finger_radius(job);
    Vector current_target = separation_at(job, BML_NEVER);
    if (magnitude(subtract(separation, current_target)) <=
        (is_nonzero(separation) ? tolerance : 0)) {
        return false;
    }
    Span span = {job.now, later(duration, shortest_ramp)};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        track_move(&trajectory_on(job, side)->tracks.all[TRACK_CLEARANCE], span,
                   clearance_for(job, side, separation).raw);
    }
    return true;
}

BmlTime clearance_plan(ClearanceJob job, bool *moved) {
    BmlTime now = job.now;
    BmlTime settled = later(now, later(trajectory_last_arrival(trajectory_on(job, SIDE_LEFT)),
                                       trajectory_last_arrival(trajectory_on(job, SIDE_RIGHT))));
    BmlTime last = earlier(settled, now + horizon);
    Overlap overlap = find_overlap(job, last);
    if (overlap.from > now + ramp) {
        *moved = move_apart(job, (Vector){0},
                            job.touching > now ? earlier(job.touching - now, ramp) : ramp);
        if (overlap.from != BML_NEVER) {
            return overlap.from - ramp;
        }
        return overlap.scanned < settled ? overlap.scanned - ramp : BML_NEVER;
    }
    BmlTime duration =
        overlap.from > now ? later(overlap.from - now - scan_step, shortest_ramp) : ramp;
    int direction = best_direction(job, &overlap, duration);
    *moved = move_apart(
        job, scale(unit(directions[direction]), overlap.escapes[direction].distance), duration);
    return settled > now
               ? earlier(later(overlap.until, overlap.escapes[direction].until) + scan_step,
                         settled)
               : BML_NEVER;
}
