#include "bml/model/lexicon.h"

static const struct {
    const char *name, *json;
} built_in[] = {
#include "gestures/library.inc"
};

Lexicon lexicon_create(Script *(*read)(const char *json)) {
    Lexicon lexicon = {.read = read};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        ARRAY_PUSH(lexicon.entries,
                   (LexiconEntry){memory_copy_text(built_in[i].name), .json = built_in[i].json});
    }
    return lexicon;
}

void lexicon_clear(Lexicon *lexicon) {
    ARRAY_FOREACH(entry, lexicon->entries) {
        free(entry->name);
        script_release(entry->script);
    }
    ARRAY_CLEAR(lexicon->entries);
}

static LexiconEntry *find_entry(const Lexicon *lexicon, const char *name) {
    Token token = token_of(name);
    ARRAY_FOREACH(entry, lexicon->entries) {
        if (token_is(token, entry->name)) {
            return entry;
        }
    }
    return NULL;
}

void lexicon_add(Lexicon *lexicon, const char *name, Script *script) {
    LexiconEntry *entry = find_entry(lexicon, name);
    if (entry) {
        script_release(entry->script);
        entry->script = script;
    } else {
        ARRAY_PUSH(lexicon->entries, (LexiconEntry){memory_copy_text(name), .script = script});
    }
}

Script *lexicon_find(const Lexicon *lexicon, const char *name) {
    const LexiconEntry *entry = find_entry(lexicon, name);
    if (!entry) {
        return NULL;
    }
    return entry->script ? script_retain(entry->script) : lexicon->read(entry->json);
}

Names lexicon_names(const Lexicon *lexicon) {
    Names names = {0};
    for (size_t i = 0; i < (lexicon ? lexicon->entries.count : COUNT_OF(built_in)); i++) {
        ARRAY_PUSH(names, lexicon ? lexicon->entries.items[i].name : built_in[i].name);
    }
    return names;
}
