/* What the hands do in one sign, as a list of steps. Repetition, symmetry and speed are edits of
 * this list, which becomes gesture behaviours once the sign has been read. */
#pragma once

#include "bml/sigml/element.h"
#include "bml/sigml/output.h"

enum { MAX_SIGN_STEPS = 1000 };

/* A constellation starts this long after the strokes that lead to it, so that the arm's planner
 * takes those strokes into account. */
#define CONSTELLATION_LAG_SECONDS 0.01

/* Steps that start together are written in this order. */
typedef enum {
    STEP_HANDSHAPE,
    STEP_EXTFIDIR, /* the direction of the extended fingers */
    STEP_PALMOR,   /* the palm's orientation about that direction */
    STEP_LOCATION,
    STEP_CONSTELLATION,
    STEP_STROKE,
    STEP_OSCILLATION,
} StepKind;

enum { POSTURE_KIND_COUNT = STEP_STROKE }; /* the kinds of which a hand holds one at a time */

typedef enum {
    PROXIMITY_TOUCH,
    PROXIMITY_CLOSE,
    PROXIMITY_NORMAL,
    PROXIMITY_FAR,
    PROXIMITY_COUNT,
} Proximity;

/* A place on or before the body. Each pair is averaged, as in a Gesture. */
typedef struct {
    Site sites[2];
    SiteSide site_sides[2];
    Proximity proximity;
    Contact own[2]; /* the part of the hand that goes there; with none, the writer chooses */
} StepLocation;

/* A point of the step's hand goes to a point of the other hand or arm. */
typedef struct {
    Contact own[2], other[2];
    Proximity proximity;
    bool is_mutual; /* each hand may go halfway */
} StepConstellation;

/* A line or a circular arc, in the signer's axes. */
typedef struct {
    Vec3d direction;      /* unit: along a line, or a circle's axis */
    double metres;        /* a line's length, or a circle's radius */
    Vec3d bulge;          /* metres from a line's middle to its curve's */
    double sweep_degrees; /* clockwise; 0 for a line */
    Vec3d radial;         /* unit, from a circle's centre to its start */
    Vec3d major_axis;     /* unit for an ellipse, or else zero */
    double axis_ratio;    /* an ellipse's minor axis over its major */
    Vec3d zigzag;         /* its width in metres, or zero */
    bool keeps_length;    /* a target that is reached meanwhile does not shorten it */
} StepStroke;

/* A wrist motion or fingerplay. */
typedef struct {
    int wrist_mode; /* WRIST_ bits, or 0 for fingerplay */
    Digits fingers, exempted;
    double intensity, hertz;
    bool is_reversed;
} StepOscillation;

typedef struct {
    StepKind kind;
    Side hand;
    Interval time; /* of the move, whose result is then held until `relax` */
    double relax;  /* seconds; 0 until the hand is released */
    const XmlNode *source;
    union {
        const XmlNode *handshape; /* the <handconfig> that names the shape; `source` may alter it */
        Vec3d directions[2];      /* an extfidir or a palmor, and its second or zero */
        StepLocation location;
        StepConstellation constellation;
        StepStroke stroke;
        StepOscillation oscillation;
    };
} Step;

/* An ARRAY, so a zeroed one is empty and its owner frees `items`. */
typedef struct {
    Step *items;
    size_t count, capacity;
    bool is_overfull; /* steps past MAX_SIGN_STEPS were left out */
} StepList;

#define FOR_EACH_HAND(hand) for (Side hand = SIDE_RIGHT; (hand) >= SIDE_LEFT; (hand)--)

/* Declares `step`, a pointer to each from index `first` on. The loop must not add any. */
#define FOR_STEPS_FROM(step, steps, first)                                                         \
    for (Step * (step) = (first) < (steps)->count ? &(steps)->items[first] : NULL;                 \
         (step) && (step) < (steps)->items + (steps)->count; (step)++)

static inline Side opposite_hand(Side hand) {
    return hand == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
}

/* The hand's own side of a site. */
static inline SiteSide site_side_of_hand(Side hand) {
    return hand == SIDE_LEFT ? SITE_SIDE_L : SITE_SIDE_R;
}

void steps_add(StepList *steps, Step step);

/* Adds a straight stroke by `offset` metres, unless that is under 2 mm. */
void steps_add_offset(StepList *steps, Side hand, Vec3d offset, Interval time,
                      const XmlNode *source);

/* Maps the times of the steps from index `first` on, so that `from` becomes `to`. A step that
 * starts before `from` keeps its time. */
void steps_retime(StepList *steps, size_t first, Interval from, Interval to);

/* Likewise plays `from` at `speed` times its pace, oscillations included. Returns its new end. */
double steps_speed_up(StepList *steps, size_t first, Interval from, double speed);

/* Sets `relax` on every step that the hand still holds. */
void steps_release(StepList *steps, Side hand, double relax);

/* The same step for the other hand. `symmetry` is for motions; postures mirror left and right. */
Step step_mirrored(Step step, Symmetry symmetry);

/* The same path, from its end to its start. */
StepStroke step_stroke_reversed(StepStroke stroke);

/* Metres from the path's start to its end. */
Vec3d step_stroke_offset(const StepStroke *stroke);

/* A step to where a hand is if its sign names no location: in front of the chest. */
Step step_to_neutral_space(Side hand, Interval time, const XmlNode *source);

/* What a hand holds after some steps. */
typedef struct {
    int steps[POSTURE_KIND_COUNT]; /* indices, or NONE. A constellation may be the other hand's */
    Vec3d offsets[2];    /* metres of strokes from its location: before any constellation, since */
    size_t stroke_count; /* since its location */
} HeldPosture;

/* After the first `count` steps. */
HeldPosture steps_held_posture(const StepList *steps, Side hand, size_t count);

/* The step of that kind which the hand holds after them all, or NULL. Adding a step may move it. */
const Step *steps_held(const StepList *steps, Side hand, StepKind kind);
