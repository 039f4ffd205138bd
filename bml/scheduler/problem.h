/* States a block's timing as the edges of a simple temporal network, ranked by a policy.
 *
 * Only a behaviour's key points are nodes: its start, and the points that are pinned or referred
 * to. The stretch from one key point to the next is a segment. The other points are interpolated.
 */
#pragma once

#include "bml/scheduler/policy.h"
#include "bml/scheduler/stn.h"
#include "bml/scheduler/task.h"

/* One task's part in the problem. */
typedef struct {
    BmlTime pace[SYNC_COUNT]; /* its natural times, from its start */
    Sync known_count;         /* so many of its points can be timed yet */
    unsigned keys;            /* bit n: sync point n is a key point */
    unsigned pinned;          /* bit n: the policy counts sync point n as pinned */
    int nodes[SYNC_COUNT];    /* of its key points; STN_ORIGIN for one that cannot move */
    bool is_constrained;      /* a constraint refers to it */
    const Binding *orphaned;  /* it has failed because this refers to a task that is dropped */
} Variables;

typedef ARRAY(StnEdge) Edges;

typedef struct {
    Scheduler *scheduler;
    BmlTime start; /* the block's, on the character's clock */
    BmlTime floor; /* from the block's start: the earliest time for a point that is not fixed */
    const Policy *policy;
    bool is_rigid;        /* only a behaviour's own pins may change its pace */
    Variables *variables; /* one for each task */
    int node_count;

    /* The strongest rank is first. In a rank, one task's edges are together, and earlier ones
     * prevail. An edge's owner is its task, and its label the Binding that it comes from, or NULL.
     */
    Edges ranks[RANK_COUNT];
} Problem;

/* Fails a task, with no warning yet, if it refers to one that is dropped. */
void problem_follow_failures(Problem *problem, int index);

/* Fills in the variables and the edges, afresh, for the tasks that are left. */
void problem_build(Problem *problem);

/* Call it before a rank is added to the network. Some edges depend on the times so far. */
void problem_complete_rank(Problem *problem, const Stn *stn, int rank);

/* Gives the tasks their times, from a network to which the edges have been added. */
void problem_apply(const Problem *problem, const Stn *stn);
