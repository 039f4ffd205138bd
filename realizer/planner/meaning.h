/* What the words of a sentence ask of the planner, by the rules of a repertoire. */
#pragma once

#include "bml/model/repertoire.h"
#include "bml/speech/voice.h"

typedef enum { BOUNDARY_NONE, BOUNDARY_PHRASE, BOUNDARY_SENTENCE } Boundary;

typedef struct {
    Emotion emotion; /* EMOTION_NONE if no word has one */
    float amount;
    bool is_from_symbol; /* such as an emoji */
} Mood;

static inline bool mood_is_negative(Mood mood) {
    return mood.emotion > EMOTION_SURPRISE && mood.emotion != EMOTION_NEUTRAL;
}

/* A greeting or a kind word, which bad news may well come with. */
static inline bool mood_is_polite(Mood mood) {
    return mood.emotion == EMOTION_HAPPINESS && mood.amount < 0.45F && !mood.is_from_symbol;
}

typedef struct {
    int rule;       /* or NONE */
    Boundary after; /* by its punctuation */
} WordMeaning;

enum { MAX_SENTENCE_WORDS = 40 };

/* To begin one, zero it and set `first`. */
typedef struct {
    size_t first, count; /* among the voice's words */
    WordMeaning words[MAX_SENTENCE_WORDS];
    bool is_closed;    /* no more words will join it */
    Mood good, bad;    /* the strongest of each */
    size_t good_word;  /* where that is */
    int negated_words; /* how many more the last negation applies to */
    bool has_negation;
} Sentence;

/* Reads on, as far as the sentence goes and its words have arrived. Where there is no punctuation,
 * a long pause ends it. */
void sentence_read(Sentence *sentence, const Repertoire *repertoire, const Voice *voice);

/* The rule for a word that has been read, which is RULE_LIST for an item of a list; or NONE.
 * `index` counts from the sentence's first word. */
int sentence_rule(const Sentence *sentence, const Repertoire *repertoire, size_t index);

/* The emotion that suits a word, by what has been read. It lasts until the word `*last`. */
Mood sentence_mood(const Sentence *sentence, size_t index, size_t *last);
