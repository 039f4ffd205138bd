/* Finds signs by name: by their gloss, or by the name of a file that holds only one. */
#pragma once

#include "base/xml/document.h"

/* One name of a sign. */
typedef struct {
    char *name; /* as it is written */
    char *key;  /* case-folded, and in Unicode's NFKC */
    const XmlNode *sign;
    const char *file;
    bool is_gloss; /* or else it is the file's name */
} Headword;

typedef struct {
    XmlNode *root;
    char *name;
} SignFile;

/* A zeroed dictionary is empty. Any number of threads may read one while none adds to it. */
typedef struct Dictionary {
    ARRAY(SignFile) files;
    ARRAY(Headword *) headwords; /* by key, then file names before glosses, then oldest first */
} Dictionary;

/* Adds the signs of a SiGML file, whose name has no folder. It keeps neither argument. Returns
 * false after reporting why the file cannot be read. */
bool dictionary_add(Dictionary *dictionary, const char *file, BmlBytes bytes, Report *report);

void dictionary_clear(Dictionary *dictionary);

/* Matches in any letter case and Unicode normal form. Among several matches, an exact spelling
 * wins, then a file's name, then the first that was added. NULL if there is none. */
const Headword *dictionary_find(const Dictionary *dictionary, const char *gloss);

/* The name most like `gloss`, or NULL if the dictionary is empty. It compares every name. */
const char *dictionary_nearest(const Dictionary *dictionary, const char *gloss);
