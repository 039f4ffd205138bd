/* A script as one character plays it, what is reported of it, and the heaps that hold blocks. */
#pragma once

#include "bml/scheduler/scheduler.h"

#include <string.h>
#include <sys/queue.h>

typedef enum { BY_NEXT_EVENT, BY_LATEST_END, BY_LATEST_HANDOVER, BLOCK_ORDER_COUNT } BlockOrder;

typedef enum {
    STAGE_BLOCKED, /* it takes its turn after a block whose end is not known */
    STAGE_UNREADY, /* its voices do not have enough audio to start */
    STAGE_WAITING, /* its start is known */
    STAGE_RUNNING,
} BlockStage;

/* When some blocks let the next one start: an APPEND at their end, and a CONTINUE at their
 * handover. */
typedef struct {
    BmlTime end, handover;
} Turn;

typedef struct Block {
    uint64_t serial; /* counts from 1, in order of arrival */
    uint64_t handle; /* by which clients know it */
    uint64_t sender;
    char *id;
    Script *script;                /* with a scheduler, the latest solution */
    struct Repertoire *repertoire; /* its message's, retained; NULL stands for the built-in one */
    Scheduler *scheduler;          /* NULL if it needs none */
    Composition composition;
    BlockStage stage;

    /* On the character's clock. Before it is waiting, the start is the earliest that it could be.
     * The end is BML_NEVER until it is known; a removed block ends when it was removed. */
    BmlTime start, end;
    BmlTime handover; /* when a CONTINUE may follow it; known with its end */
    Turn turn;        /* if it takes turns: what is known of the blocks that arrived before it */
    size_t next_cue;
    size_t bytes;            /* about what it holds */
    size_t unscheduled_size; /* its share of the timeline's */
    BmlTime blocked_length;  /* the same */
    bool is_open;            /* its end is not known */
    bool awaits_audio;       /* or text, or the answer of a synthesizer or an aligner */
    bool wants_xml;          /* its sender gets feedback in XML */
    bool is_stale;           /* it must be solved again */
    size_t heap_indexes[BLOCK_ORDER_COUNT];
    TAILQ_ENTRY(Block) link, age_link, open_link, audio_link, config_link;
} Block;

/* How a `stop` or a `chunk` names blocks. NULL and 0 match any. */
typedef struct {
    const char *id;
    uint64_t handle;
} BlockName;

static inline bool block_has_name(const Block *block, BlockName name) {
    return (!name.handle || name.handle == block->handle) &&
           (!name.id || strcmp(name.id, block->id) == 0);
}

typedef TAILQ_HEAD(BlockList, Block) BlockList;

void block_destroy(Block *block);

/* Whether it waits for the blocks that arrived before it. */
static inline bool block_takes_turns(const Block *block) {
    return block->composition == COMPOSITION_APPEND || block->composition == COMPOSITION_CONTINUE;
}

/* The earliest start that its turn allows. */
static inline BmlTime block_turn_time(const Block *block) {
    return block->composition == COMPOSITION_CONTINUE ? block->turn.handover : block->turn.end;
}

/* The handover of a block whose end is known. It is when its voices, waits and signs are done; or
 * if it has no voice, when each behaviour has made its point, and has only to hold or retract. */
BmlTime block_find_handover(const Block *block);

/* The least time that a block will take, to its end or else to its handover. A text that is yet to
 * be synthesized is guessed at. */
BmlTime block_least_length(const Block *block, bool to_handover);

/* The script as the message gave it. */
static inline const Script *block_source(const Block *block) {
    return block->scheduler ? block->scheduler->source : block->script;
}

/* As BML 1.0 gave it, or NULL. */
static inline const char *block_character_id(const Block *block) {
    return block_source(block)->character_id;
}

/* The points of the first behaviour with that id. The set is zeroed if there is no such behaviour,
 * or it has been dropped. */
PointSet block_points(const Block *block, const char *id);

/* Whether another speech cut off one of the block's own. */
bool block_was_talked_over(const Block *block);

/* How much of its speech a block that has ended got to say. The caller frees `word` and `words`. */
BmlHeard block_heard(const Block *block);

/* NULL once only its end is left. */
const Cue *block_next_cue(const Block *block);
BmlTime block_next_time(const Block *started);

/* An embedder's BmlListener, and which block each call was about. */
typedef struct {
    BmlListener callbacks;
    const Block *block; /* of the latest receipt, progress, notice or sound */
} Listener;

/* Sends a notice with the issues in `report`, and empties the report. If there are none, only a
 * BML_SCHEDULED notice is sent. */
void listener_notify(Listener *listener, const Block *block, BmlNoticeKind kind, Report *report);

/* Fills in the sound's `block`. */
void listener_play(Listener *listener, const Block *block, BmlSound sound);

/* A binary heap. It does not own its blocks, and holds no memory while it is empty. */
typedef struct {
    BlockOrder order;
    ARRAY(Block *) blocks;
} BlockHeap;

/* NULL if it is empty. */
static inline Block *heap_first(const BlockHeap *heap) {
    return heap->blocks.count ? heap->blocks.items[0] : NULL;
}

void heap_add(BlockHeap *heap, Block *block);
void heap_remove(BlockHeap *heap, Block *block);

/* Call it when the time by which the block is ordered has changed. */
void heap_reorder(BlockHeap *heap, Block *block);
