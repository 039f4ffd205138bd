/* Instants, and links that keep one at least so long after another: a simple temporal network. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    int from, to;  /* instants */
    BmlTime gap;   /* `to` is at least this long after `from`; it may be negative */
    BmlTime give;  /* how much less the gap may become */
    BmlTime share; /* its weight among the links that give together; above 0 */
    int rank;      /* the lowest gives first */
    int owner;     /* for the caller, as is `label` */
    const void *label;
} Link;

typedef struct {
    int instant_count;
    ARRAY(Link) links;
    int64_t budget;      /* of links to look at; it runs down */
    BmlTime *times;      /* after a search: the earliest that satisfy every link */
    ARRAY(Link *) cycle; /* or else these, which cannot all hold */
} Network;

typedef enum { NETWORK_HOLDS, NETWORK_HAS_CYCLE, NETWORK_TOO_INTRICATE } NetworkOutcome;

NetworkOutcome network_search(Network *network);

/* The last of the cycle's links that have the lowest rank, among those that can give. */
Link *network_weakest(const Network *network);

/* Takes the cycle's excess, as far as it can, out of its links of that rank. */
void network_give(Network *network, int rank);

void network_clear(Network *network);
