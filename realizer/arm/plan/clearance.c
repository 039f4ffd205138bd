/* Keeps the hands out of each other.
 *
 * Pushing them apart frame by frame would flip as one passed the other's centre. So their paths are
 * scanned ahead, one direction is chosen for the whole overlap, and each arm's TRACK_CLEARANCE
 * moves it aside beforehand.
 *
 * Lengths are metres, and vectors are in the dominant arm's space unless stated, so that a
 * left-handed signer is an exact mirror image. */
#include "realizer/arm/plan/plan.h"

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

/* If not, the arms are certainly `margin` apart. This is far cheaper than pair_init. */
static bool bounds_are_near(const ArmBounds *dominant, const ArmBounds *other, float margin) {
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

/* The index of each hand in the pairs below. */
enum { DOMINANT, OTHER };

typedef struct {
    const Plan *plan;
    Side sides[2];
    float finger_radius;
    bool fingers_may_touch;
} Job;

static Trajectory *trajectory_of(Job job, int hand) {
    return trajectory_on(&job.plan->trajectories, job.sides[hand]);
}

static void find_bounds(Job job, const IkQueries *queries, ArmBounds *bounds) {
    IkBatch batch;
    ik_solve(&batch, &job.plan->trajectories, queries, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE);
    for (int lane = 0; lane < queries->count; lane++) {
        bounds[lane] = bounds_in(&batch, lane);
    }
}

/* An iterator over one arm's future. It solves four steps at a time, until the arm is still. */
typedef struct {
    Side side;
    BmlTime step, end; /* the end of the scan, or of the arm's motion */
    ArmBounds bounds[SIMD_LANES];
    int steps; /* taken so far */
} ArmScan;

static ArmScan scan_of(Job job, int hand, BmlTime step, BmlTime last) {
    Side side = job.sides[hand];
    BmlTime still_from = later(ik_still_from(&job.plan->trajectories, side), job.plan->now);
    return (ArmScan){side, step, .end = earlier(last, still_from)};
}

/* Returns the arm at each step in turn, and from the end onward, the arm at the end. */
static const ArmBounds *scan_next(ArmScan *scan, Job job) {
    BmlTime time = job.plan->now + scan->steps * scan->step;
    if (time >= scan->end + scan->step) {
        assert(scan->steps > 0);
        return &scan->bounds[(scan->steps - 1) % SIMD_LANES];
    }
    if (scan->steps % SIMD_LANES == 0) {
        IkQueries queries = {0};
        for (; queries.count < SIMD_LANES && time < scan->end + scan->step; time += scan->step) {
            queries_add(&queries, scan->side, earlier(time, scan->end));
        }
        find_bounds(job, &queries, scan->bounds);
    }
    return &scan->bounds[scan->steps++ % SIMD_LANES];
}

/* A quick scan, in steps so long that it needs a wide margin. It suits only hands that move at an
 * easy pace. */
static bool stay_far_apart(Job job, BmlTime last) {
    const BmlTime step = 4 * scan_step;
    const float margin = 7 * job.finger_radius;
    ArmScan scans[] = {scan_of(job, DOMINANT, step, last), scan_of(job, OTHER, step, last)};
    for (BmlTime time = job.plan->now; time < last + step; time += step) {
        const ArmBounds *dominant = scan_next(&scans[DOMINANT], job);
        if (bounds_are_near(dominant, scan_next(&scans[OTHER], job), margin)) {
            return false;
        }
    }
    return true;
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
static Overlap find_overlap(Job job, BmlTime last) {
    float radius = job.finger_radius;
    Overlap overlap = {.from = BML_NEVER, .scanned = last};
    if (job.plan->is_casual && stay_far_apart(job, last)) {
        return overlap;
    }
    int most_work = plan_scan_limit(job.plan);
    ArmScan scans[] = {scan_of(job, DOMINANT, scan_step, last),
                       scan_of(job, OTHER, scan_step, last)};
    for (BmlTime time = job.plan->now;; time = earlier(time + scan_step, last)) {
        const ArmBounds *dominant = scan_next(&scans[DOMINANT], job);
        const ArmBounds *other = scan_next(&scans[OTHER], job);
        ArmPair pair;
        if (overlap.from != BML_NEVER || bounds_are_near(dominant, other, padding * radius)) {
            pair_init(&pair, dominant, other, job.fingers_may_touch);
            if (pair_overlaps(&pair, (Vector){0}, contact_depth * radius)) {
                overlap.from = earlier(overlap.from, time);
                overlap.until = time;
            }
        }
        bool has_begun = overlap.from != BML_NEVER;
        bool is_for_later = has_begun && overlap.from > job.plan->now + ramp;
        bool is_over_budget = plan_work(job.plan) > most_work && time >= job.plan->now + 2 * ramp;
        overlap.scanned = time;
        if (is_for_later || is_over_budget ||
            (has_begun && !extend_escapes(&overlap, &pair, time, radius) &&
             time > overlap.until + ramp) ||
            time == last) {
            return overlap;
        }
    }
}

static Vector separation_at(Job job, BmlTime time) {
    return subtract(trajectory_offset(trajectory_of(job, DOMINANT), TRACK_CLEARANCE, time),
                    mirrored(trajectory_offset(trajectory_of(job, OTHER), TRACK_CLEARANCE, time)));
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
static Vector clearance_for(int hand, Vector separation) {
    Vector own = VECTOR(separation.x / 2, separation.y / 2, maximum(separation.z, 0));
    return hand == DOMINANT ? own : mirrored(subtract(own, separation));
}

/* How deep, in metres, a separation puts the two hands into the body, in total. */
static float body_penetration(const IkBatch *both, Vector separation) {
    float depth = 0;
    for (int hand = DOMINANT; hand <= OTHER; hand++) {
        Transform moved = poses_hand(&both->poses, hand);
        moved.translation = add(moved.translation, clearance_for(hand, separation));
        depth += magnitude(input_push(&both->inputs[hand], moved));
    }
    return depth;
}

static void sample_transition(Job job, BmlTime duration, ArmPair transition[CHANGE_POINTS]) {
    ArmBounds bounds[2][CHANGE_POINTS];
    for (int hand = DOMINANT; hand <= OTHER; hand++) {
        IkQueries queries = {0};
        for (int point = 0; point < CHANGE_POINTS; point++) {
            queries_add(&queries, job.sides[hand],
                        job.plan->now + time_scaled(duration, change_share(point)));
        }
        find_bounds(job, &queries, bounds[hand]);
    }
    for (int point = 0; point < CHANGE_POINTS; point++) {
        pair_init(&transition[point], &bounds[DOMINANT][point], &bounds[OTHER][point],
                  job.fingers_may_touch);
    }
}

/* The index of the cheapest direction. Moving into position over `duration` should not itself take
 * one hand through the other. */
static int best_direction(Job job, const Overlap *overlap, BmlTime duration) {
    Vector present = separation_at(job, job.plan->now);
    ArmPair transition[CHANGE_POINTS];
    sample_transition(job, duration, transition);
    float radius = job.finger_radius;
    IkBatch at_last;
    IkQueries queries = {
        2, {job.sides[DOMINANT], job.sides[OTHER]}, {overlap->until, overlap->until}};
    ik_solve(&at_last, &job.plan->trajectories, &queries, IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE);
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
        cost += cost < least ? penetration_weight * body_penetration(&at_last, separation) : 0;
        if (cost < least) {
            least = cost;
            best = direction;
        }
    }
    assert(isfinite(least));
    return best;
}

/* Returns false if the hands are moving to that separation already. */
static bool move_apart(Job job, Vector separation, BmlTime duration) {
    float tolerance = is_nonzero(separation) ? same_clearance * job.finger_radius : 0;
    if (magnitude(subtract(separation, separation_at(job, BML_NEVER))) <= tolerance) {
        return false;
    }
    Span span = {job.plan->now, later(duration, shortest_ramp)};
    for (int hand = DOMINANT; hand <= OTHER; hand++) {
        track_move(&trajectory_of(job, hand)->tracks.all[TRACK_CLEARANCE], span,
                   clearance_for(hand, separation).raw);
    }
    return true;
}

BmlTime clearance_plan(const Plan *plan, BmlTime touching, bool *moved) {
    Side dominant = plan->dominant;
    const Limb *limb = trajectory_on(&plan->trajectories, dominant)->limb;
    Job job = {plan, {dominant, other_side(dominant)}, limb->finger_radius, touching != BML_NEVER};
    BmlTime now = plan->now;
    BmlTime settled = later(now, later(trajectory_last_arrival(trajectory_of(job, DOMINANT)),
                                       trajectory_last_arrival(trajectory_of(job, OTHER))));
    Overlap overlap = find_overlap(job, earlier(settled, now + horizon));
    if (overlap.from > now + ramp) {
        *moved =
            move_apart(job, (Vector){0}, touching > now ? earlier(touching - now, ramp) : ramp);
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
