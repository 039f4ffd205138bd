#include "realizer/rig/shield.h"

#include "realizer/motion/curves.h"

enum { SCAN_STEPS = 24, HALVINGS = 6, SHAVING_PASSES = 3 };

/* Rows run up from this to 1. Above 0 they are slopes; below, slopes again or else the shaft. */
static float lowest_row(const Shield *shield) {
    return shield->shaft > 0 ? -2 : -1;
}

/* Stands in for an angle: 0 to 1 over a quarter turn, with no trigonometry. */
static float slope_of(float rise, float run) {
    return rise / (fabsf(rise) + run);
}

/* ---- Pushing ---- */

static float radius_at(const Shield *shield, float row, float column) {
    row = (row - lowest_row(shield)) / (1 - lowest_row(shield)) * (SHIELD_ROWS - 1);
    column *= SHIELD_COLUMNS - 1;
    int below = (int)clamp(row, 0, SHIELD_ROWS - 2);
    int before = (int)clamp(column, 0, SHIELD_COLUMNS - 2);
    const float *low = &shield->radii[below][before];
    const float *high = &shield->radii[below + 1][before];
    return mix(mix(low[0], low[1], column - (float)before),
               mix(high[0], high[1], column - (float)before), row - (float)below);
}

/* Negative outside. `outward` is the unit direction that it is measured along. */
static float depth_of(const Shield *shield, Ball ball, Vector *outward) {
    Vector offset = subtract(ball.centre, shield->core);
    offset.z = fmaxf(offset.z, shield->floor);
    float row = slope_of(offset.y, sqrtf(square(offset.x) + square(offset.z)));
    if (shield->shaft > 0 && offset.y < 0) {
        row = lowest_row(shield) * fminf(-offset.y / shield->shaft, 1);
        offset.y = 0;
    }
    float distance = magnitude(offset);
    *outward = scale(offset, 1 / distance);
    return radius_at(shield, row, slope_of(fabsf(offset.x), offset.z)) + ball.radius - distance;
}

Vector shield_push(const Shield *shield, const Ball *balls, int count) {
    Vector direction = {0};
    float deepest = 0;
    for (const Ball *ball = balls; ball < balls + count; ball++) {
        if (ball->centre.z - ball->radius > shield->front ||
            fabsf(ball->centre.x) - ball->radius > shield->widest) {
            continue;
        }
        Vector outward;
        float depth = depth_of(shield, *ball, &outward);
        if (depth > 0) {
            direction = add_scaled(direction, outward, depth);
            deepest = fmaxf(deepest, depth);
        }
    }
    return deepest > TINY ? scale(direction, deepest / magnitude(direction)) : (Vector){0};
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
            shield->front = fmaxf(shield->front, origin.z + radius * direction.z);
            shield->widest = fmaxf(shield->widest, radius * direction.x);
        }
    }
}

/* At the table's edge, an entry stands in for the neighbour that it lacks. */
static float lowest_neighbour(const Shield *shield, int row, int column) {
    int below = row > 0 ? row - 1 : row;
    int above = row + 1 < SHIELD_ROWS ? row + 1 : row;
    int before = column > 0 ? column - 1 : column;
    int after = column + 1 < SHIELD_COLUMNS ? column + 1 : column;
    return fminf(fminf(shield->radii[below][column], shield->radii[above][column]),
                 fminf(shield->radii[row][before], shield->radii[row][after]));
}

/* A hand would catch on a nose, an ear or the edge of a jaw, so whatever rises steeply from its
 * neighbours is shaved. Shaving never lifts a contact off the skin, as filling in would. */
static void shave(Shield *shield) {
    const float most_rise = 1.075F; /* from one entry to the next, about four degrees on */
    for (int pass = 0; pass < SHAVING_PASSES; pass++) {
        for (int row = 0; row < SHIELD_ROWS; row++) {
            for (int column = 0; column < SHIELD_COLUMNS; column++) {
                float *radius = &shield->radii[row][column];
                *radius = fminf(*radius, lowest_neighbour(shield, row, column) * most_rise);
            }
        }
    }
}

static void build(Shield *shield, const Volume *volume, float height, float shaft) {
    const float depth_share = 0.8F;
    const float most_widths = 1.6F;
    const float floor_share = 0.2F;
    const float least_depth_metres = 0.01F;
    const float margin = 1.02F; /* the surface bulges a little between the table's entries */
    float front = volume_point(volume, height, 0).z;
    float width = volume_half_width(volume, height);
    float depth =
        fminf(depth_share * (front - volume_point(volume, height, GLM_PIf).z), most_widths * width);
    depth = fmaxf(depth, least_depth_metres);
    *shield =
        (Shield){VECTOR(0, height, front - depth), shaft, floor_share * depth, .front = front};
    trace(shield, volume, fmaxf(2 * fmaxf(depth, width), 1.5F * (volume->top - height)));
    shave(shield);
    shield->front = mix(shield->core.z, shield->front, margin);
    shield->widest *= margin;
}

void shield_of_head(Shield *shield, const Volume *head) {
    build(shield, head, (head->bottom + head->top) / 2, 0);
}

void shield_of_trunk(Shield *shield, const Volume *trunk, float armpits) {
    build(shield, trunk, armpits, fmaxf(armpits - trunk->bottom, TINY));
}
