#include "bml/language/values.h"

const Direction target_directions[TARGET_COUNT] = {
    [TARGET_UP] = {0, 1, 0},         [TARGET_DOWN] = {0, -1, 0},
    [TARGET_LEFT] = {1, 0, 0},       [TARGET_RIGHT] = {-1, 0, 0},
    [TARGET_UP_LEFT] = {1, 1, 0},    [TARGET_UP_RIGHT] = {-1, 1, 0},
    [TARGET_DOWN_LEFT] = {1, -1, 0}, [TARGET_DOWN_RIGHT] = {-1, -1, 0},
};
