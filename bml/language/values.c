#include "bml/language/values.h"

const Direction word_directions[DIRECTION_WORD_COUNT] = {
    [DIRECTION_WORD_UP] = {0, 1, 0},         [DIRECTION_WORD_DOWN] = {0, -1, 0},
    [DIRECTION_WORD_LEFT] = {1, 0, 0},       [DIRECTION_WORD_RIGHT] = {-1, 0, 0},
    [DIRECTION_WORD_UP_LEFT] = {1, 1, 0},    [DIRECTION_WORD_UP_RIGHT] = {-1, 1, 0},
    [DIRECTION_WORD_DOWN_LEFT] = {1, -1, 0}, [DIRECTION_WORD_DOWN_RIGHT] = {-1, -1, 0},
};
