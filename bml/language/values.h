/* The kinds of value that attributes hold, beside plain numbers, flags and words.
 * Each is zero when the message did not give it. */
#pragma once

#include "base/json/values.h"
#include "bml/language/vocabulary.h"

#include <stdbool.h>

/* Metres from the ground between the feet: to the character's left, up, and ahead of it. */
typedef struct {
    bool given;
    float metres[3];
} Position;

/* Whether it is more than about 10° to the left of straight ahead. */
static inline bool position_is_leftward(Position position) {
    const float least_tangent = 0.18F;
    return position.metres[0] > 0 && position.metres[0] >= least_tangent * position.metres[2];
}

/* The sum of a string of direction letters: "UUL" is {1, 2, 0}. */
typedef struct {
    int left, up, out;
} Direction;

/* The direction that each of UP, DOWN_LEFT and so on names. FRONT is zero. */
static const Direction word_directions[DIRECTION_WORD_COUNT] = {
    [DIRECTION_WORD_UP] = {0, 1, 0},         [DIRECTION_WORD_DOWN] = {0, -1, 0},
    [DIRECTION_WORD_LEFT] = {1, 0, 0},       [DIRECTION_WORD_RIGHT] = {-1, 0, 0},
    [DIRECTION_WORD_UP_LEFT] = {1, 1, 0},    [DIRECTION_WORD_UP_RIGHT] = {-1, 1, 0},
    [DIRECTION_WORD_DOWN_LEFT] = {1, -1, 0}, [DIRECTION_WORD_DOWN_RIGHT] = {-1, -1, 0},
};

static inline bool direction_is_given(Direction direction) {
    return direction.left || direction.up || direction.out;
}

static inline bool directions_oppose(Direction a, Direction b) {
    bool parallel = a.left * b.up == a.up * b.left && a.up * b.out == a.out * b.up &&
                    a.out * b.left == a.left * b.out;
    return parallel && a.left * b.left + a.up * b.up + a.out * b.out < 0;
}

enum { FINGER_COUNT = 5, FINGER_JOINT_COUNT = 3 };

/* Bit n - 1 stands for finger n, from the thumb (1) to the little finger (5). */
typedef struct {
    bool given;
    unsigned bits;
} FingerSet;

/* A point on a hand or an arm. */
typedef struct {
    int finger; /* 1..5, or 0 */
    Part part;
    Aspect aspect;
} Contact;

typedef struct {
    enum { BEND_NOT_GIVEN, BEND_BY_NAME, BEND_BY_DIGITS, BEND_BY_FRACTIONS } form;
    BendName name;
    float joints[FINGER_JOINT_COUNT]; /* base to tip: 0..1, or digits up to Config.bend_range */
} Bend;
