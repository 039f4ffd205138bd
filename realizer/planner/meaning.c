#include "realizer/planner/meaning.h"

#include "base/text.h"

#include <string.h>

static const BmlTime pause_between_sentences = MILLISECONDS(700);

enum { NEGATION_REACH_WORDS = 3, LONGEST_ITEM_WORDS = 4 };

/* What "not good" comes to. */
static const Mood denied_happiness = {EMOTION_SADNESS, .amount = 0.25F};

/* Bad news up to the first amount is mild, and good news from the second is a joy. */
static const float mild_amount = 0.3F, joyful_amount = 0.6F;

/* ---- Mood ---- */

static void add_mood(Sentence *sentence, Mood mood) {
    if (mood_is_negative(mood) && mood.amount > sentence->bad.amount) {
        sentence->bad = mood;
    } else if (mood.emotion && !mood_is_negative(mood) &&
               (mood.is_from_symbol != sentence->good.is_from_symbol
                    ? mood.is_from_symbol
                    : mood.amount > sentence->good.amount)) {
        sentence->good = mood;
        sentence->good_word = sentence->count;
    }
}

/* The last word of the phrase that has that word. */
static size_t phrase_end(const Sentence *sentence, size_t index) {
    while (index + 1 < sentence->count && !sentence->words[index].after) {
        index++;
    }
    return index;
}

/* A wrong smile is far worse than a missing one. So any bad news rules one out, as does a negation,
 * and a polite one lasts only for its own phrase. */
Mood sentence_mood(const Sentence *sentence, size_t index, size_t *last) {
    Mood good = sentence->good;
    *last = mood_is_polite(good) && !sentence->bad.emotion ? phrase_end(sentence, index)
                                                           : sentence->count - 1;
    if (sentence->bad.emotion) {
        return sentence->bad.amount <= mild_amount && good.amount >= joyful_amount ? (Mood){0}
                                                                                   : sentence->bad;
    }
    bool is_doubtful =
        good.emotion == EMOTION_HAPPINESS && sentence->has_negation && !good.is_from_symbol;
    bool is_elsewhere = mood_is_polite(good) && phrase_end(sentence, sentence->good_word) != *last;
    return is_doubtful || is_elsewhere ? (Mood){0} : good;
}

/* ---- Reading ---- */

static bool has_motion(const Repertoire *repertoire, int index) {
    const ConversationRule *rule = index == NONE ? NULL : repertoire->rules.items[index];
    return rule && (rule->one_hand.count + rule->both_hands.count > 0 || rule->head);
}

static Boundary boundary_of(const char *symbol) {
    static const char *const marks[] = {
        [BOUNDARY_PHRASE] = ",;:…—–，、；：،؛", [BOUNDARY_SENTENCE] = ".!?。！？؟।"};
    char character[sizeof "\U0010FFFF"] = "";
    memcpy(character, symbol, character_length(symbol));
    Boundary boundary = BOUNDARY_SENTENCE;
    while (boundary && !strstr(marks[boundary], character)) {
        boundary--;
    }
    return boundary;
}

/* Reads the punctuation and the emoji in `text`. A symbol's motion outranks the word's. */
static void read_symbols(Sentence *sentence, const Repertoire *repertoire, const char *text,
                         WordMeaning *word) {
    for (const char *next = text; *next; next += character_length(next)) {
        if (char_class(code_point(next)) >= CHAR_LETTER) {
            word->after = BOUNDARY_NONE;
            continue;
        }
        bool is_ellipsis = *next == '.' && (next[1] == '.' || (next > text && next[-1] == '.'));
        bool abbreviates = *next == '.' && word->rule == RULE_ABBREVIATION;
        word->after = (Boundary)later(word->after, is_ellipsis   ? BOUNDARY_PHRASE
                                                   : abbreviates ? BOUNDARY_NONE
                                                                 : boundary_of(next));
        int index = repertoire_match_symbol(repertoire, next);
        if (index != NONE) {
            const ConversationRule *rule = repertoire->rules.items[index];
            add_mood(sentence, (Mood){rule->emotion, rule->amount, true});
            word->rule = has_motion(repertoire, index) ? index : word->rule;
        }
    }
}

/* Returns whether the rule's motion still fits, which it does not after a negation. */
static bool read_rule(Sentence *sentence, const ConversationRule *rule) {
    bool is_negated = sentence->negated_words > 0;
    if (!is_negated || rule->emotion == EMOTION_HAPPINESS) {
        add_mood(sentence,
                 is_negated ? denied_happiness : (Mood){rule->emotion, .amount = rule->amount});
    }
    if (rule->contrasts && !sentence->good.is_from_symbol) {
        sentence->good = (Mood){0};
    }
    sentence->has_negation |= rule->negates;
    sentence->negated_words = rule->negates     ? NEGATION_REACH_WORDS + 1
                              : rule->contrasts ? 0
                                                : sentence->negated_words;
    return !is_negated || rule->negates || rule->contrasts;
}

/* Adds the next word, or the next phrase that a rule has. The rule goes to its last word. */
static void read_phrase(Sentence *sentence, const Repertoire *repertoire, Mark *const *words,
                        size_t count) {
    PhraseMatch match = repertoire_match(repertoire, words, count);
    if (match.rule >= FIXED_RULE_COUNT &&
        !read_rule(sentence, repertoire->rules.items[match.rule])) {
        match.rule = NONE;
    }
    for (size_t i = 0; i < match.length; i++) {
        WordMeaning word = {.rule = i + 1 == match.length ? match.rule : RULE_WEAK};
        read_symbols(sentence, repertoire, words[i]->text, &word);
        read_symbols(sentence, repertoire, words[i]->symbols, &word);
        sentence->words[sentence->count++] = word;
        sentence->negated_words = word.after ? 0 : sentence->negated_words - 1;
        sentence->is_closed = word.after == BOUNDARY_SENTENCE;
    }
}

/* How many words from there on could be one phrase, which punctuation does not divide. */
static size_t words_in_reach(Mark *const *words, size_t most) {
    size_t count = 1;
    for (; count < most && count < MAX_PHRASE_WORDS; count++) {
        const char *text = words[count - 1]->text;
        if (strchr(",.;:!?", text[strlen(text) - 1]) || *words[count - 1]->symbols) {
            break;
        }
    }
    return count;
}

static bool follows_long_pause(const Voice *voice, size_t index) {
    Mark *const *words = voice->marks.words.items;
    return index < voice->timed_words &&
           words[index]->time - words[index - 1]->end >= pause_between_sentences;
}

void sentence_read(Sentence *sentence, const Repertoire *repertoire, const Voice *voice) {
    const MarkList *words = &voice->marks.words;
    if (sentence->first + sentence->count == 0 && words->count > 0) {
        read_symbols(sentence, repertoire, voice->text.opening, &(WordMeaning){0});
    }
    for (size_t next;
         !sentence->is_closed && (next = sentence->first + sentence->count) < words->count;) {
        size_t room = MAX_SENTENCE_WORDS - sentence->count;
        if (room == 0 || (sentence->count > 0 && follows_long_pause(voice, next))) {
            sentence->is_closed = true;
        } else {
            size_t most = room < words->count - next ? room : words->count - next;
            read_phrase(sentence, repertoire, words->items + next,
                        words_in_reach(words->items + next, most));
        }
    }
}

/* ---- Lists ---- */

/* The nearest word in that direction that has punctuation after it, if it is only an item away. */
static Boundary boundary_nearby(const Sentence *sentence, size_t index, int step) {
    for (int i = 1; i <= LONGEST_ITEM_WORDS; i++) {
        size_t other = index + (size_t)(i * step); /* below 0 it wraps, and is out of range */
        if (other < sentence->count && sentence->words[other].after) {
            return sentence->words[other].after;
        }
    }
    return BOUNDARY_NONE;
}

/* An item ends with punctuation, and a comma parts it from a short neighbour. One comma after a
 * sentence's first word, as in "Well, I agree", makes no list. */
static bool ends_list_item(const Sentence *sentence, size_t index) {
    int commas = 0;
    for (size_t i = 1; i < sentence->count; i++) {
        commas += sentence->words[i].after == BOUNDARY_PHRASE;
    }
    Boundary own = sentence->words[index].after;
    return own && commas > 0 &&
           (boundary_nearby(sentence, index, -1) == BOUNDARY_PHRASE ||
            (own == BOUNDARY_PHRASE && boundary_nearby(sentence, index, 1)));
}

int sentence_rule(const Sentence *sentence, const Repertoire *repertoire, size_t index) {
    assert(index < sentence->count);
    int rule = sentence->words[index].rule;
    return !has_motion(repertoire, rule) && ends_list_item(sentence, index) ? RULE_LIST : rule;
}
