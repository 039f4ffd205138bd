/* What the hands do in one sign, as a list of steps. Repetition, symmetry and speed are edits of
 * this list; it becomes gesture behaviours once the sign is whole. Times are seconds. */
#pragma once

#include "bml/sigml/score/bearing.h"
#include "bml/xml/document.h"

enum { MAX_SIGN_STEPS = 1000 };

/* A meeting starts this long after the strokes that lead to it, so that it allows for them. */
#define MEETING_LAG_SECONDS 0.01

typedef struct {
    double start, end;
} Stretch;

/* In the order in which those that start together are written. */
typedef enum {
    STEP_SHAPE,
    STEP_POINTING,
    STEP_ROLL,
    STEP_PLACE,
    STEP_MEETING,
    STEP_STROKE,
    STEP_WIGGLE,
} StepKind;

enum { POSTURE_KIND_COUNT = STEP_STROKE }; /* the kinds of which a hand has one at a time */

typedef enum { GAP_TOUCH, GAP_CLOSE, GAP_USUAL, GAP_FAR, GAP_COUNT } Gap;

/* Pairs are averaged, as in a gesture. A contact with no part is chosen when it is written. */
typedef struct {
    Site sites[2];
    Flank flanks[2];
    Gap gap;
    Contact own[2];
} Locus;

/* The step's hand goes to the other. */
typedef struct {
    Contact own[2], other[2];
    Gap gap;
    bool is_mutual; /* each may go halfway */
} Rendezvous;

typedef struct {
    Bearing heading;      /* a line's direction, or a circle's axis */
    double metres;        /* its length, or radius */
    Bearing bulge;        /* of a line, in metres */
    double sweep_degrees; /* clockwise; 0 for a line */
    Bearing spoke;        /* from a circle's centre to its start */
    Bearing major;        /* an ellipse's long axis, or zero */
    double flatness;      /* its short axis over that */
    Bearing weave;        /* a zigzag's width, in metres */
    bool is_exact;        /* it is not shortened to end at a target */
} Trace;

typedef struct {
    int wrist_mode; /* WRIST_ bits, or 0 for fingerplay */
    char fingers[6], exempted[6];
    double intensity, hertz;
    bool is_reflected; /* it goes the other way on this hand */
} Waggle;

typedef struct {
    StepKind kind;
    Side hand;
    Stretch time; /* of the move; it is then held until `relax` */
    double relax; /* 0 until the hand is released */
    const XmlNode *source;
    union {
        const XmlNode *shape;  /* the <handconfig> that names the handshape which `source` bends */
        Bearing directions[2]; /* of pointing or roll */
        Locus locus;
        Rendezvous rendezvous;
        Trace trace;
        Waggle waggle;
    };
} Step;

typedef struct {
    ARRAY(Step) steps;
    bool is_overfull; /* steps past MAX_SIGN_STEPS were left out */
} Score;

#define FOR_EACH_HAND(hand) for (Side hand = SIDE_RIGHT; (hand) >= SIDE_LEFT; (hand)--)

/* Declares `step`, each from index `first` on. The loop may not add any. */
#define FOR_STEPS_FROM(step, score, first)                                                         \
    for (__typeof__(*(score)->steps.items) *(step) =                                               \
             (first) < (score)->steps.count ? &(score)->steps.items[first] : NULL;                 \
         (step) && (step) < (score)->steps.items + (score)->steps.count; (step)++)

static inline Side opposite_hand(Side hand) {
    return hand == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
}

void score_add(Score *score, Step step);

/* Adds a straight stroke by `offset`, unless that is next to nothing. */
void score_add_offset(Score *score, Side hand, Bearing offset, Stretch time, const XmlNode *source);

/* Moves the steps from `first` on, so that what was at `from` is at `to`. */
void score_retime(Score *score, size_t first, Stretch from, Stretch to);

/* The same at `speed` times the pace, oscillations included. Returns the new end. */
double score_hasten(Score *score, size_t first, Stretch from, double speed);

/* Lets go, at `time`, of all that the hand still holds. */
void score_release(Score *score, Side hand, double time);

/* The same step for the other hand. Postures mirror left and right only. */
Step step_mirrored(Step step, Symmetry symmetry);

/* The same path, from its end to its start. */
Trace trace_reversed(Trace trace);

/* Metres from its start to its end. */
Bearing trace_offset(const Trace *trace);

/* Where a hand is when nothing says. */
Locus locus_neutral(Side hand);

/* What a hand holds after some steps. */
typedef struct {
    int steps[POSTURE_KIND_COUNT]; /* indices, or NONE. A meeting may be the other hand's step */
    Bearing offsets[2];            /* by strokes from its place: before any meeting, and since */
    size_t stroke_count;
} Holding;

/* After the first `count` steps. */
Holding score_holding(const Score *score, Side hand, size_t count);
