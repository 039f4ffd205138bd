/* Each table has one rank to a line, the strongest first. What is listed above ROLE_EARLY_START is
 * worth delaying a behaviour for, and what is listed below it is not. */
#include "bml/scheduler/policy.h"

// clang-format off
const Policy rules_json_policy = {.ranks = {
    [ROLE_FLOOR] = 1, [ROLE_ORDER] = 1, [ROLE_PIN] = 1,
    [ROLE_BACKWARD_PIN] = 2,
    [ROLE_NOT_INSTANT] = 3,
    [ROLE_CYCLIC_PIN] = 4,
    [ROLE_REQUIRED_CONSTRAINT] = 5,
    [ROLE_CONSTRAINT] = 6,
    [ROLE_NO_QUICKER] = 7,
    [ROLE_NO_PAUSE] = 8,
    [ROLE_NO_SLOWER] = 9,
    [ROLE_NO_LONGER_WAIT] = 10,
    [ROLE_NO_LONGER_HOLD] = 11,
    [ROLE_PINNED_SHAPE] = 12,
    [ROLE_NO_HURRY] = 13,
    [ROLE_PINNED_ONSET] = 14,
    [ROLE_EARLY_START] = 15,
    [ROLE_PINNED_NO_PAUSE] = 16,
    [ROLE_PINNED_NO_QUICKER] = 17, [ROLE_PINNED_NO_HURRY] = 17, [ROLE_PINNED_NO_SLOWER] = 17,
    [ROLE_PINNED_NO_LONGER_WAIT] = 18,
    [ROLE_PINNED_NO_LONGER_HOLD] = 19, [ROLE_NO_SILENCE] = 19,
}};

const Policy rules_bml10_policy = {.is_symmetric = true, .keeps_first_constraint = true, .ranks = {
    [ROLE_FLOOR] = 1, [ROLE_ORDER] = 1, [ROLE_PIN] = 1,
    [ROLE_BACKWARD_PIN] = 2,
    [ROLE_NOT_INSTANT] = 3,
    [ROLE_CYCLIC_PIN] = 4,
    [ROLE_REQUIRED_CONSTRAINT] = 5,
    [ROLE_CONSTRAINT] = 6,
    [ROLE_NO_SILENCE] = 7,
    [ROLE_NO_QUICKER] = 8, [ROLE_NO_HURRY] = 8, [ROLE_PINNED_NO_HURRY] = 8, [ROLE_PINNED_THIRD] = 8,
    [ROLE_NO_PAUSE] = 9, [ROLE_PINNED_NO_PAUSE] = 9,
    [ROLE_NO_SLOWER] = 10,
    [ROLE_NO_LONGER_WAIT] = 11,
    [ROLE_NO_LONGER_HOLD] = 12,
    [ROLE_EARLY_START] = 13,
    [ROLE_PINNED_NO_QUICKER] = 14, [ROLE_PINNED_NO_SLOWER] = 14,
    [ROLE_PINNED_NO_LONGER_WAIT] = 15,
    [ROLE_PINNED_NO_LONGER_HOLD] = 16,
}};
// clang-format on
