#include "bml/timeline/history.h"

#include <assert.h>

static void past_block_clear(PastBlock *past) {
    ARRAY_FOREACH(behaviour, past->behaviours) {
        if (behaviour->marks) {
            marks_clear(behaviour->marks);
        }
        free(behaviour->marks);
        free(behaviour->id);
    }
    free(past->behaviours.items);
    free(past->id);
}

/* Counts `bytes` against the block's limit. Once something has not fitted, nothing more does. */
static bool reserve(PastBlock *past, size_t bytes) {
    past->is_partial |= past->bytes + bytes > MAX_PAST_BLOCK_BYTES;
    past->bytes += past->is_partial ? 0 : bytes;
    return !past->is_partial;
}

static void copy_marks(PastBlock *past, const Block *block, bool are_words) {
    const size_t overhead_bytes = 80; /* of its allocation, its tree node and its place in a list */
    ARRAY_FOREACH(behaviour, past->behaviours) {
        if (!behaviour->marks) {
            continue;
        }
        PointSet set = block_points(block, behaviour->id);
        ARRAY_FOREACH(entry, *(are_words ? &set.marks->words : &set.marks->marks)) {
            const Mark *mark = *entry;
            const char *name = are_words ? mark->text : mark->name;
            if (!reserve(past, sizeof *mark + overhead_bytes + 3 * strlen(name))) {
                return;
            }
            Mark *copy = (are_words ? marks_add_word : marks_add_mark)(behaviour->marks, name);
            copy->time = point_offset(set, (Point){POINT_FOUND, .mark = mark});
        }
    }
}

/* Sync points matter most and cost least, so they go first; then marks, and then words. */
static void copy_points(PastBlock *past, const Block *block) {
    const Script *source = block_source(block);
    for (size_t i = 0; i < source->behaviours.count && source->named.count > 0 && !past->is_partial;
         i++) {
        const char *id = source->behaviours.items[i].id;
        PointSet set = id ? block_points(block, id) : (PointSet){0};
        if (set.sync &&
            reserve(past, sizeof(PastBehaviour) + strlen(id) + (set.marks ? sizeof(Marks) : 0))) {
            PastBehaviour behaviour = {memory_copy_text(id), set.kind,
                                       .marks = set.marks ? memory_allocate(sizeof(Marks)) : NULL};
            memcpy(behaviour.sync, set.sync, sizeof behaviour.sync);
            ARRAY_PUSH(past->behaviours, behaviour);
        }
    }
    ARRAY_TRIM(past->behaviours);
    copy_marks(past, block, false);
    copy_marks(past, block, true);
}

void history_add(History *history, const Block *block, bool was_stopped) {
    assert(block->stage == STAGE_RUNNING && block->end != BML_NEVER);
    PastBlock past = {block->handle, memory_copy_text(block->id),
                      block->start,  block->end,
                      was_stopped,   .bytes = sizeof past + strlen(block->id)};
    copy_points(&past, block);
    size_t bytes = past.bytes;
    ARRAY_FOREACH(other, *history) {
        bytes += other->bytes;
    }
    while (history->count == MAX_PAST_BLOCKS || bytes > MAX_HISTORY_BYTES) {
        bytes -= history->items->bytes;
        past_block_clear(history->items);
        memmove(history->items, history->items + 1, --history->count * sizeof past);
    }
    ARRAY_PUSH(*history, past);
}

void history_clear(History *history) {
    ARRAY_FOREACH(past, *history) {
        past_block_clear(past);
    }
    ARRAY_CLEAR(*history);
}

PointSet past_block_points(const PastBlock *past, const char *id) {
    ARRAY_FOREACH(behaviour, past->behaviours) {
        if (strcmp(behaviour->id, id) == 0) {
            return (PointSet){behaviour->kind, behaviour->sync, behaviour->marks, NULL};
        }
    }
    return (PointSet){0};
}
