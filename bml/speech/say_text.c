#include "bml/speech/say_text.h"

#include "base/text.h"
#include "base/vocabulary.h"
#include "bml/language/limits.h"
#include "bml/speech/words.h"

/* A synthesizer's delay grows with the length of the sentence, so long sentences are split. */
enum { COMFORTABLE_SENTENCE_BYTES = 80, LONGEST_SENTENCE_BYTES = 200 };

static const char spaces[] = " \t\r\n";

typedef struct {
    SayText *say_text;
    Report *report;
    const Path *path;
    char word[MAX_WORD_BYTES + 1]; /* the word that is being read */
    size_t length;
} Scanner;

/* ---- Words ---- */

/* Punctuation that stands alone, such as a dash, goes with the word before it. */
static void end_word(Scanner *scanner) {
    SayText *say_text = scanner->say_text;
    scanner->word[scanner->length] = '\0';
    char **last = say_text->words.count ? &say_text->words.items[say_text->words.count - 1] : NULL;
    if (text_has_word(scanner->word)) {
        ARRAY_PUSH(say_text->words, memory_copy_text(scanner->word));
    } else if (last && scanner->length > 0 && strlen(*last) + scanner->length < MAX_WORD_BYTES) {
        char *longer = memory_format("%s %s", *last, scanner->word);
        free(*last);
        *last = longer;
    }
    scanner->length = 0;
}

/* Returns false if the word is too long. */
static bool read_character(Scanner *scanner, const char *character) {
    const uint32_t em_dash = 0x2014;
    const uint32_t ellipsis = 0x2026;
    uint32_t code = code_point(character);
    CharClass kind = char_class(code);
    size_t length = kind == CHAR_SPACE ? 0 : character_length(character);
    if (scanner->length + length > MAX_WORD_BYTES) {
        return false;
    }
    memcpy(scanner->word + scanner->length, character, length);
    scanner->length += length;
    if (kind == CHAR_SPACE || kind == CHAR_IDEOGRAPH || code == em_dash || code == ellipsis) {
        end_word(scanner);
    }
    return true;
}

/* ---- Tags ---- */

/* The length of the tag that `text` begins with, or 0 if it is only a "<". */
static size_t tag_length(const char *text) {
    const size_t longest = 2 * (size_t)MAX_ID_BYTES;
    if (*text != '<' || !text_base_letter((unsigned char)text[1 + (text[1] == '/')])) {
        return 0;
    }
    size_t length = 1;
    while (length < longest && text[length] && !strchr("<>", text[length])) {
        length++;
    }
    return text[length] == '>' ? length + 1 : 0;
}

/* The value of `key="…"` in the tag, or NULL. The caller frees it. */
static char *attribute(const char *tag, const char *key) {
    for (const char *at = strstr(tag, key); at; at = strstr(at + 1, key)) {
        const char *equals = at + strlen(key) + strspn(at + strlen(key), spaces);
        if (strchr(spaces, at[-1]) && *equals == '=') {
            const char *value = equals + 1 + strspn(equals + 1, spaces);
            bool is_quoted = *value == '"' || *value == '\'';
            size_t length = strcspn(value + is_quoted, is_quoted ? (char[]){*value, '\0'} : " />");
            return length > 0 ? memory_checked(strndup(value + is_quoted, length)) : NULL;
        }
    }
    return NULL;
}

static void read_tag(Scanner *scanner, const char *text, size_t length) {
    char *tag = memory_checked(strndup(text, length));
    const char *start = tag + 1 + (tag[1] == '/');
    Token name = {start, strcspn(start, " \t\r\n/>")};
    bool is_mark = token_is(name, "sync") || token_is(name, "mark");
    char *id = is_mark ? attribute(tag, token_is(name, "sync") ? "id" : "name") : NULL;
    if (id && strlen(id) <= MAX_ID_BYTES) {
        ARRAY_PUSH(scanner->say_text->marks, (SayTextMark){id, scanner->say_text->words.count});
    } else if (tag[1] != '/') {
        free(id);
        report_add(scanner->report, scanner->path,
                   "%s is passed over; the only markup is <sync id=\"NAME\"/>", excerpt(tag).text);
    }
    free(tag);
}

/* ---- Sentences ---- */

static bool is_abbreviation(const char *word) {
    static const char *const usual[] = {"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "vs."};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (strcmp(word, usual[i]) == 0) {
            return true;
        }
    }
    return word[1] == '.' && word[0] != 'I' && text_base_letter((unsigned char)word[0]);
}

static bool ends_with(const char *word, const char *signs) {
    size_t length = strlen(word);
    while (length > 1 && (strchr("\"')]*", word[length - 1]) || word[length - 1] & 0x80)) {
        length--;
    }
    return strchr(signs, word[length - 1]);
}

/* The time that a byte takes to say, in letters. A digit is a word of several letters. */
static size_t cost_of(char byte) {
    const size_t letters_a_digit = 6;
    return byte >= '0' && byte <= '9' ? letters_a_digit : !continues_character(byte);
}

size_t say_text_spoken_bytes(const char *word) {
    const size_t most_letters = 120;
    size_t bytes = 0;
    for (size_t cost = 0; word[bytes] && (cost += cost_of(word[bytes])) <= most_letters;) {
        bytes++;
    }
    return bytes;
}

static size_t spoken_length(const char *word) {
    size_t length = 1;
    for (; *word; word++) {
        length += cost_of(*word);
    }
    return length;
}

static void find_sentences(SayText *say_text) {
    size_t bytes = 0;
    for (size_t i = 0; i < say_text->words.count; i++) {
        const char *word = say_text->words.items[i];
        bytes += spoken_length(word);
        if (i + 1 == say_text->words.count || bytes >= LONGEST_SENTENCE_BYTES ||
            (ends_with(word, ".!?") && !is_abbreviation(word)) ||
            (ends_with(word, ",;:") && bytes >= COMFORTABLE_SENTENCE_BYTES)) {
            ARRAY_PUSH(say_text->sentence_ends, i + 1);
            bytes = 0;
        }
    }
}

const char *say_text_read(const char *text, SayText *say_text, Report *report, const Path *path) {
    Scanner scanner = {say_text, report, .path = path};
    while (*text && say_text->words.count + say_text->marks.count <= MAX_MARKS) {
        size_t length = tag_length(text);
        if (length > 0) {
            end_word(&scanner);
            read_tag(&scanner, text, length);
        } else if (!read_character(&scanner, text)) {
            return "a word is past the limit of 200 bytes";
        }
        text += length ? length : character_length(text);
    }
    end_word(&scanner);
    find_sentences(say_text);
    return say_text->words.count + say_text->marks.count > MAX_MARKS
               ? "this is past the limit of " MAX_MARKS_TEXT
               : NULL;
}

void say_text_clear(SayText *say_text) {
    ARRAY_FOREACH(word, say_text->words) {
        free(*word);
    }
    ARRAY_FOREACH(mark, say_text->marks) {
        free(mark->id);
    }
    ARRAY_CLEAR(say_text->words);
    ARRAY_CLEAR(say_text->sentence_ends);
    ARRAY_CLEAR(say_text->marks);
}

size_t say_text_bytes(const SayText *say_text) {
    size_t bytes = say_text->sentence_ends.capacity * sizeof(size_t);
    ARRAY_FOREACH(word, say_text->words) {
        bytes += sizeof *word + strlen(*word);
    }
    ARRAY_FOREACH(mark, say_text->marks) {
        bytes += sizeof *mark + strlen(mark->id);
    }
    return bytes;
}
