/* Named gestures: each is a script that plays as one behaviour. */
#pragma once

#include "bml/model/script.h"

typedef struct {
    char *name;
    Script *script;   /* NULL for a built-in one that is read at each use */
    const char *json; /* of a built-in one; static */
} LexiconEntry;

typedef struct Lexicon {
    ARRAY(LexiconEntry) entries; /* each name once, the built-in ones first */
    Script *(*read)(const char *json);
} Lexicon;

/* Lists the built-in gestures. `read` turns one into a script, which its caller releases. */
Lexicon lexicon_create(Script *(*read)(const char *json));
void lexicon_clear(Lexicon *lexicon);

/* Takes over `script`. It replaces a gesture of that name, in any letter case. */
void lexicon_add(Lexicon *lexicon, const char *name, Script *script);

/* In any letter case; NULL if there is none. The caller releases the result. */
Script *lexicon_find(const Lexicon *lexicon, const char *name);

typedef ARRAY(const char *) Names;

/* For NULL, the built-in names. The caller frees the items, and not the strings. */
Names lexicon_names(const Lexicon *lexicon);
