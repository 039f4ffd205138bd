#include "realizer/arm/plan/clash.h"

/* A forearm is a row of balls from the wrist, which grow to this many times its size. */
static const float forearm_reach = 0.7F, forearm_growth = 1.5F;

/* The hull is inside the skin and has gaps, which fatter balls make up for, unless the hands are
 * meant to touch. In finger radii. */
static const float padding = 0.7F;

enum { SOLID_ROWS = 1 + HULL_FINGERS };

Figure figure_in(const Draft *draft, int slot) {
    const Subject *subject = &draft->subjects[slot];
    Carriage hand = poses_hand(&draft->poses, slot);
    Figure figure = {subject->flight, subject->time, basis_of(hand), hand.shift,
                     .elbow = vector_in(&draft->poses.reach.elbow, slot)};
    figure.hand_extent =
        extent_carried(&figure.hand, flight_hand_extent(figure.flight, figure.time));
    float radius = forearm_growth * hull_wrist_radius(figure.flight->limb);
    Vector far_end = add_scaled(figure.wrist, subtract(figure.elbow, figure.wrist), forearm_reach);
    figure.forearm_extent =
        extent_joined(extent_around(figure.wrist, radius), extent_around(far_end, radius));
    return figure;
}

static bool is_near_figure(Extent extent, float margin, const Figure *other) {
    extent = mirrored_extent(extent_grown(extent, margin));
    return extents_meet(extent, other->hand_extent) || extents_meet(extent, other->forearm_extent);
}

bool figures_are_near(const Figure *dominant, const Figure *other) {
    float margin = padding * dominant->flight->limb->finger_radius;
    return is_near_figure(dominant->hand_extent, margin, other) ||
           is_near_figure(dominant->forearm_extent, margin, other);
}

static Balls forearm_of(const Figure *figure) {
    const Wide shares = {0.25F, 0.5F, 0.75F, 1};
    WideVector line = wide_vector(subtract(figure->elbow, figure->wrist));
    return (Balls){wide_add_scaled(wide_vector(figure->wrist), line, forearm_reach * shares),
                   hull_wrist_radius(figure->flight->limb) *
                       wide_mix(wide(1), wide(forearm_growth), shares)};
}

static void place_balls(const Figure *figure, Balls rows[LIMB_ROWS]) {
    Hull spare;
    rows[0] = forearm_of(figure);
    hull_carry(flight_hull(figure->flight, figure->time, &spare), &figure->hand, &rows[1]);
}

void clash_init(Clash *clash, const Figure *dominant, const Figure *other, bool fingers_may_touch) {
    clash->fingers_may_touch = fingers_may_touch;
    place_balls(dominant, clash->dominant);
    place_balls(other, clash->other);
    float extra = fingers_may_touch ? 0 : padding * dominant->flight->limb->finger_radius;
    for (int row = 0; row < LIMB_ROWS; row++) {
        clash->dominant[row].radius += extra;
        clash->other[row].centre.x = -clash->other[row].centre.x;
    }
    clash->other_extent = extent_of_balls(clash->other, LIMB_ROWS);
}

/* How many of the other's rows the dominant's `row` must avoid. */
static int rows_against(const Clash *clash, int row) {
    return clash->fingers_may_touch && row >= SOLID_ROWS ? SOLID_ROWS : LIMB_ROWS;
}

/* One of the balls, in every slot. */
static Balls one_of(const Balls *balls, int slot) {
    return (Balls){wide_vector(vector_in(&balls->centre, slot)), wide(balls->radius[slot])};
}

static bool meets_any(Balls ball, const Balls *rows, int count) {
    Mask meets = {0};
    for (const Balls *row = rows; row < rows + count; row++) {
        WideVector apart = wide_subtract(ball.centre, row->centre);
        meets |= wide_dot(apart, apart) < wide_square(ball.radius + row->radius);
    }
    return any(meets);
}

bool clash_overlaps(const Clash *clash, Vector separation, float allowed) {
    for (int row = 0; row < LIMB_ROWS; row++) {
        Balls moved = {wide_add(clash->dominant[row].centre, wide_vector(separation)),
                       clash->dominant[row].radius - allowed};
        FOR_EACH_SLOT(slot, balls_meet_extent(&moved, clash->other_extent)) {
            if (meets_any(one_of(&moved, slot), clash->other, rows_against(clash, row))) {
                return true;
            }
        }
    }
    return false;
}

/* How far `ball` must go along Z to be past these rows, or 0. */
static Wide need_of(Balls ball, const Balls *rows, int count) {
    Wide need = {0};
    for (const Balls *row = rows; row < rows + count; row++) {
        WideVector apart = wide_subtract(ball.centre, row->centre);
        Wide room =
            wide_square(ball.radius + row->radius) - wide_square(apart.x) - wide_square(apart.y);
        need = wide_maximum(wide_where(room > 0, wide_root(room) - apart.z), need);
    }
    return need;
}

/* Turns space so that `way` is Z. */
static Basis looking_along(Vector way) {
    Vector aside = unit(cross(fabsf(way.y) < 0.9F ? Y_AXIS : Z_AXIS, way));
    Wide rows[SLOTS] = {coordinates_of(aside), coordinates_of(cross(way, aside)),
                        coordinates_of(way)};
    wide_transpose(rows);
    return (Basis){rows[0], rows[1], rows[2], rows[3]};
}

/* Only a ball that is behind the other arm's box, by more than is known to be needed, can matter.
 */
float clash_need(const Clash *clash, Vector way, float known) {
    const Basis view = looking_along(way);
    Balls others[LIMB_ROWS];
    for (int row = 0; row < LIMB_ROWS; row++) {
        others[row] =
            (Balls){points_carried(&view, clash->other[row].centre), clash->other[row].radius};
    }
    Extent shadow = extent_of_balls(others, LIMB_ROWS);
    float top = shadow.high[2];
    shadow.low[2] = -INFINITY;
    Wide need = {0};
    for (int row = 0; row < LIMB_ROWS; row++) {
        Balls balls = {points_carried(&view, clash->dominant[row].centre),
                       clash->dominant[row].radius};
        FOR_EACH_SLOT(slot, balls_meet_extent(&balls, shadow)) {
            need =
                wide_maximum(need, need_of(one_of(&balls, slot), others, rows_against(clash, row)));
        }
        shadow.high[2] = any(need > 0) ? top - known : top;
    }
    return wide_most(need);
}
