/* A quick reader for the JSON that programs write: strictly well formed, and with no escapes.
 *
 * cJSON allocates each node and each string, which is a third of the cost of taking in a sign. This
 * builds the same tree in a few blocks. It explains nothing: what it declines goes to syntax.h.
 */
#pragma once

#include "libbml.h"

#include <cJSON.h>

typedef struct {
    const cJSON *root; /* NULL if the text was declined */
    char *strings;
    struct NodeBlock *blocks;
} PlainTree;

/* Nodes have no `prev` or `valueint`. The text is not kept. Clear the tree either way, and never
 * with cJSON_Delete. */
PlainTree plain_tree_read(BmlBytes text, size_t max_nesting);
void plain_tree_clear(PlainTree *tree);
