/* A simple temporal network: nodes are instants, and each edge keeps one node at least some time
 * after another. The network holds the earliest times that satisfy the edges added so far. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"

/* The node that stays at time 0. */
enum { STN_ORIGIN = 0 };

/* time[to] >= time[from] + gap. A negative gap thus limits how much later `from` may be. */
typedef struct StnEdge {
    int from, to;
    BmlTime gap;
    BmlTime weight; /* above 0: its share when several soft edges yield together */
    int role;       /* for the caller, as are `owner` and `label` */
    void *owner;
    const void *label;
    struct StnEdge *next; /* among the edges out of `from` */
} StnEdge;

static inline bool stn_edge_is_among(const StnEdge *edge, const StnEdge *edges, size_t count) {
    return (uintptr_t)edge - (uintptr_t)edges < count * sizeof *edges;
}

typedef struct {
    BmlTime time;
    StnEdge *parent; /* the edge that set the time; these form a tree of longest paths */
    StnEdge *edges;
    int saved_in;  /* the last attempt in which the node was copied to the undo log */
    bool is_stale; /* an ancestor has moved, so this node is about to */
    bool is_queued;
} StnNode;

typedef struct {
    int index;
    StnNode node;
} StnUndo;

typedef struct {
    StnNode *nodes;
    int64_t budget; /* edges that may still be visited */

    /* After STN_INCONSISTENT: edges that cannot all hold, and by how much their gaps are too long.
     */
    ARRAY(StnEdge *) cycle;
    BmlTime excess;

    int attempt;
    ARRAY(StnUndo) undo;
    ARRAY(int) queue, subtree;
} Stn;

typedef enum { STN_CONSISTENT, STN_INCONSISTENT, STN_OVER_BUDGET } StnOutcome;

/* A node's time means nothing until there is a path to it from the origin. */
Stn stn_create(int node_count, int64_t budget);
void stn_clear(Stn *stn);

/* Adds all of the edges, or none unless the outcome is STN_CONSISTENT. The network keeps pointers
 * to the edges that it adds, which must not change from then on. */
StnOutcome stn_add(Stn *stn, StnEdge *edges, size_t count);

/* Adds the edges, after shortening the gaps of those that conflict with the network or with each
 * other by just enough. Returns false, having added none, if the budget runs out. */
bool stn_add_soft(Stn *stn, StnEdge *edges, size_t count);
