#include "realizer/rig/collision_field.h"

#include "base/math/curves.h"

enum { SCAN_STEPS = 24, BISECTIONS = 6, SLOPE_PASSES = 3 };

/* A row's coordinate runs from this value to 1. Above 0 it is a slope_of. Below 0 it is a slope too
 * for a head, and for a trunk a position down the core's segment. */
static float lowest_row(const CollisionField *field) {
    return field->shaft > 0 ? -2 : -1;
}

/* ---- Pushing ---- */

/* A cheap substitute for an angle: 0 to 1 over a quarter turn. `run` must not be negative. */
static SimdFloat slope_of(SimdFloat rise, SimdFloat run) {
    return rise / (simd_abs(rise) + run);
}

static SimdFloat radius_at(const CollisionField *field, SimdFloat row, SimdFloat column) {
    row = (row - lowest_row(field)) * ((COLLISION_FIELD_ROWS - 1) / (1 - lowest_row(field)));
    column *= (float)(COLLISION_FIELD_COLUMNS - 1);
    SimdFloat below = simd_truncated(simd_clamp(row, 0, COLLISION_FIELD_ROWS - 2));
    SimdFloat before = simd_truncated(simd_clamp(column, 0, COLLISION_FIELD_COLUMNS - 2));
    SimdMask entries =
        __builtin_convertvector(below * (float)COLLISION_FIELD_COLUMNS + before, SimdMask);
    SimdFloat corners[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        const float *low = (const float *)field->radii + entries[lane];
        corners[lane] = (SimdFloat){low[0], low[1], low[COLLISION_FIELD_COLUMNS],
                                    low[COLLISION_FIELD_COLUMNS + 1]};
    }
    simd_transpose(corners);
    return simd_mix(simd_mix(corners[0], corners[1], column - before),
                    simd_mix(corners[2], corners[3], column - before), row - below);
}

/* The depth is 0 outside. `outward` gets the unit direction that it is measured along. */
static inline SimdFloat depth_of(const CollisionField *field, const Spheres *spheres,
                                 SimdVector *outward) {
    SimdVector offset = simd_subtract(spheres->centre, simd_vector(field->core));
    offset.z = simd_maximum(offset.z, simd_splat(field->floor));
    SimdFloat level_squared = simd_square(offset.x) + simd_square(offset.z);
    SimdFloat row = slope_of(offset.y, simd_sqrt(level_squared));
    if (field->shaft > 0) {
        SimdFloat down_shaft = simd_minimum(offset.y * (-1 / field->shaft), simd_splat(1));
        row = simd_select(offset.y < 0, lowest_row(field) * down_shaft, row);
        offset.y = simd_positive(offset.y);
    }
    SimdFloat distance = simd_sqrt(level_squared + simd_square(offset.y));
    *outward = simd_scale(offset, 1 / distance);
    SimdFloat surface = radius_at(field, row, slope_of(simd_abs(offset.x), offset.z));
    return simd_positive(surface + spheres->radius - distance);
}

SimdFloat collision_field_depth(const CollisionField *field, const Spheres *spheres) {
    SimdMask near = spheres_overlap_aabb(spheres, field->aabb);
    SimdVector outward;
    return simd_any(near) ? simd_where(near, depth_of(field, spheres, &outward)) : simd_splat(0);
}

Vector collision_field_push(const CollisionField *field, const Spheres *spheres, int count) {
    SimdVector sum = {0};
    SimdFloat deepest = {0};
    for (const Spheres *four = spheres; four < spheres + count; four++) {
        SimdMask near = spheres_overlap_aabb(four, field->aabb);
        if (simd_any(near)) {
            SimdVector outward;
            SimdFloat depth = simd_where(near, depth_of(field, four, &outward));
            sum = simd_add_scaled(sum, outward, depth);
            deepest = simd_maximum(deepest, depth);
        }
    }
    if (!simd_any(deepest > TINY)) {
        return (Vector){0};
    }
    Vector direction = VECTOR(simd_sum(sum.x), simd_sum(sum.y), simd_sum(sum.z));
    return scale(direction, simd_max_lane(deepest) / magnitude(direction));
}

/* ---- Building ---- */

static bool is_inside(const CollisionField *field, const Volume *volume, Vector point) {
    if (point.y > volume->top || (field->shaft == 0 && point.y < volume->bottom)) {
        return false;
    }
    point.x += volume->middle;
    return volume_surrounds(volume, point);
}

/* The distance to the furthest point of a ray that is inside the volume, so hollows are bridged. */
static float exit_along(const CollisionField *field, const Volume *volume, Vector origin,
                        Vector direction, float longest) {
    float step = longest / SCAN_STEPS;
    float radius = longest;
    while (radius > step && !is_inside(field, volume, add_scaled(origin, direction, radius))) {
        radius -= step;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        step /= 2;
        radius += is_inside(field, volume, add_scaled(origin, direction, radius + step)) ? step : 0;
    }
    return radius;
}

static void trace(CollisionField *field, const Volume *volume, float longest) {
    for (int row = 0; row < COLLISION_FIELD_ROWS; row++) {
        float slope = mix(lowest_row(field), 1, (float)row / (COLLISION_FIELD_ROWS - 1));
        Vector origin = field->core;
        if (field->shaft > 0 && slope < 0) {
            origin.y -= field->shaft * slope / lowest_row(field);
            slope = 0;
        }
        for (int column = 0; column < COLLISION_FIELD_COLUMNS; column++) {
            float aside = (float)column / (COLLISION_FIELD_COLUMNS - 1);
            Vector direction = unit(add_scaled(
                scale(Y_AXIS, slope), unit(VECTOR(aside, 0, 1 - aside)), 1 - fabsf(slope)));
            float radius = (exit_along(field, volume, origin, direction, longest) +
                            exit_along(field, volume, origin, mirrored(direction), longest)) /
                           2;
            field->radii[row][column] = radius;
            field->aabb =
                aabb_union(field->aabb, aabb_around(add_scaled(origin, direction, radius), 0));
        }
    }
}

/* At the table's edge, an entry counts as its own missing neighbour. */
static float lowest_neighbour(const CollisionField *field, int row, int column) {
    int below = row > 0 ? row - 1 : row;
    int above = row + 1 < COLLISION_FIELD_ROWS ? row + 1 : row;
    int before = column > 0 ? column - 1 : column;
    int after = column + 1 < COLLISION_FIELD_COLUMNS ? column + 1 : column;
    return minimum(minimum(field->radii[below][column], field->radii[above][column]),
                   minimum(field->radii[row][before], field->radii[row][after]));
}

/* A hand would catch on a nose, an ear or the edge of a jaw, so entries that rise steeply from
 * their neighbours are lowered. Raising the neighbours instead would lift contacts off the skin. */
static void limit_slopes(CollisionField *field) {
    const float most_rise = 1.075F; /* the ratio of two entries about four degrees apart */
    for (int pass = 0; pass < SLOPE_PASSES; pass++) {
        for (int row = 0; row < COLLISION_FIELD_ROWS; row++) {
            for (int column = 0; column < COLLISION_FIELD_COLUMNS; column++) {
                float *radius = &field->radii[row][column];
                *radius = minimum(*radius, lowest_neighbour(field, row, column) * most_rise);
            }
        }
    }
}

/* Extends the box to the other half, and without limit behind the table and below a trunk. */
static void finish_aabb(CollisionField *field) {
    const float margin = 1.02F; /* the surface bulges a little between the table's entries */
    SimdFloat core = xyz_lanes(field->core);
    SimdFloat low = simd_mix(core, field->aabb.low, simd_splat(margin));
    SimdFloat high = simd_mix(core, field->aabb.high, simd_splat(margin));
    field->aabb = (Aabb){{-high[0], field->shaft > 0 ? -INFINITY : low[1], -INFINITY}, high};
}

void collision_field_build(CollisionField *field, const Volume *volume, float height, float shaft) {
    const float depth_fraction = 0.8F;
    const float most_widths = 1.6F;
    const float floor_fraction = 0.2F;
    const float least_depth_metres = 0.01F;
    float front = volume_point(volume, height, 0).z;
    float width = volume_half_width(volume, height);
    float depth = minimum(depth_fraction * (front - volume_point(volume, height, GLM_PIf).z),
                          most_widths * width);
    depth = maximum(depth, least_depth_metres);
    *field = (CollisionField){VECTOR(0, height, front - depth), shaft, floor_fraction * depth,
                              .aabb = aabb_around(VECTOR(0, height, front), 0)};
    trace(field, volume, maximum(2 * maximum(depth, width), 1.5F * (volume->top - height)));
    limit_slopes(field);
    finish_aabb(field);
}
