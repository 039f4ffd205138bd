/* Longest paths by Bellman and Ford's method, with Tarjan's subtree disassembly: when a node moves,
 * its descendants are not scanned until they have moved too. That keeps a long chain linear, and
 * finds a positive cycle as soon as it closes. */
#include "bml/scheduler/stn.h"

#include <assert.h>

/* Far enough back that no path from such a node can reach a real time. */
static const BmlTime unreached = -(INT64_C(1) << 55);

Stn stn_create(int node_count, int64_t budget) {
    Stn stn = {memory_allocate_array((size_t)node_count, sizeof(StnNode)), .budget = budget};
    for (int i = STN_ORIGIN + 1; i < node_count; i++) {
        stn.nodes[i].time = unreached;
    }
    return stn;
}

void stn_clear(Stn *stn) {
    free(stn->nodes);
    free((void *)stn->cycle.items);
    free(stn->undo.items);
    free(stn->queue.items);
    free(stn->subtree.items);
}

static StnNode *node_to_change(Stn *stn, int index) {
    StnNode *node = &stn->nodes[index];
    if (node->saved_in != stn->attempt) {
        ARRAY_PUSH(stn->undo, (StnUndo){index, *node});
        node->saved_in = stn->attempt;
    }
    return node;
}

/* Marks the descendants of `root` stale, unless `sought` is one of them, and returns whether it
 * did. It climbs from `sought` in step with the descent, so that a short cycle is found quickly. */
static bool disassemble(Stn *stn, int root, int sought) {
    stn->subtree.count = 0;
    ARRAY_PUSH(stn->subtree, root);
    for (size_t i = 0; i < stn->subtree.count && sought != root && stn->budget > 0; i++) {
        for (const StnEdge *edge = stn->nodes[stn->subtree.items[i]].edges; edge && sought != root;
             edge = edge->next) {
            stn->budget--;
            sought = stn->nodes[sought].parent ? stn->nodes[sought].parent->from : sought;
            if (stn->nodes[edge->to].parent == edge && !stn->nodes[edge->to].is_stale) {
                ARRAY_PUSH(stn->subtree, edge->to);
            }
        }
    }
    for (size_t i = 1; i < stn->subtree.count && sought != root; i++) {
        node_to_change(stn, stn->subtree.items[i])->is_stale = true;
    }
    return sought != root;
}

/* `closing` leads from a node back to one of that node's ancestors. */
static void record_cycle(Stn *stn, StnEdge *closing) {
    stn->cycle.count = 0;
    stn->excess = 0;
    for (StnEdge *edge = closing; stn->budget-- > 0; edge = stn->nodes[edge->from].parent) {
        ARRAY_PUSH(stn->cycle, edge);
        stn->excess += edge->gap;
        if (edge->from == closing->to) {
            break;
        }
    }
}

/* Delays the edge's head if need be. Returns false if the edge closes a positive cycle. If the
 * budget runs out meanwhile, the network is fit only to be undone. */
static bool relax(Stn *stn, StnEdge *edge) {
    BmlTime time = stn->nodes[edge->from].time + edge->gap;
    stn->budget--;
    if (time <= stn->nodes[edge->to].time || stn->nodes[edge->from].is_stale) {
        return true;
    }
    if (edge->to == STN_ORIGIN || !disassemble(stn, edge->to, edge->from)) {
        record_cycle(stn, edge);
        return false;
    }
    StnNode *node = node_to_change(stn, edge->to);
    node->time = time;
    node->parent = edge;
    node->is_stale = false;
    if (!node->is_queued) {
        node->is_queued = true;
        ARRAY_PUSH(stn->queue, edge->to);
    }
    return true;
}

/* Takes the cycle's excess out of those of its edges that are among `edges`, by their weights. */
static void share_excess(Stn *stn, const StnEdge *edges, size_t count) {
    ARRAY_KEEP(edge, stn->cycle, stn_edge_is_among(*edge, edges, count));
    BmlTime weights = 0;
    ARRAY_FOREACH(edge, stn->cycle) {
        weights += (*edge)->weight;
    }
    assert(weights > 0); /* the network was consistent without them */
    ARRAY_FOREACH(edge, stn->cycle) {
        BmlTime share = time_scaled(stn->excess, (double)(*edge)->weight / (double)weights);
        (*edge)->gap -= share;
        stn->excess -= share;
        weights -= (*edge)->weight;
    }
}

/* Soft edges yield at each cycle, and the search goes on. Its times are then of no use, but it
 * finds most of the other cycles in the same pass. */
static StnOutcome propagate(Stn *stn, StnEdge *edges, size_t count, bool are_soft) {
    StnOutcome outcome = STN_CONSISTENT;
    stn->queue.count = 0;
    for (size_t i = 0; i < count + stn->queue.count; i++) {
        bool is_new = i < count; /* the new edges go first, and then those out of each moved node */
        StnNode *node = is_new ? NULL : &stn->nodes[stn->queue.items[i - count]];
        if (node) {
            node->is_queued = false;
        }
        for (StnEdge *edge = is_new ? &edges[i] : node->edges; edge;
             edge = is_new ? NULL : edge->next) {
            bool holds = relax(stn, edge);
            if (stn->budget <= 0) {
                return STN_OVER_BUDGET;
            }
            if (holds) {
                continue;
            }
            outcome = STN_INCONSISTENT;
            if (!are_soft) {
                return outcome;
            }
            if (stn->excess > 0) {
                share_excess(stn, edges, count);
            }
        }
    }
    return outcome;
}

static StnOutcome attempt(Stn *stn, StnEdge *edges, size_t count, bool are_soft) {
    stn->attempt++;
    stn->undo.count = 0;
    stn->budget -= (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        edges[i].next = stn->nodes[edges[i].from].edges;
        stn->nodes[edges[i].from].edges = &edges[i];
    }
    StnOutcome outcome = propagate(stn, edges, count, are_soft);
    if (outcome != STN_CONSISTENT) {
        ARRAY_FOREACH(undo, stn->undo) {
            stn->nodes[undo->index] = undo->node;
        }
        for (size_t i = count; i > 0; i--) {
            stn->nodes[edges[i - 1].from].edges = edges[i - 1].next;
        }
    }
    assert(stn->nodes[STN_ORIGIN].time == 0);
    return outcome;
}

StnOutcome stn_add(Stn *stn, StnEdge *edges, size_t count) {
    StnOutcome outcome = attempt(stn, edges, count, false);
    assert(outcome != STN_INCONSISTENT || stn->excess > 0);
    return outcome;
}

bool stn_add_soft(Stn *stn, StnEdge *edges, size_t count) {
    StnOutcome outcome = STN_INCONSISTENT;
    while (outcome == STN_INCONSISTENT) {
        outcome = attempt(stn, edges, count, true);
    }
    return outcome == STN_CONSISTENT;
}
