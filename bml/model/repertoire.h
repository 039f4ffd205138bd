/* What the planner draws on: the named gestures, and the rules that tie words to motion.
 * docs/conversation.md describes the rules' file. A block retains its context's repertoire. */
#pragma once

#include "bml/model/lexicon.h"

enum { MAX_RULE_GESTURES = 32, MAX_PHRASE_WORDS = 6 };

typedef struct {
    int count;
    int entries[MAX_RULE_GESTURES]; /* indexes in the lexicon */
} GestureChoices;

typedef struct {
    char *name;
    float chance; /* that a word of the rule gets its gesture, at the highest expressivity */
    GestureChoices one_hand, both_hands;
    bool alternates; /* it takes the hand that the last one-handed gesture did not */
    HeadLexeme head;
    Lexeme lexeme;
    Emotion emotion;
    float amount; /* of the emotion */
    bool negates;
    bool contrasts; /* it takes back the good news before it */
} ConversationRule;

/* The rules that the planner uses whatever the words. They are the first in the repertoire. */
typedef enum {
    RULE_BEAT,
    RULE_PULSE,
    RULE_REST,
    RULE_DROP,
    RULE_LIST,
    RULE_WEAK,
    RULE_ABBREVIATION,
    FIXED_RULE_COUNT
} FixedRule;

typedef struct Repertoire {
    atomic_uint references;
    Lexicon gestures;
    ARRAY(ConversationRule *) rules; /* none is ever moved or removed */
    void *patterns;                  /* a tree of <search.h> */
} Repertoire;

/* Takes over `gestures`. The caller has the one reference. */
Repertoire *repertoire_create(Lexicon gestures);

/* NULL is allowed in both. */
Repertoire *repertoire_retain(Repertoire *repertoire);
void repertoire_release(Repertoire *repertoire);

/* Copies the name, and returns the new rule's index. */
int repertoire_add_rule(Repertoire *repertoire, Token name);

/* The index of the rule with that name, in any letter case, or NONE. */
int repertoire_find_rule(const Repertoire *repertoire, const char *name);

/* Why the text is not a pattern, or NULL. A pattern is a word, a word with a `*` at one end, a
 * phrase, or one symbol such as an emoji. */
const char *pattern_refusal(const char *text);

/* Gives a valid pattern to the rule, and takes it from any rule that had it. */
void repertoire_add_pattern(Repertoire *repertoire, const char *text, int rule);

typedef struct {
    int rule;      /* or NONE */
    size_t length; /* in words */
} PhraseMatch;

/* Matches the longest phrase that the words begin with, or else the first word: whole, by its
 * longest beginning, or by its longest ending. */
PhraseMatch repertoire_match(const Repertoire *repertoire, Mark *const *words, size_t count);

/* The rule of the symbol that `text` begins with, or NONE. */
int repertoire_match_symbol(const Repertoire *repertoire, const char *text);
