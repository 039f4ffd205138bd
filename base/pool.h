/* Allocations that are all freed together. A zeroed pool is empty. */
#pragma once

#include "base/memory.h"

typedef ARRAY(void *) Pool;

/* Takes over `memory`, which comes from malloc or is NULL, and returns it. */
static inline void *pool_add(Pool *pool, void *memory) {
    ARRAY_PUSH(*pool, memory);
    return memory;
}

static inline void pool_clear(Pool *pool) {
    ARRAY_FOREACH(memory, *pool) {
        free(*memory);
    }
    ARRAY_CLEAR(*pool);
}
