/* Signs that are known by name: by their gloss, and by the name of a file that holds only one. */
#pragma once

#include "bml/xml/document.h"

typedef struct {
    char *name; /* as it is written */
    char *key;  /* in one case and one normal form */
    const XmlNode *sign;
    const char *file;
    bool is_file_name;
    size_t order;
} Headword;

typedef struct {
    XmlNode *root;
    char *name;
} SignFile;

/* Zeroed, it has no signs. Once sorted it is only read, by any thread. */
typedef struct Dictionary {
    ARRAY(SignFile) files;
    ARRAY(Headword) headwords;
} Dictionary;

/* Adds the signs of a SiGML file, whose name has no folder. Returns false after reporting why not.
 */
bool dictionary_add(Dictionary *dictionary, const char *file, BmlBytes bytes, Report *report);

/* Call it after adding files, and before looking anything up. */
void dictionary_sort(Dictionary *dictionary);
void dictionary_clear(Dictionary *dictionary);

/* In any letter case and Unicode normal form; NULL if there is none. Of several, it is one that is
 * spelt exactly so, then a file's name, and then the first that was added. */
const Headword *dictionary_find(const Dictionary *dictionary, const char *gloss);

/* The name that is most like `gloss`, or NULL if the dictionary is empty. */
const char *dictionary_nearest(const Dictionary *dictionary, const char *gloss);
