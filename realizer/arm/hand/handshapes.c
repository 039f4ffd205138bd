#include "realizer/arm/hand/handshapes.h"

#include "base/math/curves.h"

#include <string.h>

/* ---- Thumb IK: posing the thumb so that its tip reaches a point ---- */

typedef enum {
    THUMB_RELAXED,
    THUMB_OUT,
    THUMB_OPPOSED,
    THUMB_BESIDE,   /* along the side of the finger's first bone */
    THUMB_OVER,     /* on the back of the curled finger */
    THUMB_ACROSS,   /* on the palm, below the finger */
    THUMB_TOUCHING, /* tip to tip */
    THUMB_FACING,   /* opposite the fingertip, with a gap */
    THUMB_PLACE_COUNT,
} ThumbPlace;

typedef struct {
    ThumbPlace place;
    int finger;
} ThumbAim;

enum { BISECTIONS = 10, MAX_CLOSING_STEPS = 30, PAD_ROUNDS = 4 };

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
    [THUMB_FACING] =   { 2, 1,     {{3.4F, -5, 0.4F}}},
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
    Rotation rolled = rotation_about(X_AXIS, roll_share * opposition);
    Rotation turn =
        compose(rotation_between(unit(rotate(rolled, chord_of(limb, curl))), unit(offset)), rolled);
    *pose = curled_by(curl);
    pose->base = rotation_to_vector(in_parent_axes(inverse(limb->digits[THUMB].frame), turn));
}

/* Sets the thumb of `pose` from its fingers. If a fingertip that must be touched is out of reach
 * and is in `movable` (a bit for each digit), all those fingers bend until it is in reach. */
static void thumb_solve(const Limb *limb, ThumbAim aim, unsigned movable, FingerPose *pose) {
    float length = magnitude(chord_of(limb, 0));
    Vector offset = tip_offset(limb, aim, pose);
    for (int step = 0; aim.place == THUMB_TOUCHING && magnitude(offset) > length &&
                       (movable & 1U << aim.finger) && step < MAX_CLOSING_STEPS;
         step++) {
        close_fingers(movable, pose);
        offset = tip_offset(limb, aim, pose);
    }
    float least = aim.place == THUMB_BESIDE ? straightness_beside * length : 0;
    aim_thumb(limb, offset, maximum(magnitude(offset), least), &pose->digits[THUMB]);
}

/* Turns the whole thumb about its base, by a rotation vector in the hand's frame. */
static void thumb_turn(const Limb *limb, Vector turn, DigitPose *pose) {
    if (is_nonzero(turn)) {
        Rotation in_frame =
            in_parent_axes(inverse(limb->digits[THUMB].frame), rotation_from_vector(turn));
        pose->base = rotation_to_vector(compose(in_frame, rotation_from_vector(pose->base)));
    }
}

/* Applies `thumbTarget` and the keys that go with it. The pad is behind the tip and to one side, so
 * aiming it takes a few iterations. */
static void thumb_touch(const Limb *limb, const HandshapeSpec *fingers, FingerPose *pose) {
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

/* ---- The handshapes ---- */

/* Degrees at the base, middle and tip joints. */
typedef struct {
    signed char joints[FINGER_JOINT_COUNT];
} Curl;

typedef struct {
    unsigned selected; /* a bit for each digit */
    Curl curl, others;
    signed char splays[FINGER_COUNT]; /* degrees towards the thumb, when straight */
    ThumbAim thumb;
} ShapeSpec;

// clang-format off
#define STRAIGHT {{0, 0, 0}}
#define CURLED {{85, 100, 62}}
#define PINCHING {{42, 56, 30}}
#define CUPPING {{22, 38, 24}}
#define LOOSE {{8, 12, 6}}

#define INDEX (1U << INDEX_FINGER)
#define TWO_FINGERS (INDEX | 1U << MIDDLE_FINGER)
#define ALL_FOUR (TWO_FINGERS | 1U << RING_FINGER | 1U << LITTLE_FINGER)

#define TOGETHER {0, -2, 0, 1, 2}
#define SPREAD {0, 14, 1, -12, -26}
#define FANNED {0, 0, 0, -7, -16}

static const ShapeSpec patterns[HANDSHAPE_COUNT] = {
    [HANDSHAPE_FIST] =             {0,           CURLED,   CURLED, TOGETHER,     {THUMB_BESIDE, INDEX_FINGER}},
    [HANDSHAPE_FINGER_2] =         {INDEX,       STRAIGHT, CURLED, {0},          {THUMB_OVER, MIDDLE_FINGER}},
    [HANDSHAPE_FINGER_23] =        {TWO_FINGERS, STRAIGHT, CURLED, TOGETHER,     {THUMB_OVER, RING_FINGER}},
    [HANDSHAPE_FINGER_23_SPREAD] = {TWO_FINGERS, STRAIGHT, CURLED, {0, 14, -12}, {THUMB_OVER, RING_FINGER}},
    [HANDSHAPE_FINGER_2345] =      {ALL_FOUR,    STRAIGHT, CURLED, SPREAD,       {THUMB_BESIDE, INDEX_FINGER}},
    [HANDSHAPE_FLAT] =             {ALL_FOUR,    STRAIGHT, CURLED, TOGETHER,     {THUMB_BESIDE, INDEX_FINGER}},
    [HANDSHAPE_PINCH_12] =         {INDEX,       PINCHING, CURLED, {0},          {THUMB_TOUCHING, INDEX_FINGER}},
    [HANDSHAPE_PINCH_12_OPEN] =    {INDEX,       PINCHING, LOOSE,  FANNED,       {THUMB_TOUCHING, INDEX_FINGER}},
    [HANDSHAPE_PINCH_ALL] =        {ALL_FOUR,    PINCHING, CURLED, TOGETHER,     {THUMB_TOUCHING, MIDDLE_FINGER}},
    [HANDSHAPE_CEE_12] =           {INDEX,       CUPPING,  CURLED, {0},          {THUMB_FACING, INDEX_FINGER}},
    [HANDSHAPE_CEE_12_OPEN] =      {INDEX,       CUPPING,  LOOSE,  FANNED,       {THUMB_FACING, INDEX_FINGER}},
    [HANDSHAPE_CEE_ALL] =          {ALL_FOUR,    CUPPING,  CURLED, TOGETHER,     {THUMB_FACING, MIDDLE_FINGER}},
};

static const struct {
    Curl curl;
    ThumbPlace in_pinch; /* where the thumb goes when a pinch's fingers are bent so */
} named_bends[BEND_COUNT] = {
    [BEND_STRAIGHT] =      {STRAIGHT,       THUMB_BESIDE},
    [BEND_HALF_BENT] =     {{{45, 0, 0}},   THUMB_TOUCHING},
    [BEND_BENT] =          {{{85, 0, 0}},   THUMB_TOUCHING},
    [BEND_ROUND] =         {{{45, 54, 45}}, THUMB_TOUCHING},
    [BEND_HOOKED] =        {{{0, 100, 75}}, THUMB_OVER},
    [BEND_DOUBLE_BENT] =   {{{85, 100, 0}}, THUMB_OVER},
    [BEND_DOUBLE_HOOKED] = {CURLED,         THUMB_OVER},
};

static const Curl relaxed_curls[FINGER_COUNT] = {
    [INDEX_FINGER] = {{14, 24, 12}}, {{20, 32, 15}}, {{25, 38, 18}}, {{29, 42, 21}},
};
// clang-format on

static const float full_base_flexion = 90; /* degrees; splay has faded to nothing by then */
static const float full_splay = 20;        /* degrees */
static const Curl full_curl = {{90, 105, 80}}, full_thumb_curl = {{40, 55, 70}};

/* What a `tco` of 1 leaves of the selected fingers' bend. */
static const float open_share = 0.25F;

static DigitPose finger_pose(Curl curl, float splay_degrees) {
    float splay = splay_degrees * (1 - (float)curl.joints[0] / full_base_flexion);
    return (DigitPose){
        .base = VECTOR(0, DEGREES(-splay), DEGREES((float)-curl.joints[0])),
        .middle = DEGREES((float)curl.joints[1]),
        .tip = DEGREES((float)curl.joints[2]),
    };
}

static bool is_selected(const ShapeSpec *spec, int finger) {
    return spec->selected & (1U << finger);
}

static bool is_curled(Curl curl) {
    const int least_degrees = 170;
    return curl.joints[0] + curl.joints[1] > least_degrees;
}

static bool is_pinch_or_cee(Handshape shape) {
    return shape >= HANDSHAPE_PINCH_12;
}

/* ---- Modifiers of a handshape, in the order that they apply ---- */

/* The thumb meets the first of the fingers, or covers the first of the others. On a fist, the
 * listed fingers are those that stay curled. */
static void apply_special_fingers(ShapeSpec *spec, Handshape shape, unsigned listed) {
    const ShapeSpec usual = *spec;
    spec->selected = shape == HANDSHAPE_FIST ? ALL_FOUR & ~listed : listed;
    spec->curl = shape == HANDSHAPE_FIST ? (Curl)STRAIGHT : spec->curl;
    if (shape == HANDSHAPE_FINGER_23_SPREAD && spec->selected != usual.selected) {
        memcpy(spec->splays, patterns[HANDSHAPE_FINGER_2345].splays, sizeof spec->splays);
    }
    unsigned met = is_pinch_or_cee(shape) ? spec->selected : ALL_FOUR & ~spec->selected;
    if (usual.thumb.place != THUMB_BESIDE) {
        spec->thumb = met ? (ThumbAim){usual.thumb.place, __builtin_ctz(met)}
                          : (ThumbAim){THUMB_BESIDE, INDEX_FINGER};
    }
}

static void apply_main_bend(ShapeSpec *spec, BendName bend) {
    ThumbPlace place = named_bends[bend].in_pinch;
    spec->curl = named_bends[bend].curl;
    if (spec->thumb.place == THUMB_TOUCHING && place != THUMB_TOUCHING) {
        spec->curl = place == THUMB_OVER ? (Curl)CURLED : spec->curl;
        spec->thumb = (ThumbAim){place, place == THUMB_OVER ? spec->thumb.finger : INDEX_FINGER};
    } else if (spec->thumb.place == THUMB_FACING && place != THUMB_TOUCHING) {
        spec->thumb.place = THUMB_OPPOSED; /* no fingertip is in front to face */
    }
}

static ThumbAim aim_of_thumbshape(const ShapeSpec *spec, Thumbshape thumbshape) {
    static const ThumbAim aims[THUMBSHAPE_COUNT] = {
        [THUMBSHAPE_DEFAULT] = {THUMB_BESIDE, INDEX_FINGER},
        [THUMBSHAPE_OUT] = {THUMB_OUT, INDEX_FINGER},
        [THUMBSHAPE_OPPOSED] = {THUMB_OPPOSED, INDEX_FINGER},
        [THUMBSHAPE_ACROSS] = {THUMB_ACROSS, LITTLE_FINGER},
        [THUMBSHAPE_TOUCH] = {THUMB_TOUCHING, INDEX_FINGER},
    };
    /* Curled fingers are in the way of the palm, so the thumb crosses over them. */
    Curl ring = is_selected(spec, RING_FINGER) ? spec->curl : spec->others;
    if (thumbshape == THUMBSHAPE_ACROSS && is_curled(ring)) {
        return (ThumbAim){THUMB_OVER,
                          is_selected(spec, MIDDLE_FINGER) ? RING_FINGER : MIDDLE_FINGER};
    }
    return aims[thumbshape];
}

static ShapeSpec spec_of(HandForm form, FingerSet special) {
    ShapeSpec spec = patterns[form.shape];
    if (special.bits & ALL_FOUR) {
        apply_special_fingers(&spec, form.shape, special.bits & ALL_FOUR);
    }
    if (form.main_bend) {
        apply_main_bend(&spec, form.main_bend);
    }
    if (form.thumb) {
        spec.thumb = aim_of_thumbshape(&spec, form.thumb);
    }
    return spec;
}

/* ---- From a ShapeSpec to a pose ---- */

typedef struct {
    const Limb *limb;
    const HandshapeSpec *fingers;
    float bend_range;
} Request;

static Curl curl_of_bend(Request request, int finger) {
    const Bend *bend = &request.fingers->bends[finger];
    const Curl *full = finger == THUMB ? &full_thumb_curl : &full_curl;
    if (bend->form == BEND_BY_NAME && finger != THUMB) {
        return named_bends[bend->name].curl;
    }
    Curl curl;
    for (int joint = 0; joint < FINGER_JOINT_COUNT; joint++) {
        float share = bend->joints[joint] / (bend->form == BEND_BY_DIGITS ? request.bend_range : 1);
        if (bend->form == BEND_BY_NAME) {
            share =
                (float)named_bends[bend->name].curl.joints[joint] / (float)full_curl.joints[joint];
        }
        curl.joints[joint] = (signed char)lrintf(minimum(share, 1) * (float)full->joints[joint]);
    }
    return curl;
}

/* Degrees towards the thumb. The little finger is carried along by the ring finger. */
static float added_splay(const HandshapeSpec *fingers, int finger) {
    float amount = fingers->splays[finger].value;
    if (!fingers->splays[finger].given && finger != MIDDLE_FINGER) {
        amount = fingers->main_splay.value;
    }
    float carried_along = finger == LITTLE_FINGER ? added_splay(fingers, RING_FINGER) : 0;
    return carried_along + full_splay * (finger <= MIDDLE_FINGER ? amount : -amount);
}

/* The fingers that may bend further to meet the thumb, which excludes any with an explicit bend. */
static unsigned movable_fingers(Request request, const ShapeSpec *spec) {
    unsigned movable = spec->selected | 1U << spec->thumb.finger;
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        movable &= request.fingers->bends[finger].form ? ~(1U << finger) : ~0U;
    }
    return movable;
}

static FingerPose pose_of_spec(Request request, const ShapeSpec *spec) {
    const float most_splay = 50; /* degrees */
    FingerPose pose = {0};
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        Curl curl = is_selected(spec, finger) ? spec->curl : spec->others;
        float splay = (float)spec->splays[finger] + added_splay(request.fingers, finger);
        pose.digits[finger] =
            finger_pose(request.fingers->bends[finger].form ? curl_of_bend(request, finger) : curl,
                        clamp(splay, -most_splay, most_splay));
    }
    thumb_solve(request.limb, spec->thumb, movable_fingers(request, spec), &pose);
    return pose;
}

static FingerPose pose_between(FingerPose from, const FingerPose *to, float share) {
    for (int component = 0; component < FINGER_COMPONENTS; component++) {
        from.components[component] =
            mix(from.components[component], to->components[component], share);
    }
    return from;
}

/* The shape with the gap between the thumb and the fingers fully open, or fully closed. */
static ShapeSpec at_full_opening(ShapeSpec spec, Handshape shape, bool opens) {
    spec.selected = spec.selected ? spec.selected : ALL_FOUR;
    for (int joint = 0; opens && joint < FINGER_JOINT_COUNT; joint++) {
        spec.curl.joints[joint] = (signed char)lrintf(open_share * (float)spec.curl.joints[joint]);
    }
    if (opens) {
        spec.thumb.place = is_pinch_or_cee(shape) ? THUMB_OPPOSED : THUMB_OUT;
    } else if (!is_curled(spec.curl) && spec.thumb.place != THUMB_TOUCHING) {
        spec.thumb =
            (ThumbAim){THUMB_TOUCHING,
                       is_pinch_or_cee(shape) ? spec.thumb.finger : __builtin_ctz(spec.selected)};
    }
    return spec;
}

static FingerPose pose_of_form(Request request, HandForm form, const ShapeSpec *spec) {
    FingerPose pose = pose_of_spec(request, spec);
    if (form.thumb_opening == 0) {
        return pose;
    }
    ShapeSpec extreme = at_full_opening(*spec, form.shape, form.thumb_opening > 0);
    FingerPose other = pose_of_spec(request, &extreme);
    return pose_between(pose, &other, fabsf(form.thumb_opening));
}

static bool is_pinching(HandForm form, const ShapeSpec *spec) {
    return spec->thumb.place == THUMB_TOUCHING && form.thumb_opening <= 0;
}

/* Averages the first form with the second. Between two pinches the thumb would miss, so it is
 * solved again. */
static FingerPose pose_of_forms(Request request) {
    HandForm first = request.fingers->forms[0];
    HandForm second = request.fingers->forms[1];
    ShapeSpec spec = spec_of(first, request.fingers->special_fingers);
    FingerPose pose = pose_of_form(request, first, &spec);
    if (!second.shape && !second.thumb && !second.main_bend && second.thumb_opening == 0) {
        return pose;
    }
    second.shape = second.shape ? second.shape : first.shape;
    ShapeSpec other = spec_of(second, second.shape == first.shape ? request.fingers->special_fingers
                                                                  : (FingerSet){0});
    FingerPose other_pose = pose_of_form(request, second, &other);
    pose = pose_between(pose, &other_pose, 0.5F);
    if (is_pinching(first, &spec) && is_pinching(second, &other)) {
        thumb_solve(request.limb, spec.thumb, movable_fingers(request, &spec), &pose);
    }
    return pose;
}

FingerPose handshape_pose(const Limb *limb, const HandshapeSpec *fingers, float bend_range) {
    Request request = {limb, fingers, bend_range};
    FingerPose pose = pose_of_forms(request);
    DigitPose *thumb = &pose.digits[THUMB];
    if (fingers->bends[THUMB].form) {
        DigitPose bent = finger_pose(curl_of_bend(request, THUMB), 0);
        thumb_solve(limb, (ThumbAim){THUMB_OUT, INDEX_FINGER}, 0, &pose);
        *thumb = (DigitPose){thumb->base, bent.middle, bent.tip};
        thumb_turn(limb, rotate(limb->digits[THUMB].frame, scale(bent.base, 2)), thumb);
    }
    thumb_turn(limb, scale(Y_AXIS, DEGREES(-full_splay * fingers->splays[THUMB].value)), thumb);
    if (fingers->thumb_target.part) {
        thumb_touch(limb, fingers, &pose);
    }
    return pose;
}

FingerPose handshape_relaxed(const Limb *limb) {
    FingerPose pose = {0};
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        pose.digits[finger] =
            finger_pose(relaxed_curls[finger], (float)(MIDDLE_FINGER - finger) * 2);
    }
    thumb_solve(limb, (ThumbAim){THUMB_RELAXED, INDEX_FINGER}, 0, &pose);
    return pose;
}
