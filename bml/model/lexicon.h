/* Scripts that are known by name: the library of gestures. */
#pragma once

#include "bml/model/script.h"

enum { MAX_ENTRY_BEHAVIOURS = 100 };

typedef struct {
    char *name;
    Script *script;
} LexiconEntry;

/* Later entries outrank earlier ones, and those that are built in. Zeroed, it has none. */
typedef struct Lexicon {
    ARRAY(LexiconEntry) entries;
} Lexicon;

void lexicon_clear(Lexicon *lexicon);

/* Reads the built-in ones once, and not at each use. Call it before any other is added. */
void lexicon_add_built_in(Lexicon *lexicon);

/* Adds the block that `message` holds. Returns false after reporting why it cannot be one. */
bool lexicon_add(Lexicon *lexicon, const char *name, const BmlMessage *message, Report *report);

/* In any letter case. The caller releases the result, if any. `lexicon` may be NULL. */
Script *lexicon_find(const Lexicon *lexicon, const char *name);

typedef ARRAY(const char *) Names;

/* Each once, the built-in ones first. The caller frees the items, and not the strings. */
Names lexicon_names(const Lexicon *lexicon);
