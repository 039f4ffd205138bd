#include "realizer/arm/plan/overlap.h"

#include <assert.h>

/* A forearm is a row of spheres along this share of its length, growing to this many wrist radii.
 */
static const float forearm_share = 0.7F, forearm_growth = 1.5F;

/* Finger radii. A hand's spheres are inside its skin and have gaps between them, so they are padded
 * unless the hands are meant to touch. */
static const float padding = 0.7F;

enum { SOLID_ROWS = 1 + HULL_FINGERS };

ArmBounds bounds_in(const IkBatch *batch, int lane) {
    const Subject *subject = &batch->subjects[lane];
    Transform hand = poses_hand(&batch->poses, lane);
    ArmBounds arm = {subject->trajectory, subject->time, affine_of(hand), hand.shift,
                     .elbow = vector_in(&batch->poses.reach.elbow, lane)};
    arm.hand_aabb = transform_aabb(&arm.hand, trajectory_hand_aabb(arm.trajectory, arm.time));
    float radius = forearm_growth * hull_wrist_radius(arm.trajectory->limb);
    Vector far_end = add_scaled(arm.wrist, subtract(arm.elbow, arm.wrist), forearm_share);
    arm.forearm_aabb = aabb_joined(aabb_around(arm.wrist, radius), aabb_around(far_end, radius));
    return arm;
}

static bool is_near_arm(Aabb aabb, float margin, const ArmBounds *other) {
    aabb = mirrored_aabb(aabb_grown(aabb, margin));
    return aabbs_meet(aabb, other->hand_aabb) || aabbs_meet(aabb, other->forearm_aabb);
}

bool bounds_are_near(const ArmBounds *dominant, const ArmBounds *other) {
    float margin = padding * dominant->trajectory->limb->finger_radius;
    return is_near_arm(dominant->hand_aabb, margin, other) ||
           is_near_arm(dominant->forearm_aabb, margin, other);
}

static Spheres forearm_of(const ArmBounds *arm) {
    const SimdFloat shares = {0.25F, 0.5F, 0.75F, 1};
    SimdVector line = simd_vector(subtract(arm->elbow, arm->wrist));
    return (Spheres){simd_add_scaled(simd_vector(arm->wrist), line, forearm_share * shares),
                     hull_wrist_radius(arm->trajectory->limb) *
                         simd_mix(simd_splat(1), simd_splat(forearm_growth), shares)};
}

static void place_spheres(const ArmBounds *arm, Spheres rows[LIMB_ROWS]) {
    Hull spare;
    rows[0] = forearm_of(arm);
    hull_carry(trajectory_hull(arm->trajectory, arm->time, &spare), &arm->hand, &rows[1]);
}

void pair_init(ArmPair *pair, const ArmBounds *dominant, const ArmBounds *other,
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
    return (Spheres){simd_vector(vector_in(&spheres->centre, lane)),
                     simd_splat(spheres->radius[lane])};
}

static bool meets_any(Spheres sphere, const Spheres *rows, int count) {
    SimdMask meets = {0};
    for (const Spheres *row = rows; row < rows + count; row++) {
        SimdVector apart = simd_subtract(sphere.centre, row->centre);
        meets |= simd_dot(apart, apart) < simd_square(sphere.radius + row->radius);
    }
    return any(meets);
}

bool pair_overlaps(const ArmPair *pair, Vector separation, float allowed) {
    for (int row = 0; row < LIMB_ROWS; row++) {
        Spheres moved = {simd_add(pair->dominant[row].centre, simd_vector(separation)),
                         pair->dominant[row].radius - allowed};
        FOR_EACH_LANE(lane, spheres_meet_aabb(&moved, pair->other_aabb)) {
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
    SimdFloat rows[SIMD_LANES] = {coordinates_of(aside), coordinates_of(cross(direction, aside)),
                                  coordinates_of(direction)};
    simd_transpose(rows);
    return (Affine){rows[0], rows[1], rows[2], rows[3]};
}

/* A sphere matters only if it is behind the far side of the other arm's box by more than `known`.
 */
float pair_distance_to_clear(const ArmPair *pair, Vector direction, float known) {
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
        FOR_EACH_LANE(lane, spheres_meet_aabb(&spheres, column)) {
            distance = simd_maximum(
                distance, distance_past(one_of(&spheres, lane), others, rows_against(pair, row)));
        }
        column.high[2] = any(distance > 0) ? top - known : top;
    }
    return simd_max_lane(distance);
}
