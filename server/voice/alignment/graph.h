/* Every way of saying a transcript, as a graph of triphones.
 *
 *     gap ──┬─ DH ─ AH ─┬── gap ──┬─ EH ─ N ─ D ── gap
 *           └─ DH ─ IY ─┴─────────┘
 *
 * Any gap may be left out. A phone at a word's edge has a node for each of its contexts. */
#pragma once

#include "server/voice/alignment/dictionary.h"
#include "server/voice/alignment/model.h"

typedef enum {
    NODE_PHONE,
    NODE_UNKNOWN, /* a sound of a word that has no pronunciation */
    NODE_GAP,     /* silence, or sound that is not in the transcript */
} NodeKind;

typedef struct {
    NodeKind kind;
    Phoneme phoneme;
    Hmm hmm;
    size_t word;       /* that it is in; or for a gap, that comes next */
    bool starts, ends; /* whether a path may start here, and end here */
    size_t first_source, source_count;
} Node;

typedef struct {
    ARRAY(Node) nodes;     /* each after its sources. The last is the closing gap */
    ARRAY(size_t) sources; /* indices of nodes */
} Graph;

/* `word_count` is more than any part's word. */
Graph graph_build(const AcousticModel *model, WordParts parts, size_t word_count);
void graph_clear(Graph *graph);
