#include "realizer/arm/hand/handshapes.h"

#include "base/math/curves.h"
#include "realizer/arm/hand/thumb.h"

#include <string.h>

/* Degrees at the base, middle and tip joints. */
typedef struct {
    signed char joints[FINGER_JOINT_COUNT];
} Curl;

typedef struct {
    unsigned selected; /* a bit for each digit */
    Curl curl, others;
    signed char splays[FINGER_COUNT]; /* degrees towards the thumb, when straight */
    ThumbAim thumb;
} Pattern;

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

static const Pattern patterns[HANDSHAPE_COUNT] = {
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
    [INDEX_FINGER] = {{14, 20, 10}}, {{20, 27, 13}}, {{25, 32, 15}}, {{29, 35, 17}},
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

static bool is_selected(const Pattern *pattern, int finger) {
    return pattern->selected & (1U << finger);
}

static bool is_curled(Curl curl) {
    const int least_degrees = 170;
    return curl.joints[0] + curl.joints[1] > least_degrees;
}

static bool is_combination(Handshape shape) {
    return shape >= HANDSHAPE_PINCH_12;
}

/* ---- Changes to a pattern, in the order that they apply ---- */

/* The thumb meets the first of the fingers, or covers the first of the others. On a fist, the
 * listed fingers are those that stay curled. */
static void apply_special_fingers(Pattern *pattern, Handshape shape, unsigned listed) {
    const Pattern usual = *pattern;
    pattern->selected = shape == HANDSHAPE_FIST ? ALL_FOUR & ~listed : listed;
    pattern->curl = shape == HANDSHAPE_FIST ? (Curl)STRAIGHT : pattern->curl;
    if (shape == HANDSHAPE_FINGER_23_SPREAD && pattern->selected != usual.selected) {
        memcpy(pattern->splays, patterns[HANDSHAPE_FINGER_2345].splays, sizeof pattern->splays);
    }
    unsigned met = is_combination(shape) ? pattern->selected : ALL_FOUR & ~pattern->selected;
    if (usual.thumb.place != THUMB_BESIDE) {
        pattern->thumb = met ? (ThumbAim){usual.thumb.place, __builtin_ctz(met)}
                             : (ThumbAim){THUMB_BESIDE, INDEX_FINGER};
    }
}

static void apply_main_bend(Pattern *pattern, BendName bend) {
    ThumbPlace place = named_bends[bend].in_pinch;
    pattern->curl = named_bends[bend].curl;
    if (pattern->thumb.place == THUMB_TOUCHING && place != THUMB_TOUCHING) {
        pattern->curl = place == THUMB_OVER ? (Curl)CURLED : pattern->curl;
        pattern->thumb =
            (ThumbAim){place, place == THUMB_OVER ? pattern->thumb.finger : INDEX_FINGER};
    } else if (pattern->thumb.place == THUMB_FACING && place != THUMB_TOUCHING) {
        pattern->thumb.place =
            THUMB_OPPOSED; /* there is no fingertip out in front for it to face */
    }
}

static ThumbAim aim_of_thumbshape(const Pattern *pattern, Thumbshape thumbshape) {
    static const ThumbAim aims[THUMBSHAPE_COUNT] = {
        [THUMBSHAPE_DEFAULT] = {THUMB_BESIDE, INDEX_FINGER},
        [THUMBSHAPE_OUT] = {THUMB_OUT, INDEX_FINGER},
        [THUMBSHAPE_OPPOSED] = {THUMB_OPPOSED, INDEX_FINGER},
        [THUMBSHAPE_ACROSS] = {THUMB_ACROSS, LITTLE_FINGER},
        [THUMBSHAPE_TOUCH] = {THUMB_TOUCHING, INDEX_FINGER},
    };
    /* Curled fingers are in the way of the palm, so the thumb crosses over them. */
    Curl ring = is_selected(pattern, RING_FINGER) ? pattern->curl : pattern->others;
    if (thumbshape == THUMBSHAPE_ACROSS && is_curled(ring)) {
        return (ThumbAim){THUMB_OVER,
                          is_selected(pattern, MIDDLE_FINGER) ? RING_FINGER : MIDDLE_FINGER};
    }
    return aims[thumbshape];
}

static Pattern pattern_of(HandForm form, FingerSet special) {
    Pattern pattern = patterns[form.shape];
    if (special.bits & ALL_FOUR) {
        apply_special_fingers(&pattern, form.shape, special.bits & ALL_FOUR);
    }
    if (form.main_bend) {
        apply_main_bend(&pattern, form.main_bend);
    }
    if (form.thumb) {
        pattern.thumb = aim_of_thumbshape(&pattern, form.thumb);
    }
    return pattern;
}

/* ---- From patterns to a pose ---- */

typedef struct {
    const Limb *limb;
    const Fingers *fingers;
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
static float added_splay(const Fingers *fingers, int finger) {
    float amount = fingers->splays[finger].value;
    if (!fingers->splays[finger].given && finger != MIDDLE_FINGER) {
        amount = fingers->main_splay.value;
    }
    float carried_along = finger == LITTLE_FINGER ? added_splay(fingers, RING_FINGER) : 0;
    return carried_along + full_splay * (finger <= MIDDLE_FINGER ? amount : -amount);
}

/* The fingers that may bend further to meet the thumb: not those whose bend was spelt out. */
static unsigned pliant_fingers(Request request, const Pattern *pattern) {
    unsigned pliant = pattern->selected | 1U << pattern->thumb.finger;
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        pliant &= request.fingers->bends[finger].form ? ~(1U << finger) : ~0U;
    }
    return pliant;
}

static FingerPose pose_of_pattern(Request request, const Pattern *pattern) {
    const float most_splay = 50; /* degrees */
    FingerPose pose = {0};
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        Curl curl = is_selected(pattern, finger) ? pattern->curl : pattern->others;
        float splay = (float)pattern->splays[finger] + added_splay(request.fingers, finger);
        pose.digits[finger] =
            finger_pose(request.fingers->bends[finger].form ? curl_of_bend(request, finger) : curl,
                        clamp(splay, -most_splay, most_splay));
    }
    thumb_solve(request.limb, pattern->thumb, pliant_fingers(request, pattern), &pose);
    return pose;
}

static FingerPose pose_between(FingerPose from, const FingerPose *to, float share) {
    for (int component = 0; component < FINGER_COMPONENTS; component++) {
        from.components[component] =
            mix(from.components[component], to->components[component], share);
    }
    return from;
}

/* The pattern with its gap as wide as it goes, or shut. */
static Pattern at_full_opening(Pattern pattern, Handshape shape, bool opens) {
    pattern.selected = pattern.selected ? pattern.selected : ALL_FOUR;
    for (int joint = 0; opens && joint < FINGER_JOINT_COUNT; joint++) {
        pattern.curl.joints[joint] =
            (signed char)lrintf(open_share * (float)pattern.curl.joints[joint]);
    }
    if (opens) {
        pattern.thumb.place = is_combination(shape) ? THUMB_OPPOSED : THUMB_OUT;
    } else if (!is_curled(pattern.curl) && pattern.thumb.place != THUMB_TOUCHING) {
        pattern.thumb =
            (ThumbAim){THUMB_TOUCHING, is_combination(shape) ? pattern.thumb.finger
                                                             : __builtin_ctz(pattern.selected)};
    }
    return pattern;
}

static FingerPose pose_of_form(Request request, HandForm form, const Pattern *pattern) {
    FingerPose pose = pose_of_pattern(request, pattern);
    if (form.thumb_opening == 0) {
        return pose;
    }
    Pattern extreme = at_full_opening(*pattern, form.shape, form.thumb_opening > 0);
    FingerPose other = pose_of_pattern(request, &extreme);
    return pose_between(pose, &other, fabsf(form.thumb_opening));
}

static bool is_pinching(HandForm form, const Pattern *pattern) {
    return pattern->thumb.place == THUMB_TOUCHING && form.thumb_opening <= 0;
}

/* Halfway between two pinches, the thumb would miss. */
static FingerPose pose_of_forms(Request request) {
    HandForm first = request.fingers->forms[0];
    HandForm second = request.fingers->forms[1];
    Pattern pattern = pattern_of(first, request.fingers->special_fingers);
    FingerPose pose = pose_of_form(request, first, &pattern);
    if (!second.shape && !second.thumb && !second.main_bend && second.thumb_opening == 0) {
        return pose;
    }
    second.shape = second.shape ? second.shape : first.shape;
    Pattern other = pattern_of(
        second, second.shape == first.shape ? request.fingers->special_fingers : (FingerSet){0});
    FingerPose other_pose = pose_of_form(request, second, &other);
    pose = pose_between(pose, &other_pose, 0.5F);
    if (is_pinching(first, &pattern) && is_pinching(second, &other)) {
        thumb_solve(request.limb, pattern.thumb, pliant_fingers(request, &pattern), &pose);
    }
    return pose;
}

FingerPose handshape_pose(const Limb *limb, const Fingers *fingers, float bend_range) {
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
