#include "server/voice/reading/reader.h"

#include "base/report.h"
#include "base/text.h"
#include "server/voice/reading/characters.h"

enum { MAX_WARNINGS = 4, MAX_MARK_BYTES = 12 };

/* A character of three bytes or more is usually a syllable. */
enum { SYLLABLE_LETTERS = 2, DIGIT_LETTERS = MAX_WORD_LETTERS / MAX_WORD_DIGITS };

Origin reader_origin(const Reader *reader, const char *at) {
    return reader->plain->origins.items[at - reader->plain->text.items];
}

size_t written_words_before(const WrittenText *written, size_t offset) {
    size_t low = 0;
    for (size_t high = written->word_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (written->ends[middle] <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t letters_in(const char *word) {
    size_t letters = 0;
    for (; *word; word += character_length(word)) {
        letters += is_digit(*word) ? DIGIT_LETTERS : is_unspaced(word) ? SYLLABLE_LETTERS : 1;
    }
    return letters;
}

static void add_word(Reader *reader, const char *at, const char *word, const char *end) {
    size_t count = reader->reading.words.count;
    size_t earliest = count ? reader->reading.words.items[count - 1].written : 0;
    size_t written = written_words_before(reader->written, reader_origin(reader, at).offset);
    char *text = memory_format("%s%.*s", reader->opening, (int)(end - word), word);
    ARRAY_PUSH(reader->reading.words,
               (SpokenWord){.text = text, .written = written > earliest ? written : earliest});
    reader->early_warnings = count ? reader->early_warnings : reader->reading.warnings.count;
    reader->letters += letters_in(text) + 1;
    reader->opening[0] = '\0';
    reader->marks = 0;
    reader->next_break = BREAK_TIGHT;
    reader->heard++;
}

void say(Reader *reader, const char *at, const char *words) {
    for (; *words; words = skip_space(word_end(words))) {
        add_word(reader, at, words, word_end(words));
    }
}

void say_as_written(Reader *reader, const char *at, const char *end) {
    add_word(reader, at, at, end);
}

void punctuate(Reader *reader, const char *marks) {
    reader->marks += strlen(marks);
    if (reader->reading.words.count > 0 && reader->marks <= MAX_MARK_BYTES) {
        char **text = &reader->reading.words.items[reader->reading.words.count - 1].text;
        char *longer = memory_format("%s%s", *text, marks);
        free(*text);
        *text = longer;
    }
    reader->heard++;
}

void reading_warn(Reading *reading, char *warning) {
    if (reading->warnings.count < MAX_WARNINGS) {
        ARRAY_PUSH(reading->warnings, warning);
        return;
    }
    if (reading->warnings.count == MAX_WARNINGS) {
        ARRAY_PUSH(reading->warnings, memory_copy_text("more of this text is not spoken"));
    }
    free(warning);
}

const char *pass_over(Reader *reader, const char *at, const char *end, const char *reason) {
    char *text = memory_checked(strndup(at, (size_t)(end - at)));
    reading_warn(&reader->reading,
                 memory_format("\"%s\" is not spoken: %s", excerpt(text).text, reason));
    free(text);
    reader->heard++;
    return end;
}
