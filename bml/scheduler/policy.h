/* How JSON's rules and BML's differ in timing a block: chiefly, which requirement
 * yields to which. The two tables are in policy.c. */
#pragma once

#include <stdbool.h>

/* What an edge of the network asks for. Edges up to ROLE_CONSTRAINT, except ROLE_NOT_INSTANT, are
 * hard: they hold, or their task fails. The rest are soft, and yield as far as they must. */
typedef enum {
    ROLE_FLOOR, /* nothing starts before its block, or in the past */
    ROLE_ORDER, /* points stay in order, and speech keeps its pace */
    ROLE_PIN,
    ROLE_BACKWARD_PIN, /* see Binding.is_backward */
    ROLE_NOT_INSTANT,  /* a move takes some time, so that a true cycle of points cannot hold */
    ROLE_CYCLIC_PIN,   /* it closes a cycle of references, or its point is fixed already */
    ROLE_REQUIRED_CONSTRAINT,
    ROLE_CONSTRAINT,
    ROLE_EARLY_START, /* a behaviour that nothing pins is delayed no further */
    ROLE_NO_SILENCE,  /* a speech does not wait for its end */

    /* A segment keeps its natural length. */
    ROLE_NO_QUICKER,
    ROLE_NO_PAUSE, /* between two points that usually coincide */
    ROLE_NO_SLOWER,
    ROLE_NO_LONGER_WAIT, /* before the stroke */
    ROLE_NO_LONGER_HOLD,
    ROLE_NO_HURRY, /* before the first pin */

    /* The same for a segment between two pins. */
    ROLE_PINNED_NO_QUICKER,
    ROLE_PINNED_NO_PAUSE,
    ROLE_PINNED_NO_SLOWER,
    ROLE_PINNED_NO_LONGER_WAIT,
    ROLE_PINNED_NO_LONGER_HOLD,
    ROLE_PINNED_NO_HURRY, /* of a wait, or if no pin comes after the stroke */
    ROLE_PINNED_THIRD,    /* it keeps a third of its natural length */
    ROLE_PINNED_ONSET,    /* a pinned start and a pinned peak leave time to get there */
    ROLE_PINNED_SHAPE,    /* nothing but the behaviour's own pins changes its length */
    ROLE_COUNT,
} Role;

enum { UNRANKED, RANK_COUNT = 20 };

static inline bool role_is_hard(Role role) {
    return role <= ROLE_CONSTRAINT && role != ROLE_NOT_INSTANT;
}

typedef struct {
    /* An edge yields to those of a lower rank, and in proportion with those of its own. Roles that
     * are UNRANKED have no edges. */
    int ranks[ROLE_COUNT];

    /* A pin is an equality with no direction, just as a `synchronize` is, and may stretch what it
     * refers to. Otherwise a behaviour adapts to what it refers to, and only a constraint may. */
    bool is_symmetric;
    bool keeps_first_constraint; /* of two that cannot both hold; otherwise the last is kept */
} Policy;

extern const Policy rules_json_policy, rules_bml10_policy;
