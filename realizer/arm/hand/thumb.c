#include "realizer/arm/hand/thumb.h"

#include "base/math/curves.h"

enum { BISECTIONS = 10, MOST_CLOSING_STEPS = 30, PAD_ROUNDS = 4 };

static const float most_middle_flexion = DEGREES(55), most_tip_flexion = DEGREES(70);
static const float closing_step = DEGREES(2), full_thumb_splay = DEGREES(45);

/* The least share of its length that a thumb beside a finger spans. Beside a curled one, it would
 * otherwise bow out to meet a point that is too near. */
static const float straightness_beside = 0.97F;

/* As the thumb swings round to face the fingers, it rolls by this share of the swing. */
static const float roll_share = 0.55F;

/* Where the tip goes: to a point beside a bone of a finger, or in a direction from the thumb's
 * base. */
typedef struct {
    int bone;      /* -1 for a direction */
    float along;   /* a share of the bone; for a direction, of the thumb's length */
    Vector offset; /* finger radii in the bone's frame; for a direction, the hand's frame */
} TipTarget;

// clang-format off
static const TipTarget tip_targets[THUMB_PLACE_COUNT] = {
    [THUMB_RELAXED] =  {-1, 0.98F, {{0.89F, -0.39F, 0.22F}}},
    [THUMB_OUT] =      {-1, 1,     {{0.47F, -0.08F, 0.88F}}},
    [THUMB_OPPOSED] =  {-1, 1,     {{0.45F, -0.88F, 0.15F}}},
    [THUMB_BESIDE] =   { 0, 0.8F,  {{0, -0.5F, 2.1F}}},
    [THUMB_OVER] =     { 1, 0.55F, {{0, 1.7F, -0.4F}}},
    [THUMB_ACROSS] =   { 0, 0,     {{-1, -2.6F, 1}}},
    [THUMB_TOUCHING] = { 2, 1,     {{-0.1F, -0.7F, 0}}},
    [THUMB_ORIENTATION] =   { 2, 1,     {{3.4F, -5, 0.4F}}},
};
// clang-format on

static DigitPose curled_by(float curl) {
    return (DigitPose){.middle = curl * most_middle_flexion, .tip = curl * most_tip_flexion};
}

/* From the thumb's base to its tip, before the base joint turns. */
static Vector chord_of(const Limb *limb, float curl) {
    return subtract(digit_place(limb, THUMB, curled_by(curl)).points[FINGER_JOINT_COUNT],
                    limb->digits[THUMB].base);
}

/* From the thumb's base to where its tip should be. */
static Vector tip_offset(const Limb *limb, ThumbAim aim, const FingerPose *pose) {
    const TipTarget *target = &tip_targets[aim.place];
    const Digit *thumb = &limb->digits[THUMB];
    if (target->bone < 0) {
        return scale(unit(target->offset), target->along * magnitude(chord_of(limb, 0)));
    }
    PosedDigit finger = digit_place(limb, aim.finger, pose->digits[aim.finger]);
    Vector point =
        glms_vec3_lerp(finger.points[target->bone], finger.points[target->bone + 1], target->along);
    Rotation frame = aim.place == THUMB_ACROSS ? IDENTITY_ROTATION : finger.frames[target->bone];
    return subtract(add_scaled(point, rotate(frame, target->offset), limb->finger_radius),
                    thumb->base);
}

static void close_fingers(unsigned fingers, FingerPose *pose) {
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        if (fingers & (1U << finger)) {
            DigitPose *digit = &pose->digits[finger];
            digit->base.z = maximum(digit->base.z - closing_step, -GLM_PI_2f);
            digit->middle += closing_step;
            digit->tip += closing_step / 2;
        }
    }
}

static float curl_to_span(const Limb *limb, float distance) {
    float low = 0;
    float high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        float middle = (low + high) / 2;
        *(magnitude(chord_of(limb, middle)) > distance ? &low : &high) = middle;
    }
    return low;
}

/* Curls the thumb until it is `span` long, and points it along `offset`. */
static void aim_thumb(const Limb *limb, Vector offset, float span, DigitPose *pose) {
    float curl = curl_to_span(limb, span);
    float opposition = atan2f(maximum(-offset.y, 0), offset.z);
    Rotation rolled = about(X_AXIS, roll_share * opposition);
    Rotation turn =
        compose(swing(unit(rotate(rolled, chord_of(limb, curl))), unit(offset)), rolled);
    *pose = curled_by(curl);
    pose->base = rotation_to_vector(in_outer_axes(inverse(limb->digits[THUMB].frame), turn));
}

void thumb_solve(const Limb *limb, ThumbAim aim, unsigned movable, FingerPose *pose) {
    float length = magnitude(chord_of(limb, 0));
    Vector offset = tip_offset(limb, aim, pose);
    for (int step = 0; aim.place == THUMB_TOUCHING && magnitude(offset) > length &&
                       (movable & 1U << aim.finger) && step < MOST_CLOSING_STEPS;
         step++) {
        close_fingers(movable, pose);
        offset = tip_offset(limb, aim, pose);
    }
    float least = aim.place == THUMB_BESIDE ? straightness_beside * length : 0;
    aim_thumb(limb, offset, maximum(magnitude(offset), least), &pose->digits[THUMB]);
}

void thumb_turn(const Limb *limb, Vector turn, DigitPose *pose) {
    if (is_nonzero(turn)) {
        Rotation in_frame =
            in_outer_axes(inverse(limb->digits[THUMB].frame), rotation_from_vector(turn));
        pose->base = rotation_to_vector(compose(in_frame, rotation_from_vector(pose->base)));
    }
}

/* The pad is behind the tip and to one side, so aiming it takes a few iterations. */
void thumb_touch(const Limb *limb, const Fingers *fingers, FingerPose *pose) {
    const Digit *thumb = &limb->digits[THUMB];
    Contact source = {THUMB + 1, fingers->thumb_source ? fingers->thumb_source : PART_TIP,
                      ASPECT_PALMAR};
    Vector goal = fingers_skin(limb, pose, fingers->thumb_target).point;
    goal = add_scaled(goal, Y_AXIS, -fingers->thumb_distance.value * magnitude(chord_of(limb, 0)));
    Vector offset = subtract(goal, thumb->base);
    for (int round = 0; round < PAD_ROUNDS; round++) {
        aim_thumb(limb, offset, magnitude(offset), &pose->digits[THUMB]);
        thumb_turn(limb, scale(unit(offset), -full_thumb_splay * fingers->thumb_splay.value),
                   &pose->digits[THUMB]);
        Vector tip = digit_place(limb, THUMB, pose->digits[THUMB]).points[FINGER_JOINT_COUNT];
        offset =
            subtract(add(goal, subtract(tip, fingers_skin(limb, pose, source).point)), thumb->base);
    }
}
