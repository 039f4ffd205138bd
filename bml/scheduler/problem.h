/* States a block's timing as the edges of a simple temporal network, ranked by a policy.
 *
 * Only a behaviour's key points are nodes: its start, and the points that are pinned or referred
 * to. The stretch from one key point to the next is a segment. The other points are interpolated.
 */
#pragma once

#include "bml/scheduler/policy.h"
#include "bml/scheduler/stn.h"
#include "bml/scheduler/task.h"

typedef ARRAY(StnEdge) Edges;

typedef struct {
    Scheduler *scheduler;
    BmlTime start; /* the block's, on the character's clock */
    BmlTime floor; /* from the block's start: the earliest time for a point that is not fixed */
    const Policy *policy;
    bool is_rigid;   /* only a behaviour's own pins may change its pace */
    bool is_running; /* the block has started */
    int node_count;
    Stn stn;
    enum { RUN_DONE, RUN_AGAIN, RUN_MUST_STRETCH, RUN_OVER_BUDGET } outcome;
    bool has_run_out, is_last_try; /* a rigid run that spends its budget gets one more */

    /* The strongest rank is first. In a rank, one task's edges are together, and earlier ones
     * prevail. An edge's owner is its task, and its label the Binding that it comes from, or NULL.
     */
    Edges ranks[RANK_COUNT];
} Problem;

/* Fails a task, with no warning yet, if it refers to one that is dropped. */
void task_follow_failures(Task *task);

/* Fills in the key points and the edges, afresh, for the tasks that are left. */
void problem_build(Problem *problem);

/* Call it before a rank is added to the network. Some edges depend on the times so far. */
void problem_complete_rank(Problem *problem, int rank);

/* Gives the task its times, once the edges have been added to the network. */
void problem_apply(const Problem *problem, Task *task);
