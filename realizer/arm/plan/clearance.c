/* Lengths are metres, and vectors are in the dominant arm's space unless stated, so that a
 * left-handed signer is an exact mirror image. */
#include "realizer/arm/plan/clearance.h"

#include "realizer/arm/plan/budget.h"

#include <assert.h>

/* ---- Collision tests between the hands and forearms ---- */

/* One solved arm, in its own space, with boxes for the broad phase. */
typedef struct {
    const Trajectory *trajectory;
    BmlTime time;
    Affine hand;
    Vector wrist, elbow;
    Aabb hand_aabb, forearm_aabb;
} ArmBounds;

enum { LIMB_ROWS = 1 + HAND_ROWS, SOLID_ROWS = 1 + ROW_FINGERS };

/* Both arms as spheres, for the narrow phase. */
typedef struct {
    Spheres dominant[LIMB_ROWS], other[LIMB_ROWS]; /* the forearm's row, and then the hand's */
    Aabb other_aabb;
    bool fingers_may_touch;
} ArmPair;

/* A forearm is a row of spheres along this share of its length, growing to this many wrist radii.
 */
static const float forearm_share = 0.7F, forearm_growth = 1.5F;

/* Finger radii. A hand's spheres are inside its skin and have gaps between them, so they are padded
 * unless the hands are meant to touch. */
static const float padding = 0.7F;

static ArmBounds bounds_in(const IkBatch *batch, int lane) {
    const IkInput *input = &batch->inputs[lane];
    Transform hand = poses_hand(&batch->poses, lane);
    ArmBounds arm = {input->trajectory, input->time, affine_of(hand), hand.translation,
                     .elbow = lane_vector(&batch->poses.chain.elbow, lane)};
    arm.hand_aabb = transform_aabb(&arm.hand, trajectory_hand_aabb(arm.trajectory, arm.time));
    float radius = forearm_growth * wrist_sphere_radius(arm.trajectory->limb);
    Vector far_end = add_scaled(arm.wrist, subtract(arm.elbow, arm.wrist), forearm_share);
    arm.forearm_aabb = aabb_union(aabb_around(arm.wrist, radius), aabb_around(far_end, radius));
    return arm;
}

static bool is_near_arm(Aabb aabb, float margin, const ArmBounds *other) {
    aabb = mirrored_aabb(aabb_grown(aabb, margin));
    return aabbs_overlap(aabb, other->hand_aabb) || aabbs_overlap(aabb, other->forearm_aabb);
}

/* If not, the arms certainly do not overlap. This is far cheaper than pair_init. */
static bool bounds_are_near(const ArmBounds *dominant, const ArmBounds *other) {
    float margin = padding * dominant->trajectory->limb->finger_radius;
    return is_near_arm(dominant->hand_aabb, margin, other) ||
           is_near_arm(dominant->forearm_aabb, margin, other);
}

static Spheres forearm_of(const ArmBounds *arm) {
    const SimdFloat shares = {0.25F, 0.5F, 0.75F, 1};
    SimdVector line = simd_vector(subtract(arm->elbow, arm->wrist));
    return (Spheres){simd_add_scaled(simd_vector(arm->wrist), line, forearm_share * shares),
                     wrist_sphere_radius(arm->trajectory->limb) *
                         simd_mix(simd_splat(1), simd_splat(forearm_growth), shares)};
}

static void place_spheres(const ArmBounds *arm, Spheres rows[LIMB_ROWS]) {
    HandSpheres spare;
    rows[0] = forearm_of(arm);
    hand_spheres_transform(trajectory_hand_spheres(arm->trajectory, arm->time, &spare), &arm->hand,
                           &rows[1]);
}

static void pair_init(ArmPair *pair, const ArmBounds *dominant, const ArmBounds *other,
                      bool fingers_may_touch) {
    pair->fingers_may_touch = fingers_may_touch;
    place_spheres(dominant, pair->dominant);
    place_spheres(other, pair->other);
    float extra = fingers_may_touch ? 0 : padding * dominant->trajectory->limb->finger_radius;
    for (int row = 0; row < LIMB_ROWS; row++) {
        pair->dominant[row].radius += extra;
        pair->other[row].centre.x = -pair->other[row].centre.x;
    }
    pair->other_aabb = aabb_of_spheres(pair->other, LIMB_ROWS);
}

/* How many of the other's rows the dominant's `row` must avoid. */
static int rows_against(const ArmPair *pair, int row) {
    return pair->fingers_may_touch && row >= SOLID_ROWS ? SOLID_ROWS : LIMB_ROWS;
}

/* One of the spheres, in every lane. */
static Spheres one_of(const Spheres *spheres, int lane) {
    return (Spheres){simd_vector(lane_vector(&spheres->centre, lane)),
                     simd_splat(spheres->radius[lane])};
}

static bool meets_any(Spheres sphere, const Spheres *rows, int count) {
    SimdMask meets = {0};
    for (const Spheres *row = rows; row < rows + count; row++) {
        SimdVector apart = simd_subtract(sphere.centre, row->centre);
        meets |= simd_dot(apart, apart) < simd_square(sphere.radius + row->radius);
    }
    return simd_any(meets);
}

/* Whether the arms overlap by more than `allowed`, with the dominant one moved by `separation`. */
static bool pair_overlaps(const ArmPair *pair, Vector separation, float allowed) {
    for (int row = 0; row < LIMB_ROWS; row++) {
        Spheres moved = {simd_add(pair->dominant[row].centre, simd_vector(separation)),
                         pair->dominant[row].radius - allowed};
        FOR_EACH_LANE(lane, spheres_overlap_aabb(&moved, pair->other_aabb)) {
            if (meets_any(one_of(&moved, lane), pair->other, rows_against(pair, row))) {
                return true;
            }
        }
    }
    return false;
}

/* How far `sphere` must go along Z to be past these rows, or 0. */
static SimdFloat distance_past(Spheres sphere, const Spheres *rows, int count) {
    SimdFloat distance = {0};
    for (const Spheres *row = rows; row < rows + count; row++) {
        SimdVector apart = simd_subtract(sphere.centre, row->centre);
        SimdFloat room =
            simd_square(sphere.radius + row->radius) - simd_square(apart.x) - simd_square(apart.y);
        distance = simd_maximum(simd_where(room > 0, simd_sqrt(room) - apart.z), distance);
    }
    return distance;
}

/* Rotates space so that `direction` is Z. */
static Affine looking_along(Vector direction) {
    Vector aside = unit(cross(fabsf(direction.y) < 0.9F ? Y_AXIS : Z_AXIS, direction));
    SimdFloat rows[SIMD_LANES] = {xyz_lanes(aside), xyz_lanes(cross(direction, aside)),
                                  xyz_lanes(direction)};
    simd_transpose(rows);
    return (Affine){rows[0], rows[1], rows[2], rows[3]};
}

/* How far the dominant arm must move along the unit `direction` to be wholly past the other: 0 if
 * it is past already. A distance of up to `known` may be given as any positive number up to that,
 * which lets most spheres be skipped. */
static float pair_distance_to_clear(const ArmPair *pair, Vector direction, float known) {
    assert(fabsf(magnitude(direction) - 1) < TINY);
    const Affine view = looking_along(direction);
    Spheres others[LIMB_ROWS];
    for (int row = 0; row < LIMB_ROWS; row++) {
        others[row] =
            (Spheres){transform_points(&view, pair->other[row].centre), pair->other[row].radius};
    }
    Aabb column = aabb_of_spheres(others, LIMB_ROWS);
    float top = column.high[2];
    column.low[2] = -INFINITY;
    SimdFloat distance = {0};
    for (int row = 0; row < LIMB_ROWS; row++) {
        Spheres spheres = {transform_points(&view, pair->dominant[row].centre),
                           pair->dominant[row].radius};
        FOR_EACH_LANE(lane, spheres_overlap_aabb(&spheres, column)) {
            distance = simd_maximum(
                distance, distance_past(one_of(&spheres, lane), others, rows_against(pair, row)));
        }
        column.high[2] = simd_any(distance > 0) ? top - known : top;
    }
    return simd_max_lane(distance);
}

/* ---- Planning ---- */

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
    BmlTime still_from = later(ik_still_from(job.trajectories, side), job.now);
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
    IkQueries queries = {0};
    do {
        queries_add(&queries, scan->side, earlier(time, scan->end));
        time += scan_step;
    } while (queries.count < SIMD_LANES && time < scan->end + scan_step);
    IkBatch batch;
    ik_solve(&batch, job.trajectories, &queries, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE);
    for (scan->count = 0; scan->count < queries.count; scan->count++) {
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
    int most_work = budget_scan_limit(job.trajectories->counter);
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
            job.trajectories->counter->work > most_work && time >= job.now + 2 * ramp;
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
        moved.translation = add(moved.translation, clearance_for(job, side, separation));
        depth += magnitude(input_push(&both->inputs[lane], moved));
    }
    return depth;
}

static void sample_transition(ClearanceJob job, BmlTime duration,
                              ArmPair transition[CHANGE_POINTS]) {
    IkBatch batches[2];
    for (int i = 0; i < 2; i++) {
        IkQueries queries = {0};
        for (int point = 0; point < CHANGE_POINTS; point++) {
            queries_add(&queries, i == 0 ? job.dominant : other_side(job.dominant),
                        job.now + time_scaled(duration, change_share(point)));
        }
        ik_solve(&batches[i], job.trajectories, &queries, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE);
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
    IkQueries queries = {
        2, {job.dominant, other_side(job.dominant)}, {overlap->until, overlap->until}};
    ik_solve(&at_last, job.trajectories, &queries, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE);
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
