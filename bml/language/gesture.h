/* A gesture behaviour. One may pack several parts, which share its timing and its hand.
 * Arrays of two hold an attribute and its `second...`, which are averaged. */
#pragma once

#include "bml/language/values.h"

typedef enum {
    GESTURE_CONFIG = 1 << 0,
    GESTURE_LOCATION = 1 << 1,
    GESTURE_EXTFIDIR = 1 << 2,
    GESTURE_PALMOR = 1 << 3,
    GESTURE_HANDSHAPE = 1 << 4,
    GESTURE_CONSTELLATION = 1 << 5,
    GESTURE_DIRECTED = 1 << 6,
    GESTURE_CIRCULAR = 1 << 7,
    GESTURE_FINGERPLAY = 1 << 8,
    GESTURE_WRIST = 1 << 9,
    GESTURE_ELBOW = 1 << 10,
    GESTURE_SHOULDER = 1 << 11,
    GESTURE_BODY = 1 << 12,
} GesturePart;

/* Every part but the config and the body movement. */
enum { GESTURE_PLAYED_BY_ARM = (2 * GESTURE_BODY - 1) & ~(GESTURE_CONFIG | GESTURE_BODY) };

/* A gesture's `config`, which stays in force on the character. */
typedef struct {
    Side dominant;
    Optional bend_range; /* the digit that means a fully bent joint */
} Config;

/* Which axes are mirrored for the non-dominant hand. */
typedef struct {
    bool left_right, up_down, in_out;
} Symmetry;

/* `locationBodyArm`, its `side`, and a displacement from there. */
typedef struct {
    Site sites[2];
    SiteSide site_sides[2];
    Direction displace;
    float displace_metres;
} Location;

/* A named handshape, and what modifies the whole of it. */
typedef struct {
    Handshape shape;
    Thumbshape thumb;
    BendName main_bend;
    float thumb_opening; /* `tco` */
} HandForm;

/* All that a gesture says of the handshape. Arrays by finger begin with the thumb. */
typedef struct {
    HandForm forms[2];
    FingerSet special_fingers;
    Bend bends[FINGER_COUNT];
    Optional main_splay, splays[FINGER_COUNT];
    Contact thumb_target;
    Part thumb_source;
    Optional thumb_distance, thumb_splay;
} HandshapeSpec;

/* A `motion` of any kind. Each kind uses only some of the members. */
typedef struct {
    Motion kind;
    Direction directions[2];
    Direction curves[2];
    float curve_size;
    Direction zigzag;
    float zigzag_metres, zigzag_hertz;
    float start_degrees, end_degrees;
    Direction ellipse_axis;
    float ellipse_ratio;
    float hertz, intensity;
    FingerSet fingers, exempted_fingers;
    int wrist_mode; /* WRIST_ bits */

    /* Whether the same hand's next stroke in the script starts at this one's peak, so that the hand
     * does not stop between them. Indexed by the character's dominant Side. */
    bool chains_to_next[SIDE_RIGHT + 1];
} Movement;

/* How the parts of a named gesture depart from what its file says. Zeroed, they do not. */
typedef struct {
    float size_change;   /* the `amount`, less 1 */
    float height, width; /* arm lengths up, and away from the body's midline */
} Variation;

/* A named gesture is loose: the rest of the body joins in. A sign stays exact, even within one. */
typedef enum { MANNER_WRITTEN_OUT, MANNER_SIGNED, MANNER_LOOSE } Manner;

typedef struct {
    unsigned parts; /* GesturePart bits */
    Hand hand;
    Symmetry symmetry;

    /* A named gesture is written for the right hand, and this is the hand that was asked for. The
     * gesture is mirrored if that is the left, and `is_reversed` mirrors it once more. HAND_NONE in
     * any other gesture. */
    Hand main_hand;
    bool is_reversed;
    Manner manner;
    Variation variation;

    Config config;

    Optional elbow_raise, shoulder_raise, shoulder_hunch;
    BodyMovement body_movement;
    float body_amount;

    Optional distance; /* arm lengths for a location or constellation, metres for a motion */
    Location location;
    Position pointed_at; /* in place of the location and the orientation */
    int pointed_target;  /* the number of the target that is there, or 0 */
    bool constellation;
    Direction distance_direction;
    Contact sources[2], destinations[2];
    bool keep_updating_contact;

    Direction extfidirs[2], palmors[2];
    HandshapeSpec fingers;
    Movement movement;
} Gesture;

/* Whether `hand` includes `side`, on a character whose dominant hand is `dominant`. */
static inline bool hand_includes(Hand hand, Side dominant, Side side) {
    const bool includes[HAND_COUNT] = {
        [HAND_LEFT] = side == SIDE_LEFT,
        [HAND_RIGHT] = side == SIDE_RIGHT,
        [HAND_BOTH] = true,
        [HAND_DOMINANT] = side == dominant,
        [HAND_NON_DOMINANT] = side != dominant,
    };
    return includes[hand];
}

static inline bool gesture_is_mirrored(const Gesture *gesture, Side dominant) {
    return gesture->main_hand &&
           hand_includes(gesture->main_hand, dominant, SIDE_RIGHT) == gesture->is_reversed;
}
