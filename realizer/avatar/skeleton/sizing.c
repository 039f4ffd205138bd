#include "realizer/avatar/skeleton/sizing.h"

#include "base/math/curves.h"
#include "realizer/rig/proportions.h"

/* In sizes. glTF says metres, so a file is believed unless it is outside these. */
static const float smallest_body = 0.25F, largest_body = 2.5F, most_decades = 4;

/* In sizes. A guess that gives less or more than these has probably met inches or feet. */
static const float smallest_guess = 0.7F, largest_guess = 1.35F;

static const float ordinary_height_metres = 1.72F;

/* In metres, for a body of ordinary size. An origin that is this near is kept. */
static const Vector origin_tolerance = {{0.01F, 0.04F, 0.15F}};
static const float highest_heel = 0.15F;

/* By the longest measure that the model offers, in its own units; 0 if it offers none. */
static float size_by_bones(const Skeleton *skeleton) {
    static const int measures[][2] = {
        {JOINT_LEFT_LEG + LEG_FOOT, JOINT_HEAD},
        {JOINT_LEFT_ARM + ARM_HAND, JOINT_RIGHT_ARM + ARM_HAND},
        {JOINT_HIPS, JOINT_HEAD},
        {JOINT_LEFT_ARM + ARM_UPPER, JOINT_LEFT_ARM + ARM_LOWER},
        {JOINT_RIGHT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_LOWER},
        {JOINT_LEFT_EYE, JOINT_RIGHT_EYE},
    };
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        int from = measures[i][0];
        int to = measures[i][1];
        float length = skeleton_has(skeleton, from) && skeleton_has(skeleton, to)
                           ? magnitude(subtract(skeleton_position(skeleton, from),
                                                skeleton_position(skeleton, to)))
                           : 0;
        if (length > TINY) {
            return length / magnitude(subtract(ordinary_joint(from), ordinary_joint(to)));
        }
    }
    return 0;
}

bool sizing_has_measure(const Skeleton *skeleton) {
    return size_by_bones(skeleton) > 0;
}

static float size_by_outline(Outline outline) {
    float height = outline.bounds.high.y - outline.bounds.low.y;
    return height > TINY
               ? height / (outline.is_whole_body ? ordinary_height_metres : ORDINARY_HEAD_METRES)
               : 1;
}

/* Where the ground between the feet would be, in the model's units. */
static Vector ground_of(const Skeleton *skeleton, Outline outline, float size) {
    Box bounds = outline.bounds;
    int feet[] = {JOINT_LEFT_LEG + LEG_FOOT, JOINT_RIGHT_LEG + LEG_FOOT};
    if (skeleton_has(skeleton, feet[0]) && skeleton_has(skeleton, feet[1])) {
        Vector ankles =
            midpoint(skeleton_position(skeleton, feet[0]), skeleton_position(skeleton, feet[1]));
        Vector ground =
            add_scaled(ankles, midpoint(ordinary_joint(feet[0]), ordinary_joint(feet[1])), -size);
        ground.y = fabsf(bounds.low.y - ground.y) < highest_heel * size ? bounds.low.y : ground.y;
        return ground;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (skeleton_has(skeleton, joint)) {
            return add_scaled(skeleton_position(skeleton, joint), ordinary_joint(joint), -size);
        }
    }
    Vector centre = box_is_empty(bounds) ? (Vector){0} : midpoint(bounds.low, bounds.high);
    return outline.is_whole_body
               ? VECTOR(centre.x, bounds.low.y, centre.z)
               : add_scaled(centre, Y_AXIS, -size * ordinary_joint(JOINT_LEFT_EYE).y);
}

static float guess_factor(float size, Report *report) {
    if (size >= smallest_body && size <= largest_body) {
        return 1;
    }
    float factor = powf(10, -clamp(roundf(log10f(size)), -most_decades, most_decades));
    if (size * factor < smallest_guess || size * factor > largest_guess) {
        report_add(
            report, NULL,
            "its unit is not the metre, and the guess of %g m makes it about %.2f m tall; if "
            "that is wrong, give \"scale\" in --overrides, such as 0.0254 for inches",
            (double)factor, (double)(size * factor * ordinary_height_metres));
    }
    return factor;
}

Fit sizing_fit(const Skeleton *skeleton, Outline outline, float factor, Report *report) {
    float size = sizing_has_measure(skeleton) ? size_by_bones(skeleton) : size_by_outline(outline);
    factor = factor == 0 ? guess_factor(size, report) : factor;
    Fit fit = {factor, scale(ground_of(skeleton, outline, size), -factor), size * factor};
    for (int axis = 0; axis < 3; axis++) {
        bool is_near = fabsf(fit.shift.raw[axis]) < origin_tolerance.raw[axis] * fit.size;
        fit.shift.raw[axis] = is_near ? 0 : fit.shift.raw[axis];
    }
    return fit;
}
