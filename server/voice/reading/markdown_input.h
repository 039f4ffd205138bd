/* What the Markdown parser is given in order to go on from the middle of a text. */
#pragma once

#include <stddef.h>

/* Stands for the asterisk of "2*3", which Markdown would take as emphasis. */
#define PRODUCT_SIGN '\x01'

typedef struct {
    char *text; /* the caller frees it */
    size_t length;
    size_t context_length; /* the bytes that stand for all that is before `start` */
} MarkdownInput;

/* The text from `start` to `end`, with its offsets kept, after a short context that opens the same
 * lists, quotes and code fences as the text before `start`, and ends in the same few words. */
MarkdownInput markdown_input(const char *text, size_t start, size_t end);
