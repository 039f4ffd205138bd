/* The parts of a character that only one behaviour can have at a time. By BML 1.0's rules, whoever
 * claimed one first keeps it. */
#pragma once

#include "bml/model/targets.h"

typedef struct {
    unsigned parts; /* bits; 0 for a behaviour that only adds to others */
    BmlTime start, peak, relax, end;
    const char *block, *behaviour; /* their ids; either may be NULL */
    bool is_shift;
} Claim;

typedef ARRAY(Claim) Claims;

/* For a behaviour that has these sync points. The right hand is taken to be the dominant one. */
Claim claim_of(const Behaviour *behaviour, const BmlTime sync[SYNC_COUNT],
               const TargetTable *targets);

/* What two behaviours both need, such as "the right hand", or NULL if they can both be played. One
 * of an earlier block keeps its parts until it relaxes. Within a block one may flow into the next,
 * so long as each gets to its peak, and a gaze or posture loses less than half of its time. */
const char *claims_clash(const Claim *first, const Claim *second, bool share_a_block);
