#include "bml/speech/say_text.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/vocabulary.h"
#include "bml/speech/words.h"

#include <string.h>

static const char spaces[] = " \t\r\n";

/* Punctuation that ends a clause, and that seldom has more of a word after it. */
static const char closing_marks[] = ",;!?，、；！？。،؛؟।";

/* Punctuation that may end a clause. */
static const char other_marks[] = ".:：…—–\n";

/* Punctuation after which the next word follows with no space. */
static const char wide_marks[] = "，、；：！？。";

static bool is_among(const char *character, const char *marks) {
    bool is_ascii_letter = small_letter(*character) >= 'a' && small_letter(*character) <= 'z';
    return !is_ascii_letter &&
           memmem(marks, strlen(marks), character, character_length(character)) != NULL;
}

/* The start of the character before `end`. */
static const char *character_before(const char *end) {
    do {
        end--;
    } while (continues_character(*end));
    return end;
}

/* Thai and its neighbours end a clause with a space. */
static bool is_break(const char *character, bool has_before) {
    if (*character == ' ') {
        return has_before && char_is_unspaced(code_point(character_before(character)));
    }
    return is_among(character, closing_marks) || is_among(character, other_marks);
}

static void append(SayText *say_text, const char *text, size_t length) {
    size_t at = say_text->text.count;
    for (size_t i = 0; i < length; i++) {
        ARRAY_PUSH(say_text->text, text[i]);
    }
    ARRAY_PUSH(say_text->text, '\0');
    say_text->text.count--;
    for (const char *next = say_text->text.items + at; *next; next += character_length(next)) {
        at += character_length(next);
        say_text->is_in_code ^= *next == '`';
        say_text->last_break =
            is_break(next, next > say_text->text.items) ? at : say_text->last_break;
    }
}

static bool ends_in_space(const SayText *say_text) {
    return say_text->text.count == 0 ||
           strchr(spaces, say_text->text.items[say_text->text.count - 1]);
}

/* ---- Tags ---- */

/* The length of the tag that `text` begins with; 0 if it is only a "<", or a link in angle
 * brackets; or SIZE_MAX if the text ends before that can be told. */
static size_t tag_length(const char *text) {
    const size_t longest = 2 * (size_t)MAX_ID_BYTES;
    if (*text != '<') {
        return 0;
    }
    const char *name = text + 1 + (text[1] == '/');
    size_t length = 1;
    while (length < longest && text[length] && !strchr("<>", text[length])) {
        length++;
    }
    const char *after = name;
    while (after < text + length && !strchr(" \t\r\n:@", *after)) {
        after++;
    }
    bool is_link = *after == '@' || strncmp(after, "://", strlen("://")) == 0;
    if (*name && (!text_base_letter((unsigned char)*name) || is_link)) {
        return 0;
    }
    return text[length] == '>' ? length + 1 : text[length] ? 0 : SIZE_MAX;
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

static void read_tag(SayText *say_text, const char *tag, Report *report, const Path *path) {
    const char *start = tag + 1 + (tag[1] == '/');
    Token name = {start, strcspn(start, " \t\r\n/>")};
    bool is_mark = token_is(name, "sync") || token_is(name, "mark");
    char *id = is_mark ? attribute(tag, token_is(name, "sync") ? "id" : "name") : NULL;
    if (id && strlen(id) <= MAX_ID_BYTES) {
        ARRAY_PUSH(say_text->marks, (SayTextMark){id, say_text->words.count});
    } else {
        free(id);
        if (tag[1] != '/' && !say_text->is_in_code) {
            report_add(report, path, "%s is passed over; the only tag is <sync id=\"NAME\"/>",
                       excerpt(tag).text);
        }
    }
    if (!is_mark) {
        append(say_text, tag, strlen(tag));
    }
    say_text->follows_mark = is_mark;
}

/* ---- Words ---- */

/* The length of the word, or of the symbols, that `text` begins with; or SIZE_MAX if more of it may
 * follow. No letter will follow "there,", though a digit may follow "3,". */
static size_t token_length(const char *text, bool is_closed) {
    const uint32_t em_dash = 0x2014;
    const uint32_t ellipsis = 0x2026;
    size_t length = 0;
    bool has_wide_mark = false;
    for (const char *next = text; *next; next = text + length) {
        uint32_t code = code_point(next);
        size_t tag = length > 0 ? tag_length(next) : 0;
        if (tag == SIZE_MAX && !is_closed) {
            return SIZE_MAX;
        }
        if (has_wide_mark && char_class(code) >= CHAR_LETTER) {
            return length;
        }
        has_wide_mark |= is_among(next, wide_marks);
        if (char_class(code) == CHAR_SPACE || (tag > 0 && tag != SIZE_MAX) ||
            length + character_length(next) > MAX_WORD_BYTES) {
            return length;
        }
        length += character_length(next);
        if (char_is_unspaced(code) || code == em_dash || code == ellipsis) {
            return length;
        }
    }
    const char *last = character_before(text + length);
    bool follows_digit = last > text && last[-1] >= '0' && last[-1] <= '9';
    bool is_link = memchr(text, '/', length) || memchr(text, '&', length);
    return is_closed || (is_among(last, closing_marks) && !follows_digit && !is_link) ? length
                                                                                      : SIZE_MAX;
}

/* Symbols are read out with the word before them, unless a clause or a line ends between. */
static void add_symbols(SayText *say_text, const char *symbols) {
    size_t start = say_text->text.count;
    SayWord *word =
        say_text->words.count ? &say_text->words.items[say_text->words.count - 1] : NULL;
    if (word && (word->end == start || say_text->last_break < word->start + word->length)) {
        word->end = start + strlen(symbols);
    }
    text_append_whole(word ? word->symbols : say_text->opening, sizeof(Symbols), symbols);
    append(say_text, symbols, strlen(symbols));
}

static void add_token(SayText *say_text, const char *token) {
    if (!text_has_word(token)) {
        add_symbols(say_text, token);
    } else {
        if (say_text->follows_mark && !ends_in_space(say_text) &&
            !char_is_unspaced(code_point(token))) {
            append(say_text, " ", 1);
        }
        size_t start = say_text->text.count;
        ARRAY_PUSH(say_text->words, (SayWord){start, strlen(token), .end = start + strlen(token)});
        append(say_text, token, strlen(token));
    }
    say_text->follows_mark = false;
}

/* Reads a space, a tag or a token. Returns its length, or SIZE_MAX if it is not finished. */
static size_t read_next(SayText *say_text, const char *text, bool is_closed, Report *report,
                        const Path *path) {
    if (char_class(code_point(text)) == CHAR_SPACE) {
        bool is_doubled = say_text->follows_mark && *text == ' ' && ends_in_space(say_text);
        append(say_text, text, is_doubled ? 0 : character_length(text));
        say_text->follows_mark = false;
        return character_length(text);
    }
    size_t tag = tag_length(text);
    tag = tag == SIZE_MAX && is_closed ? 0 : tag;
    size_t length = tag ? tag : token_length(text, is_closed);
    if (length != SIZE_MAX) {
        char *item = memory_checked(strndup(text, length));
        if (tag) {
            read_tag(say_text, item, report, path);
        } else {
            add_token(say_text, item);
        }
        free(item);
    }
    return length;
}

/* ---- The text ---- */

void say_text_add(SayText *say_text, const char *text, bool is_closed, size_t most, Report *report,
                  const Path *path) {
    char *whole = memory_format("%s%s", say_text->unfinished ? say_text->unfinished : "", text);
    size_t limit = say_text->words.count + say_text->marks.count + most;
    const char *next = whole;
    append(say_text, "", 0);
    while (*next && say_text->words.count + say_text->marks.count <= limit) {
        size_t length = read_next(say_text, next, is_closed, report, path);
        if (length == SIZE_MAX) {
            break;
        }
        next += length;
    }
    say_text->is_closed = is_closed;
    free(say_text->unfinished);
    say_text->unfinished = *next ? memory_copy_text(next) : NULL;
    free(whole);
}

void say_text_clear(SayText *say_text) {
    ARRAY_FOREACH(mark, say_text->marks) {
        free(mark->id);
    }
    free(say_text->text.items);
    free(say_text->unfinished);
    free(say_text->words.items);
    free(say_text->marks.items);
    *say_text = (SayText){0};
}

size_t say_text_bytes(const SayText *say_text) {
    const size_t usual_id_bytes = 32;
    return say_text->text.capacity + say_text->words.capacity * sizeof(SayWord) +
           say_text->marks.capacity * (sizeof(SayTextMark) + usual_id_bytes);
}

TextEnding say_text_ending(const SayText *say_text) {
    const char *text = say_text->unfinished;
    if (!text) {
        return ENDING_OTHER;
    }
    const char *end = text + strlen(text);
    while (end - 1 > text && strchr("\"')*_", end[-1])) {
        end--;
    }
    const char *last = character_before(end);
    if (!is_among(last, other_marks) && !is_among(last, closing_marks)) {
        return ENDING_OTHER;
    }
    const char *doubtful = strpbrk(text, "0123456789/@&.(");
    bool begins_link = strncmp(text, "http", strlen("http")) == 0 || strcmp(text, "www.") == 0;
    bool is_initial = last == text + 1 && *last == '.';
    return (doubtful && doubtful < last) || begins_link || is_initial ? ENDING_POSSIBLE
                                                                      : ENDING_LIKELY;
}

char *say_text_word(const SayText *say_text, size_t index) {
    const SayWord *word = &say_text->words.items[index];
    return memory_checked(strndup(say_text->text.items + word->start, word->length));
}
