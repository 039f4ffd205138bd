#include "bml/scheduler/network.h"

/* `causes` has, for each instant, the link that last put it off. A loop of those puts itself off
 * for ever. Returns an instant on one, or -1. */
static int find_loop(const Network *network, Link *const *causes) {
    int *walks = memory_allocate_array((size_t)network->instant_count, sizeof *walks);
    int found = -1;
    for (int walk = 1; walk <= network->instant_count && found < 0; walk++) {
        int instant = walk - 1;
        while (causes[instant] && !walks[instant]) {
            walks[instant] = walk;
            instant = causes[instant]->from;
        }
        found = walks[instant] == walk ? instant : -1;
    }
    free(walks);
    return found;
}

static bool put_off(Network *network, Link **causes) {
    bool has_moved = false;
    ARRAY_FOREACH(link, network->links) {
        if (network->times[link->to] < network->times[link->from] + link->gap) {
            network->times[link->to] = network->times[link->from] + link->gap;
            causes[link->to] = link;
            has_moved = true;
        }
    }
    network->budget -= (int64_t)network->links.count;
    return has_moved;
}

/* Bellman and Ford's method. */
NetworkOutcome network_search(Network *network) {
    Link **causes = memory_allocate_array((size_t)network->instant_count, sizeof(Link *));
    free(network->times);
    network->times = memory_allocate_array((size_t)network->instant_count, sizeof(BmlTime));
    int looping = -1;
    while (looping < 0 && network->budget > 0 && put_off(network, causes)) {
        looping = find_loop(network, causes);
    }
    network->cycle.count = 0;
    for (int instant = looping; looping >= 0 && (instant != looping || network->cycle.count == 0);
         instant = causes[instant]->from) {
        ARRAY_PUSH(network->cycle, causes[instant]);
    }
    free((void *)causes);
    return network->budget <= 0 ? NETWORK_TOO_INTRICATE
           : looping < 0        ? NETWORK_HOLDS
                                : NETWORK_HAS_CYCLE;
}

Link *network_weakest(const Network *network) {
    Link *weakest = NULL;
    ARRAY_FOREACH(entry, network->cycle) {
        Link *link = *entry;
        if (link->give > 0 && (!weakest || link->rank < weakest->rank ||
                               (link->rank == weakest->rank && link > weakest))) {
            weakest = link;
        }
    }
    return weakest;
}

void network_give(Network *network, int rank) {
    BmlTime excess = 0;
    BmlTime shares = 0;
    ARRAY_FOREACH(entry, network->cycle) {
        excess += (*entry)->gap;
        shares += (*entry)->rank == rank && (*entry)->give > 0 ? (*entry)->share : 0;
    }
    ARRAY_FOREACH(entry, network->cycle) {
        Link *link = *entry;
        if (link->rank == rank && link->give > 0) {
            BmlTime amount =
                earlier(time_scaled(excess, (double)link->share / (double)shares), link->give);
            link->gap -= amount;
            link->give -= amount;
            excess -= amount;
            shares -= link->share;
        }
    }
}

void network_clear(Network *network) {
    free(network->links.items);
    free((void *)network->cycle.items);
    free(network->times);
}
