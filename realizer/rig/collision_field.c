#include "realizer/rig/collision_field.h"

#include "base/math/curves.h"

enum { SCAN_STEPS = 24, HALVINGS = 6, SHAVING_PASSES = 3 };

/* Rows run up from this to 1. Above 0 they are slopes; below, slopes again or else the shaft. */
static float lowest_row(const CollisionField *collision_field) {
    return collision_field->shaft > 0 ? -2 : -1;
}

/* ---- Pushing ---- */

/* Stands in for an angle: 0 to 1 over a quarter turn, with no trigonometry. */
static SimdFloat slope_of(SimdFloat rise, SimdFloat run) {
    return rise / (simd_abs(rise) + run);
}

static SimdFloat radius_at(const CollisionField *collision_field, SimdFloat row, SimdFloat column) {
    row = (row - lowest_row(collision_field)) *
          ((COLLISION_FIELD_ROWS - 1) / (1 - lowest_row(collision_field)));
    column *= (float)(COLLISION_FIELD_COLUMNS - 1);
    SimdFloat below = simd_truncated(simd_clamp(row, 0, COLLISION_FIELD_ROWS - 2));
    SimdFloat before = simd_truncated(simd_clamp(column, 0, COLLISION_FIELD_COLUMNS - 2));
    SimdMask entries =
        __builtin_convertvector(below * (float)COLLISION_FIELD_COLUMNS + before, SimdMask);
    SimdFloat corners[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        const float *low = (const float *)collision_field->radii + entries[lane];
        corners[lane] = (SimdFloat){low[0], low[1], low[COLLISION_FIELD_COLUMNS],
                                    low[COLLISION_FIELD_COLUMNS + 1]};
    }
    simd_transpose(corners);
    return simd_mix(simd_mix(corners[0], corners[1], column - before),
                    simd_mix(corners[2], corners[3], column - before), row - below);
}

/* 0 outside. `outward` is the unit direction that it is measured along. */
static inline SimdFloat depth_of(const CollisionField *collision_field, const Spheres *ball,
                                 SimdVector *outward) {
    SimdVector offset = simd_subtract(ball->centre, simd_vector(collision_field->core));
    offset.z = simd_maximum(offset.z, simd_splat(collision_field->floor));
    SimdFloat level_squared = simd_square(offset.x) + simd_square(offset.z);
    SimdFloat row = slope_of(offset.y, simd_sqrt(level_squared));
    if (collision_field->shaft > 0) {
        SimdFloat down_shaft =
            simd_minimum(offset.y * (-1 / collision_field->shaft), simd_splat(1));
        row = simd_select(offset.y < 0, lowest_row(collision_field) * down_shaft, row);
        offset.y = simd_positive(offset.y);
    }
    SimdFloat distance = simd_sqrt(level_squared + simd_square(offset.y));
    *outward = simd_scale(offset, 1 / distance);
    SimdFloat surface = radius_at(collision_field, row, slope_of(simd_abs(offset.x), offset.z));
    return simd_positive(surface + ball->radius - distance);
}

SimdFloat collision_field_depth(const CollisionField *collision_field, const Spheres *ball) {
    SimdMask near = spheres_meet_aabb(ball, collision_field->aabb);
    SimdVector outward;
    return any(near) ? simd_where(near, depth_of(collision_field, ball, &outward)) : simd_splat(0);
}

Vector collision_field_push(const CollisionField *collision_field, const Spheres *spheres,
                            int count) {
    SimdVector sum = {0};
    SimdFloat deepest = {0};
    for (const Spheres *ball = spheres; ball < spheres + count; ball++) {
        SimdMask near = spheres_meet_aabb(ball, collision_field->aabb);
        if (any(near)) {
            SimdVector outward;
            SimdFloat depth = simd_where(near, depth_of(collision_field, ball, &outward));
            sum = simd_add_scaled(sum, outward, depth);
            deepest = simd_maximum(deepest, depth);
        }
    }
    if (!any(deepest > TINY)) {
        return (Vector){0};
    }
    Vector direction = VECTOR(simd_sum(sum.x), simd_sum(sum.y), simd_sum(sum.z));
    return scale(direction, simd_max_lane(deepest) / magnitude(direction));
}

/* ---- Building ---- */

static bool is_inside(const CollisionField *collision_field, const Volume *volume, Vector point) {
    if (point.y > volume->top || (collision_field->shaft == 0 && point.y < volume->bottom)) {
        return false;
    }
    point.x += volume->middle;
    return volume_surrounds(volume, point);
}

/* The last place along a ray that is inside, so that hollows are bridged. */
static float exit_along(const CollisionField *collision_field, const Volume *volume, Vector origin,
                        Vector direction, float longest) {
    float step = longest / SCAN_STEPS;
    float radius = longest;
    while (radius > step &&
           !is_inside(collision_field, volume, add_scaled(origin, direction, radius))) {
        radius -= step;
    }
    for (int i = 0; i < HALVINGS; i++) {
        step /= 2;
        radius += is_inside(collision_field, volume, add_scaled(origin, direction, radius + step))
                      ? step
                      : 0;
    }
    return radius;
}

static void trace(CollisionField *collision_field, const Volume *volume, float longest) {
    for (int row = 0; row < COLLISION_FIELD_ROWS; row++) {
        float slope = mix(lowest_row(collision_field), 1, (float)row / (COLLISION_FIELD_ROWS - 1));
        Vector origin = collision_field->core;
        if (collision_field->shaft > 0 && slope < 0) {
            origin.y -= collision_field->shaft * slope / lowest_row(collision_field);
            slope = 0;
        }
        for (int column = 0; column < COLLISION_FIELD_COLUMNS; column++) {
            float aside = (float)column / (COLLISION_FIELD_COLUMNS - 1);
            Vector direction = unit(add_scaled(
                scale(Y_AXIS, slope), unit(VECTOR(aside, 0, 1 - aside)), 1 - fabsf(slope)));
            float radius =
                (exit_along(collision_field, volume, origin, direction, longest) +
                 exit_along(collision_field, volume, origin, mirrored(direction), longest)) /
                2;
            collision_field->radii[row][column] = radius;
            collision_field->aabb = aabb_joined(
                collision_field->aabb, aabb_around(add_scaled(origin, direction, radius), 0));
        }
    }
}

/* At the table's edge, an entry stands in for the neighbour that it lacks. */
static float lowest_neighbour(const CollisionField *collision_field, int row, int column) {
    int below = row > 0 ? row - 1 : row;
    int above = row + 1 < COLLISION_FIELD_ROWS ? row + 1 : row;
    int before = column > 0 ? column - 1 : column;
    int after = column + 1 < COLLISION_FIELD_COLUMNS ? column + 1 : column;
    return minimum(
        minimum(collision_field->radii[below][column], collision_field->radii[above][column]),
        minimum(collision_field->radii[row][before], collision_field->radii[row][after]));
}

/* A hand would catch on a nose, an ear or the edge of a jaw, so whatever rises steeply from its
 * neighbours is shaved. Shaving never lifts a contact off the skin, as filling in would. */
static void shave(CollisionField *collision_field) {
    const float most_rise = 1.075F; /* from one entry to the next, about four degrees on */
    for (int pass = 0; pass < SHAVING_PASSES; pass++) {
        for (int row = 0; row < COLLISION_FIELD_ROWS; row++) {
            for (int column = 0; column < COLLISION_FIELD_COLUMNS; column++) {
                float *radius = &collision_field->radii[row][column];
                *radius =
                    minimum(*radius, lowest_neighbour(collision_field, row, column) * most_rise);
            }
        }
    }
}

/* One half was traced, and only as far back and down as the table goes. */
static void finish_aabb(CollisionField *collision_field) {
    const float margin = 1.02F; /* the surface bulges a little between the table's entries */
    SimdFloat core = coordinates_of(collision_field->core);
    SimdFloat low = simd_mix(core, collision_field->aabb.low, simd_splat(margin));
    SimdFloat high = simd_mix(core, collision_field->aabb.high, simd_splat(margin));
    collision_field->aabb =
        (Aabb){{-high[0], collision_field->shaft > 0 ? -INFINITY : low[1], -INFINITY}, high};
}

static void build(CollisionField *collision_field, const Volume *volume, float height,
                  float shaft) {
    const float depth_share = 0.8F;
    const float most_widths = 1.6F;
    const float floor_share = 0.2F;
    const float least_depth_metres = 0.01F;
    float front = volume_point(volume, height, 0).z;
    float width = volume_half_width(volume, height);
    float depth = minimum(depth_share * (front - volume_point(volume, height, GLM_PIf).z),
                          most_widths * width);
    depth = maximum(depth, least_depth_metres);
    *collision_field =
        (CollisionField){VECTOR(0, height, front - depth), shaft, floor_share * depth,
                         .aabb = aabb_around(VECTOR(0, height, front), 0)};
    trace(collision_field, volume,
          maximum(2 * maximum(depth, width), 1.5F * (volume->top - height)));
    shave(collision_field);
    finish_aabb(collision_field);
}

void collision_field_of_head(CollisionField *collision_field, const Volume *head) {
    build(collision_field, head, (head->bottom + head->top) / 2, 0);
}

void collision_field_of_trunk(CollisionField *collision_field, const Volume *trunk, float armpits) {
    build(collision_field, trunk, armpits, maximum(armpits - trunk->bottom, TINY));
}
