#include "realizer/planner/meaning.h"

#include "base/text.h"

#include <string.h>

static const BmlTime pause_between_sentences = MILLISECONDS(700);

enum { NEGATION_REACH_WORDS = 3, LONGEST_ITEM_WORDS = 4 };

/* What "not good" comes to. */
static const Mood denied_happiness = {EMOTION_SADNESS, 0.25F};

/* ---- Mood ---- */

/* Any bad news outranks all good news. */
static void add_mood(Sentence *sentence, const ConversationRule *rule, bool is_negated) {
    Mood mood = {rule->emotion, rule->amount};
    if (!mood.emotion || (is_negated && mood.emotion != EMOTION_HAPPINESS)) {
        return;
    }
    mood = is_negated ? denied_happiness : mood;
    int order = mood_is_negative(mood) - mood_is_negative(sentence->mood);
    if (order > 0 || (order == 0 && mood.amount > sentence->mood.amount)) {
        sentence->mood = mood;
    }
}

/* A polite word often comes with a refusal, as in "Thank you, but we cannot help". */
Mood sentence_mood(const Sentence *sentence) {
    bool is_doubtful = sentence->mood.emotion == EMOTION_HAPPINESS && sentence->has_negation &&
                       !sentence->has_happy_symbol;
    return is_doubtful ? (Mood){0} : sentence->mood;
}

/* ---- Reading ---- */

static bool has_motion(const Repertoire *repertoire, int index) {
    const ConversationRule *rule = index == NONE ? NULL : repertoire->rules.items[index];
    return rule && (rule->one_hand.count + rule->both_hands.count > 0 || rule->head);
}

static Boundary boundary_of(const char *symbol) {
    static const char *const marks[] = {
        [BOUNDARY_PHRASE] = ",;:—–，、；：،؛", [BOUNDARY_SENTENCE] = ".!?…。！？؟।"};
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
    for (; *text; text += character_length(text)) {
        if (char_class(code_point(text)) >= CHAR_LETTER) {
            word->after = BOUNDARY_NONE;
            continue;
        }
        word->after = (Boundary)later(word->after, boundary_of(text));
        int rule = repertoire_match_symbol(repertoire, text);
        if (rule != NONE) {
            add_mood(sentence, repertoire->rules.items[rule], false);
            sentence->has_happy_symbol |=
                repertoire->rules.items[rule]->emotion == EMOTION_HAPPINESS;
            word->rule = has_motion(repertoire, rule) ? rule : word->rule;
        }
    }
}

static void read_rule(Sentence *sentence, const ConversationRule *rule) {
    add_mood(sentence, rule, sentence->negated_words > 0);
    sentence->has_negation |= rule->negates;
    sentence->negated_words = rule->negates ? NEGATION_REACH_WORDS + 1 : sentence->negated_words;
}

/* Adds the next word, or the next phrase that a rule has. The rule goes to its last word. */
static void read_phrase(Sentence *sentence, const Repertoire *repertoire, Mark *const *words,
                        size_t count) {
    PhraseMatch match = repertoire_match(repertoire, words, count);
    if (match.rule != NONE) {
        read_rule(sentence, repertoire->rules.items[match.rule]);
    }
    for (size_t i = 0; i < match.length; i++) {
        WordMeaning *word = &sentence->words[sentence->count++];
        *word = (WordMeaning){.rule = i + 1 == match.length ? match.rule : RULE_WEAK};
        read_symbols(sentence, repertoire, words[i]->text, word);
        read_symbols(sentence, repertoire, words[i]->symbols, word);
        sentence->negated_words = word->after ? 0 : sentence->negated_words - 1;
        sentence->is_closed = word->after == BOUNDARY_SENTENCE;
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
    if (sentence->first + sentence->count == 0 && words->count > 0 && voice->say_text) {
        read_symbols(sentence, repertoire, voice->say_text->opening, &(WordMeaning){0});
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
