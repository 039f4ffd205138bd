#include "realizer/rig/shield.h"

#include "realizer/motion/curves.h"

enum { SCAN_STEPS = 24, HALVINGS = 6, SHAVING_PASSES = 3 };

/* Rows run up from this to 1. Above 0 they are slopes; below, slopes again or else the shaft. */
static float lowest_row(const Shield *shield) {
    return shield->shaft > 0 ? -2 : -1;
}

/* ---- Pushing ---- */

/* Stands in for an angle: 0 to 1 over a quarter turn, with no trigonometry. */
static Wide slope_of(Wide rise, Wide run) {
    return rise / (wide_absolute(rise) + run);
}

static Wide radius_at(const Shield *shield, Wide row, Wide column) {
    row = (row - lowest_row(shield)) * ((SHIELD_ROWS - 1) / (1 - lowest_row(shield)));
    column *= (float)(SHIELD_COLUMNS - 1);
    Wide below = wide_truncated(wide_clamp(row, 0, SHIELD_ROWS - 2));
    Wide before = wide_truncated(wide_clamp(column, 0, SHIELD_COLUMNS - 2));
    Mask entries = __builtin_convertvector(below * (float)SHIELD_COLUMNS + before, Mask);
    Wide corners[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) {
        const float *low = (const float *)shield->radii + entries[slot];
        corners[slot] = (Wide){low[0], low[1], low[SHIELD_COLUMNS], low[SHIELD_COLUMNS + 1]};
    }
    wide_transpose(corners);
    return wide_mix(wide_mix(corners[0], corners[1], column - before),
                    wide_mix(corners[2], corners[3], column - before), row - below);
}

/* 0 outside. `outward` is the unit direction that it is measured along. */
static inline Wide depth_of(const Shield *shield, const Balls *ball, WideVector *outward) {
    WideVector offset = wide_subtract(ball->centre, wide_vector(shield->core));
    offset.z = wide_maximum(offset.z, wide(shield->floor));
    Wide level_squared = wide_square(offset.x) + wide_square(offset.z);
    Wide row = slope_of(offset.y, wide_root(level_squared));
    if (shield->shaft > 0) {
        Wide down_shaft = wide_minimum(offset.y * (-1 / shield->shaft), wide(1));
        row = wide_select(offset.y < 0, lowest_row(shield) * down_shaft, row);
        offset.y = wide_positive(offset.y);
    }
    Wide distance = wide_root(level_squared + wide_square(offset.y));
    *outward = wide_scale(offset, 1 / distance);
    Wide surface = radius_at(shield, row, slope_of(wide_absolute(offset.x), offset.z));
    return wide_positive(surface + ball->radius - distance);
}

Wide shield_depth(const Shield *shield, const Balls *ball) {
    Mask near = balls_meet_extent(ball, shield->extent);
    WideVector outward;
    return any(near) ? wide_where(near, depth_of(shield, ball, &outward)) : wide(0);
}

Vector shield_push(const Shield *shield, const Balls *balls, int count) {
    WideVector sum = {0};
    Wide deepest = {0};
    for (const Balls *ball = balls; ball < balls + count; ball++) {
        Mask near = balls_meet_extent(ball, shield->extent);
        if (any(near)) {
            WideVector outward;
            Wide depth = wide_where(near, depth_of(shield, ball, &outward));
            sum = wide_add_scaled(sum, outward, depth);
            deepest = wide_maximum(deepest, depth);
        }
    }
    if (!any(deepest > TINY)) {
        return (Vector){0};
    }
    Vector direction = VECTOR(wide_sum(sum.x), wide_sum(sum.y), wide_sum(sum.z));
    return scale(direction, wide_most(deepest) / magnitude(direction));
}

/* ---- Building ---- */

static bool is_inside(const Shield *shield, const Volume *volume, Vector point) {
    if (point.y > volume->top || (shield->shaft == 0 && point.y < volume->bottom)) {
        return false;
    }
    point.x += volume->middle;
    return volume_surrounds(volume, point);
}

/* The last place along a ray that is inside, so that hollows are bridged. */
static float exit_along(const Shield *shield, const Volume *volume, Vector origin, Vector direction,
                        float longest) {
    float step = longest / SCAN_STEPS;
    float radius = longest;
    while (radius > step && !is_inside(shield, volume, add_scaled(origin, direction, radius))) {
        radius -= step;
    }
    for (int i = 0; i < HALVINGS; i++) {
        step /= 2;
        radius +=
            is_inside(shield, volume, add_scaled(origin, direction, radius + step)) ? step : 0;
    }
    return radius;
}

static void trace(Shield *shield, const Volume *volume, float longest) {
    for (int row = 0; row < SHIELD_ROWS; row++) {
        float slope = mix(lowest_row(shield), 1, (float)row / (SHIELD_ROWS - 1));
        Vector origin = shield->core;
        if (shield->shaft > 0 && slope < 0) {
            origin.y -= shield->shaft * slope / lowest_row(shield);
            slope = 0;
        }
        for (int column = 0; column < SHIELD_COLUMNS; column++) {
            float aside = (float)column / (SHIELD_COLUMNS - 1);
            Vector direction = unit(add_scaled(
                scale(Y_AXIS, slope), unit(VECTOR(aside, 0, 1 - aside)), 1 - fabsf(slope)));
            float radius = (exit_along(shield, volume, origin, direction, longest) +
                            exit_along(shield, volume, origin, mirrored(direction), longest)) /
                           2;
            shield->radii[row][column] = radius;
            shield->extent = extent_joined(shield->extent,
                                           extent_around(add_scaled(origin, direction, radius), 0));
        }
    }
}

/* At the table's edge, an entry stands in for the neighbour that it lacks. */
static float lowest_neighbour(const Shield *shield, int row, int column) {
    int below = row > 0 ? row - 1 : row;
    int above = row + 1 < SHIELD_ROWS ? row + 1 : row;
    int before = column > 0 ? column - 1 : column;
    int after = column + 1 < SHIELD_COLUMNS ? column + 1 : column;
    return minimum(minimum(shield->radii[below][column], shield->radii[above][column]),
                   minimum(shield->radii[row][before], shield->radii[row][after]));
}

/* A hand would catch on a nose, an ear or the edge of a jaw, so whatever rises steeply from its
 * neighbours is shaved. Shaving never lifts a contact off the skin, as filling in would. */
static void shave(Shield *shield) {
    const float most_rise = 1.075F; /* from one entry to the next, about four degrees on */
    for (int pass = 0; pass < SHAVING_PASSES; pass++) {
        for (int row = 0; row < SHIELD_ROWS; row++) {
            for (int column = 0; column < SHIELD_COLUMNS; column++) {
                float *radius = &shield->radii[row][column];
                *radius = minimum(*radius, lowest_neighbour(shield, row, column) * most_rise);
            }
        }
    }
}

/* One half was traced, and only as far back and down as the table goes. */
static void finish_extent(Shield *shield) {
    const float margin = 1.02F; /* the surface bulges a little between the table's entries */
    Wide core = coordinates_of(shield->core);
    Wide low = wide_mix(core, shield->extent.low, wide(margin));
    Wide high = wide_mix(core, shield->extent.high, wide(margin));
    shield->extent = (Extent){{-high[0], shield->shaft > 0 ? -INFINITY : low[1], -INFINITY}, high};
}

static void build(Shield *shield, const Volume *volume, float height, float shaft) {
    const float depth_share = 0.8F;
    const float most_widths = 1.6F;
    const float floor_share = 0.2F;
    const float least_depth_metres = 0.01F;
    float front = volume_point(volume, height, 0).z;
    float width = volume_half_width(volume, height);
    float depth = minimum(depth_share * (front - volume_point(volume, height, GLM_PIf).z),
                          most_widths * width);
    depth = maximum(depth, least_depth_metres);
    *shield = (Shield){VECTOR(0, height, front - depth), shaft, floor_share * depth,
                       .extent = extent_around(VECTOR(0, height, front), 0)};
    trace(shield, volume, maximum(2 * maximum(depth, width), 1.5F * (volume->top - height)));
    shave(shield);
    finish_extent(shield);
}

void shield_of_head(Shield *shield, const Volume *head) {
    build(shield, head, (head->bottom + head->top) / 2, 0);
}

void shield_of_trunk(Shield *shield, const Volume *trunk, float armpits) {
    build(shield, trunk, armpits, maximum(armpits - trunk->bottom, TINY));
}
