#include "realizer/arm/hand/handshapes.h"

#include "realizer/arm/hand/thumb.h"
#include "realizer/motion/curves.h"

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

static void apply_main_bend(Pattern *pattern, BendName bend) {
    ThumbPlace place = named_bends[bend].in_pinch;
    bool is_pinch = pattern->thumb.place == THUMB_TOUCHING;
    pattern->curl = named_bends[bend].curl;
    if (is_pinch && place != THUMB_TOUCHING) {
        pattern->curl = place == THUMB_OVER ? (Curl)CURLED : pattern->curl;
        pattern->thumb = (ThumbAim){place, INDEX_FINGER};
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

static FingerPose pose_of_form(const Limb *limb, HandForm form) {
    Pattern pattern = patterns[form.shape];
    if (form.main_bend) {
        apply_main_bend(&pattern, form.main_bend);
    }
    if (form.thumb) {
        pattern.thumb = aim_of_thumbshape(&pattern, form.thumb);
    }
    FingerPose pose = {0};
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        Curl curl = is_selected(&pattern, finger) ? pattern.curl : pattern.others;
        pose.digits[finger] = finger_pose(curl, pattern.splays[finger]);
    }
    thumb_solve(limb, pattern.thumb, pattern.selected, &pose);
    return pose;
}

FingerPose handshape_pose(const Limb *limb, const Fingers *fingers) {
    FingerPose pose = pose_of_form(limb, fingers->forms[0]);
    HandForm second = fingers->forms[1];
    if (second.shape || second.thumb || second.main_bend) {
        second.shape = second.shape ? second.shape : fingers->forms[0].shape;
        FingerPose other = pose_of_form(limb, second);
        for (int lane = 0; lane < FINGER_LANES; lane++) {
            pose.lanes[lane] = mix(pose.lanes[lane], other.lanes[lane], 0.5F);
        }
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
