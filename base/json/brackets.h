/* Finds where a closing bracket was left out of JSON, and where a broken message ends. A parser
 * fails only some way after such a place, so the layout of the text is taken as evidence too. */
#pragma once

#include "libbml.h"

typedef struct {
    const char *opener;  /* the bracket that is not closed; NULL if none was found */
    const char *place;   /* where its closing bracket belongs */
    const char *noticed; /* where the text stops being JSON, which may be its end */
} MissingBracket;

/* Finds none if the first fault in the text is of another kind. */
MissingBracket json_find_missing_bracket(BmlBytes text);

/* The length of the first of the messages in `text`, which need not be JSON, and begins in that
 * column of its line. No part of a broken message is left over to pass for another. */
size_t json_message_length(BmlBytes text, size_t column, size_t max_nesting);
