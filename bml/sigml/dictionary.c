#include "bml/sigml/dictionary.h"

#include "base/json/syntax.h"
#include "base/vocabulary.h"
#include "bml/language/limits.h"
#include "bml/sigml/sigml.h"

#include <utf8proc.h>

static char *trimmed(const char *text) {
    Token token = token_of(text);
    return memory_checked(strndup(token.text, token.length));
}

/* NULL if it is not UTF-8. The caller frees it. */
static char *key_of(const char *name) {
    char *bare = trimmed(name);
    char *key = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)bare);
    free(bare);
    return key;
}

static void add_headword(Dictionary *dictionary, const char *name, Headword headword) {
    headword.key = name ? key_of(name) : NULL;
    if (!headword.key || !*headword.key) {
        free(headword.key);
        return;
    }
    headword.name = trimmed(name);
    headword.order = dictionary->headwords.count;
    ARRAY_PUSH(dictionary->headwords, headword);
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
        add_headword(dictionary, stem, (Headword){.sign = first, kept.name, .is_file_name = true});
        free(stem);
    }
    for (const XmlNode *sign = first; sign; sign = sigml_next_sign(sign)) {
        add_headword(dictionary, xml_attribute(sign, "gloss"), (Headword){.sign = sign, kept.name});
    }
    return true;
}

static int compare_headwords(const void *first, const void *second) {
    const Headword *a = first;
    const Headword *b = second;
    int order = strcmp(a->key, b->key);
    order = order ? order : COMPARE(b->is_file_name, a->is_file_name);
    return order ? order : COMPARE(a->order, b->order);
}

void dictionary_sort(Dictionary *dictionary) {
    if (dictionary->headwords.count > 0) {
        qsort(dictionary->headwords.items, dictionary->headwords.count, sizeof(Headword),
              compare_headwords);
    }
}

void dictionary_clear(Dictionary *dictionary) {
    ARRAY_FOREACH(file, dictionary->files) {
        xml_destroy(file->root);
        free(file->name);
    }
    ARRAY_FOREACH(headword, dictionary->headwords) {
        free(headword->name);
        free(headword->key);
    }
    ARRAY_CLEAR(dictionary->files);
    ARRAY_CLEAR(dictionary->headwords);
}

const Headword *dictionary_find(const Dictionary *dictionary, const char *gloss) {
    const Headword *headwords = dictionary->headwords.items;
    char *key = key_of(gloss);
    size_t count = key ? dictionary->headwords.count : 0;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(headwords[middle].key, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const Headword *found = NULL;
    for (size_t i = low; i < count && strcmp(headwords[i].key, key) == 0; i++) {
        bool is_exact = strcmp(headwords[i].name, gloss) == 0;
        found = !found || is_exact ? &headwords[i] : found;
        if (is_exact) {
            break;
        }
    }
    free(key);
    return found;
}

const char *dictionary_nearest(const Dictionary *dictionary, const char *gloss) {
    char *key = key_of(gloss);
    Nearest nearest = {.token = token_of(key ? key : gloss)};
    const char *name = NULL;
    ARRAY_FOREACH(headword, dictionary->headwords) {
        /* Each letter of difference in length is an edit. */
        long gap = labs((long)strlen(headword->key) - (long)nearest.token.length);
        if (!name || gap < nearest.edits) {
            nearest_offer(&nearest, headword->key);
        }
        name = nearest.name == headword->key ? headword->name : name;
    }
    free(key);
    return name;
}
