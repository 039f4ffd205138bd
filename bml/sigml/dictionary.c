#include "bml/sigml/dictionary.h"

#include "bml/language/limits.h"
#include "bml/sigml/sigml.h"

#include <assert.h>
#include <utf8proc.h>

static char *trimmed(const char *text) {
    Token token = token_of(text);
    return memory_checked(strndup(token.text, token.length));
}

/* NULL if `name` is not UTF-8. The caller frees the key. */
static char *key_of(const char *name) {
    char *bare = trimmed(name);
    char *key = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)bare);
    free(bare);
    return key;
}

/* How many headwords have a lesser key, or an equal key and a rank below `rank`. A file's name has
 * rank 0, and a gloss 1. bsearch cannot say where a new one belongs. */
static size_t count_before(const Dictionary *dictionary, const char *key, int rank) {
    size_t low = 0;
    for (size_t high = dictionary->headwords.count; low < high;) {
        size_t middle = (low + high) / 2;
        const Headword *other = dictionary->headwords.items[middle];
        int order = strcmp(other->key, key);
        if (order < 0 || (order == 0 && other->is_gloss < rank)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Does nothing if `name` is NULL, blank or not UTF-8. */
static void add_headword(Dictionary *dictionary, const char *name, const XmlNode *sign,
                         const char *file, bool is_gloss) {
    char *key = name ? key_of(name) : NULL;
    if (!key || !*key) {
        free(key);
        return;
    }
    Headword *headword = memory_allocate(sizeof *headword);
    *headword = (Headword){trimmed(name), key, sign, file, is_gloss};
    size_t index = count_before(dictionary, key, is_gloss + 1);
    size_t later = dictionary->headwords.count - index;
    ARRAY_PUSH(dictionary->headwords, NULL);
    Headword **slot = &dictionary->headwords.items[index];
    memmove(slot + 1, slot, later * sizeof(Headword *));
    *slot = headword;
    assert(later == 0 || strcmp(key, slot[1]->key) <= 0);
}

bool dictionary_add(Dictionary *dictionary, const char *file, BmlBytes bytes, Report *report) {
    XmlNode *root = xml_parse(bytes, (TextPosition){1, 1}, MAX_NESTING, report);
    const XmlNode *first = root && sigml_is_root(root) ? sigml_first_sign(root) : NULL;
    if (!first) {
        if (root) {
            xml_report(report, root->position, "<%s> holds no sign", excerpt(root->name).text);
        }
        xml_destroy(root);
        return false;
    }
    SignFile kept = {root, memory_copy_text(text_is_utf8(file) ? file : "its file")};
    ARRAY_PUSH(dictionary->files, kept);
    if (!sigml_next_sign(first)) {
        const char *dot = strrchr(file, '.');
        char *stem = memory_checked(strndup(file, dot ? (size_t)(dot - file) : strlen(file)));
        add_headword(dictionary, stem, first, kept.name, false);
        free(stem);
    }
    for (const XmlNode *sign = first; sign; sign = sigml_next_sign(sign)) {
        add_headword(dictionary, xml_attribute(sign, "gloss"), sign, kept.name, true);
    }
    return true;
}

void dictionary_clear(Dictionary *dictionary) {
    ARRAY_FOREACH(file, dictionary->files) {
        xml_destroy(file->root);
        free(file->name);
    }
    ARRAY_FOREACH(headword, dictionary->headwords) {
        free((*headword)->name);
        free((*headword)->key);
        free(*headword);
    }
    ARRAY_CLEAR(dictionary->files);
    ARRAY_CLEAR(dictionary->headwords);
}

const Headword *dictionary_find(const Dictionary *dictionary, const char *gloss) {
    char *key = key_of(gloss);
    if (!key) {
        return NULL;
    }
    size_t first = count_before(dictionary, key, 0);
    size_t end = count_before(dictionary, key, 2);
    free(key);
    for (size_t i = first; i < end; i++) {
        if (strcmp(dictionary->headwords.items[i]->name, gloss) == 0) {
            return dictionary->headwords.items[i];
        }
    }
    return first < end ? dictionary->headwords.items[first] : NULL;
}

const char *dictionary_nearest(const Dictionary *dictionary, const char *gloss) {
    char *key = key_of(gloss);
    Nearest nearest = {.token = token_of(key ? key : gloss)};
    const char *name = NULL;
    ARRAY_FOREACH(item, dictionary->headwords) {
        /* The difference in length is a lower bound on the edits. */
        const Headword *headword = *item;
        long least_edits = labs((long)strlen(headword->key) - (long)nearest.token.length);
        if (!name || least_edits < nearest.edits) {
            nearest_offer(&nearest, headword->key);
        }
        name = nearest.name == headword->key ? headword->name : name;
    }
    free(key);
    return name;
}
