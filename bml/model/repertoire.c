#include "bml/model/repertoire.h"

#include "base/text.h"
#include "base/vocabulary.h"
#include "bml/speech/words.h"

#include <assert.h>
#include <search.h>
#include <string.h>
#include <utf8proc.h>

/* A pattern's folded text, with a space between its words. Each beginning of a phrase is there too,
 * so that a search knows when to try a longer one. */
typedef struct {
    char *key;
    int rule; /* NONE if it only begins a phrase */
    bool begins_phrase;
} Pattern;

enum { MAX_KEY_BYTES = 120 };

Repertoire *repertoire_create(Lexicon gestures) {
    static const char *const fixed_names[FIXED_RULE_COUNT] = {
        "beat", "pulse", "rest", "drop", "list", "weak", "abbreviation"};
    Repertoire *repertoire = memory_allocate(sizeof *repertoire);
    atomic_init(&repertoire->references, 1);
    repertoire->gestures = gestures;
    for (FixedRule rule = 0; rule < FIXED_RULE_COUNT; rule++) {
        repertoire_add_rule(repertoire, token_of(fixed_names[rule]));
    }
    return repertoire;
}

Repertoire *repertoire_retain(Repertoire *repertoire) {
    if (repertoire) {
        atomic_fetch_add(&repertoire->references, 1);
    }
    return repertoire;
}

static void destroy_pattern(void *pattern) {
    free(((Pattern *)pattern)->key);
    free(pattern);
}

void repertoire_release(Repertoire *repertoire) {
    if (!repertoire || atomic_fetch_sub(&repertoire->references, 1) > 1) {
        return;
    }
    lexicon_clear(&repertoire->gestures);
    ARRAY_FOREACH(rule, repertoire->rules) {
        free((*rule)->name);
        free(*rule);
    }
    free((void *)repertoire->rules.items);
    tdestroy(repertoire->patterns, destroy_pattern);
    free(repertoire);
}

int repertoire_add_rule(Repertoire *repertoire, Token name) {
    const float usual_chance = 0.6F;
    const float usual_amount = 0.5F;
    ConversationRule *rule = memory_allocate(sizeof *rule);
    *rule = (ConversationRule){memory_checked(strndup(name.text, name.length)), usual_chance,
                               .amount = usual_amount};
    ARRAY_PUSH(repertoire->rules, rule);
    return (int)repertoire->rules.count - 1;
}

int repertoire_find_rule(const Repertoire *repertoire, const char *name) {
    ARRAY_FOREACH(rule, repertoire->rules) {
        if (token_is(token_of(name), (*rule)->name)) {
            return (int)(rule - repertoire->rules.items);
        }
    }
    return NONE;
}

/* ---- Keys ---- */

typedef struct {
    char text[MAX_KEY_BYTES + sizeof "*"];
    bool is_too_long;
} Key;

static void append(Key *key, const char *text) {
    key->is_too_long = key->is_too_long || !text_append_whole(key->text, MAX_KEY_BYTES + 1, text);
}

/* Adds a word's key in one letter case and one spelling of its accents and its apostrophe, whatever
 * its script. */
static void append_word(Key *key, const char *word) {
    uint8_t *folded = utf8proc_NFKC_Casefold((const uint8_t *)word);
    append(key, *key->text ? " " : "");
    char *apostrophe = folded ? strstr((char *)folded, "’") : NULL;
    if (apostrophe) {
        *apostrophe = '\'';
        memmove(apostrophe + 1, apostrophe + strlen("’"), strlen(apostrophe + strlen("’")) + 1);
    }
    append(key, folded ? (const char *)folded : word);
    free(folded);
}

static int compare_patterns(const void *first, const void *second) {
    return strcmp(((const Pattern *)first)->key, ((const Pattern *)second)->key);
}

static Pattern *find(const Repertoire *repertoire, const char *key) {
    Pattern *const *found =
        tfind(&(Pattern){.key = (char *)key}, &repertoire->patterns, compare_patterns);
    return found ? *found : NULL;
}

static int rule_of(const Repertoire *repertoire, const char *key) {
    const Pattern *pattern = find(repertoire, key);
    return pattern ? pattern->rule : NONE;
}

/* ---- Adding patterns ---- */

/* Splits the text as a speech's is, so that a phrase in a script with no spaces matches too. */
static size_t split_phrase(const char *text, Key keys[MAX_PHRASE_WORDS]) {
    SayText split = {0};
    Report ignored = {0};
    say_text_add(&split, text, true, MAX_PHRASE_WORDS, &ignored, NULL);
    size_t count = split.words.count;
    for (size_t i = 0; count <= MAX_PHRASE_WORDS && i < count; i++) {
        char *written = say_text_word(&split, i);
        char *word = word_key(written);
        free(written);
        keys[i] = i > 0 ? keys[i - 1] : (Key){0};
        append_word(&keys[i], word);
        free(word);
    }
    report_clear(&ignored);
    say_text_clear(&split);
    return count;
}

/* An emoji may be followed by a mark that asks for its coloured form. */
static bool is_one_symbol(Token token) {
    static const char variation_selector[] = "\xEF\xB8\x8F";
    size_t length = token.length ? character_length(token.text) : SIZE_MAX;
    return length == token.length ||
           (length + strlen(variation_selector) == token.length &&
            strncmp(token.text + length, variation_selector, strlen(variation_selector)) == 0);
}

const char *pattern_refusal(const char *text) {
    Token token = token_of(text);
    if (!text_has_word(text)) {
        return is_one_symbol(token) ? NULL : "expected a word, a phrase or one symbol";
    }
    Key keys[MAX_PHRASE_WORDS];
    size_t count = split_phrase(text, keys);
    if (count == 0 || count > MAX_PHRASE_WORDS || keys[count - 1].is_too_long) {
        return "a phrase has from 1 to 6 words, and at most 120 bytes";
    }
    const char *star = strchr(text, '*');
    bool is_at_end = star == token.text || star == token.text + token.length - 1;
    return !star || (count == 1 && is_at_end && !strchr(star + 1, '*'))
               ? NULL
               : "a * goes at one end of a single word";
}

static Pattern *find_or_add(Repertoire *repertoire, const char *key) {
    Pattern *pattern = find(repertoire, key);
    if (!pattern) {
        pattern = memory_allocate(sizeof *pattern);
        *pattern = (Pattern){memory_copy_text(key), .rule = NONE};
        memory_checked(tsearch(pattern, &repertoire->patterns, compare_patterns));
    }
    return pattern;
}

static Key key_of_symbol(const char *text) {
    Key key = {0};
    memcpy(key.text, text, character_length(text));
    return key;
}

void repertoire_add_pattern(Repertoire *repertoire, const char *text, int rule) {
    Token token = token_of(text);
    if (!text_has_word(text)) {
        find_or_add(repertoire, key_of_symbol(token.text).text)->rule = rule;
        return;
    }
    Key keys[MAX_PHRASE_WORDS];
    size_t count = split_phrase(text, keys);
    assert(count > 0 && count <= MAX_PHRASE_WORDS);
    for (size_t i = 0; i + 1 < count; i++) {
        find_or_add(repertoire, keys[i].text)->begins_phrase = true;
    }
    char *key = memory_format("%s%s%s", *token.text == '*' ? "*" : "", keys[count - 1].text,
                              token.text[token.length - 1] == '*' ? "*" : "");
    find_or_add(repertoire, key)->rule = rule;
    free(key);
}

/* ---- Matching ---- */

static int match_part_of_word(const Repertoire *repertoire, const char *word) {
    char key[sizeof(Key)];
    size_t length = strlen(word);
    int rule = NONE;
    memcpy(key, word, length + 1);
    for (size_t kept = length; kept > 0 && rule == NONE; kept--) {
        memcpy(key + kept, "*", sizeof "*");
        rule = rule_of(repertoire, key);
    }
    memcpy(key + 1, word, length + 1);
    for (size_t skipped = 0; skipped < length && rule == NONE; skipped++) {
        key[skipped] = '*';
        rule = rule_of(repertoire, key + skipped);
    }
    return rule;
}

PhraseMatch repertoire_match(const Repertoire *repertoire, Mark *const *words, size_t count) {
    assert(count > 0);
    Key first = {0};
    append_word(&first, words[0]->key);
    PhraseMatch match = {NONE, 1};
    Key key = first;
    for (size_t length = 1; !key.is_too_long; length++) {
        const Pattern *pattern = find(repertoire, key.text);
        match = pattern && pattern->rule != NONE ? (PhraseMatch){pattern->rule, length} : match;
        if (!pattern || !pattern->begins_phrase || length == count) {
            break;
        }
        append_word(&key, words[length]->key);
    }
    match.rule = match.rule == NONE ? match_part_of_word(repertoire, first.text) : match.rule;
    return match;
}

int repertoire_match_symbol(const Repertoire *repertoire, const char *text) {
    return rule_of(repertoire, key_of_symbol(text).text);
}
