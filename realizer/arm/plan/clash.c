#include "realizer/arm/plan/clash.h"

/* A forearm is a row of balls from the wrist, which grow to this many times its size. */
static const float forearm_reach = 0.7F, forearm_growth = 1.5F;

/* The hull is inside the skin and has gaps, which fatter balls make up for, unless the hands are
 * meant to touch. In finger radii. */
static const float padding = 0.7F;

enum { SOLID_ROWS = 1 + HULL_FINGERS };

Figure figure_in(const IkBatch *batch, int lane) {
    const Subject *subject = &batch->subjects[lane];
    Transform hand = poses_hand(&batch->poses, lane);
    Figure figure = {subject->trajectory, subject->time, affine_of(hand), hand.shift,
                     .elbow = vector_in(&batch->poses.reach.elbow, lane)};
    figure.hand_aabb =
        transform_aabb(&figure.hand, trajectory_hand_aabb(figure.trajectory, figure.time));
    float radius = forearm_growth * hull_wrist_radius(figure.trajectory->limb);
    Vector far_end = add_scaled(figure.wrist, subtract(figure.elbow, figure.wrist), forearm_reach);
    figure.forearm_aabb =
        aabb_joined(aabb_around(figure.wrist, radius), aabb_around(far_end, radius));
    return figure;
}

static bool is_near_figure(Aabb aabb, float margin, const Figure *other) {
    aabb = mirrored_aabb(aabb_grown(aabb, margin));
    return aabbs_meet(aabb, other->hand_aabb) || aabbs_meet(aabb, other->forearm_aabb);
}

bool figures_are_near(const Figure *dominant, const Figure *other) {
    float margin = padding * dominant->trajectory->limb->finger_radius;
    return is_near_figure(dominant->hand_aabb, margin, other) ||
           is_near_figure(dominant->forearm_aabb, margin, other);
}

static Spheres forearm_of(const Figure *figure) {
    const SimdFloat shares = {0.25F, 0.5F, 0.75F, 1};
    SimdVector line = simd_vector(subtract(figure->elbow, figure->wrist));
    return (Spheres){simd_add_scaled(simd_vector(figure->wrist), line, forearm_reach * shares),
                     hull_wrist_radius(figure->trajectory->limb) *
                         simd_mix(simd_splat(1), simd_splat(forearm_growth), shares)};
}

static void place_spheres(const Figure *figure, Spheres rows[LIMB_ROWS]) {
    Hull spare;
    rows[0] = forearm_of(figure);
    hull_carry(trajectory_hull(figure->trajectory, figure->time, &spare), &figure->hand, &rows[1]);
}

void clash_init(Clash *clash, const Figure *dominant, const Figure *other, bool fingers_may_touch) {
    clash->fingers_may_touch = fingers_may_touch;
    place_spheres(dominant, clash->dominant);
    place_spheres(other, clash->other);
    float extra = fingers_may_touch ? 0 : padding * dominant->trajectory->limb->finger_radius;
    for (int row = 0; row < LIMB_ROWS; row++) {
        clash->dominant[row].radius += extra;
        clash->other[row].centre.x = -clash->other[row].centre.x;
    }
    clash->other_aabb = aabb_of_spheres(clash->other, LIMB_ROWS);
}

/* How many of the other's rows the dominant's `row` must avoid. */
static int rows_against(const Clash *clash, int row) {
    return clash->fingers_may_touch && row >= SOLID_ROWS ? SOLID_ROWS : LIMB_ROWS;
}

/* One of the balls, in every slot. */
static Spheres one_of(const Spheres *spheres, int lane) {
    return (Spheres){simd_vector(vector_in(&spheres->centre, lane)),
                     simd_splat(spheres->radius[lane])};
}

static bool meets_any(Spheres ball, const Spheres *rows, int count) {
    SimdMask meets = {0};
    for (const Spheres *row = rows; row < rows + count; row++) {
        SimdVector apart = simd_subtract(ball.centre, row->centre);
        meets |= simd_dot(apart, apart) < simd_square(ball.radius + row->radius);
    }
    return any(meets);
}

bool clash_overlaps(const Clash *clash, Vector separation, float allowed) {
    for (int row = 0; row < LIMB_ROWS; row++) {
        Spheres moved = {simd_add(clash->dominant[row].centre, simd_vector(separation)),
                         clash->dominant[row].radius - allowed};
        FOR_EACH_LANE(lane, spheres_meet_aabb(&moved, clash->other_aabb)) {
            if (meets_any(one_of(&moved, lane), clash->other, rows_against(clash, row))) {
                return true;
            }
        }
    }
    return false;
}

/* How far `ball` must go along Z to be past these rows, or 0. */
static SimdFloat need_of(Spheres ball, const Spheres *rows, int count) {
    SimdFloat need = {0};
    for (const Spheres *row = rows; row < rows + count; row++) {
        SimdVector apart = simd_subtract(ball.centre, row->centre);
        SimdFloat room =
            simd_square(ball.radius + row->radius) - simd_square(apart.x) - simd_square(apart.y);
        need = simd_maximum(simd_where(room > 0, simd_sqrt(room) - apart.z), need);
    }
    return need;
}

/* Turns space so that `way` is Z. */
static Affine looking_along(Vector way) {
    Vector aside = unit(cross(fabsf(way.y) < 0.9F ? Y_AXIS : Z_AXIS, way));
    SimdFloat rows[SIMD_LANES] = {coordinates_of(aside), coordinates_of(cross(way, aside)),
                                  coordinates_of(way)};
    simd_transpose(rows);
    return (Affine){rows[0], rows[1], rows[2], rows[3]};
}

/* Only a ball that is behind the other arm's box, by more than is known to be needed, can matter.
 */
float clash_need(const Clash *clash, Vector way, float known) {
    const Affine view = looking_along(way);
    Spheres others[LIMB_ROWS];
    for (int row = 0; row < LIMB_ROWS; row++) {
        others[row] =
            (Spheres){transform_points(&view, clash->other[row].centre), clash->other[row].radius};
    }
    Aabb shadow = aabb_of_spheres(others, LIMB_ROWS);
    float top = shadow.high[2];
    shadow.low[2] = -INFINITY;
    SimdFloat need = {0};
    for (int row = 0; row < LIMB_ROWS; row++) {
        Spheres spheres = {transform_points(&view, clash->dominant[row].centre),
                           clash->dominant[row].radius};
        FOR_EACH_LANE(lane, spheres_meet_aabb(&spheres, shadow)) {
            need = simd_maximum(need,
                                need_of(one_of(&spheres, lane), others, rows_against(clash, row)));
        }
        shadow.high[2] = any(need > 0) ? top - known : top;
    }
    return simd_max_lane(need);
}
