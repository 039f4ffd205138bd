/* Words, in English and in other languages, and addresses. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

#include <strings.h>
#include <unicode/ubrk.h>
#include <unicode/utext.h>

enum { MAX_HOST_BYTES = 100, MAX_FOREIGN_WORD_BYTES = 400, MAX_JOINING_MARKS = 4 };

const char *read_overlong_word(Reader *reader, const char *at) {
    size_t letters = 0;
    size_t digits = 0;
    const char *end = at;
    /* Hyphens join the parts of a UUID. */
    for (; (is_letter_or_digit(end) && !is_unspaced(end)) ||
           (end > at && *end == '-' && letters > 0 && digits > 0);
         end += character_length(end)) {
        digits += is_digit(*end);
        letters += is_letter(end);
    }
    bool is_overlong = letters + digits * (MAX_WORD_LETTERS / MAX_WORD_DIGITS) > MAX_WORD_LETTERS;
    return is_overlong ? pass_over(reader, at, end, "it is too long to say") : NULL;
}

/* ---- Addresses ---- */

static bool begins_with_www(const char *at) {
    return strncasecmp(at, "www.", strlen("www.")) == 0;
}

/* What follows the scheme of the URL at `at`, or NULL if there is no URL. */
static const char *authority_start(const char *at) {
    if (begins_with_www(at) && is_letter_or_digit(at + strlen("www."))) {
        return at;
    }
    return letters_end(at) > at ? after_prefix(letters_end(at), "://") : NULL;
}

/* The punctuation at its end is the sentence's. */
static const char *address_end(const char *host) {
    const char *end = host;
    while (*end && !is_space(*end) && !character_is_in(end, "<>\"|—“”，。、！？") &&
           !is_unspaced(end)) {
        end += character_length(end);
    }
    while (*end && end > host && is_one_of(end[-1], ".,;:!?)]'")) {
        end--;
    }
    return end;
}

static void say_host(Reader *reader, const char *at, const char *end) {
    while (at < end) {
        const char *next = read_english_word(reader, at);
        if (!next && is_digit(*at)) {
            next = digits_end(at);
            say(reader, at, at[-1] == '.' ? "dot" : "");
            say_digits(reader, at, next);
        }
        at = next ? next : at + character_length(at);
    }
}

const char *read_address(Reader *reader, const char *at) {
    const char *host = authority_start(at);
    if (!host) {
        return NULL;
    }
    const char *end = address_end(host);
    const char *user_end = memchr(host, '@', strcspn(host, "/?# \n"));
    host = user_end && user_end < end ? user_end + 1 : host; /* it may hold a password */
    host += begins_with_www(host) && host + strlen("www.") < end ? strlen("www.") : 0;
    const char *host_end = host;
    while (host_end < end && (is_letter_or_digit(host_end) || is_one_of(*host_end, ".-"))) {
        host_end += character_length(host_end);
    }
    if (host_end == host || host_end - host > MAX_HOST_BYTES) {
        return pass_over(reader, at, end, "the address has no host that can be said");
    }
    if (reader->is_english) {
        say_host(reader, host, host_end);
    } else {
        say_as_written(reader, host, host_end);
    }
    return end;
}

/* ---- Scripts without spaces ---- */

static UBreakIterator *word_breaker;

void words_begin(const PlainText *plain) {
    UErrorCode error = U_ZERO_ERROR;
    word_breaker =
        word_breaker ? word_breaker : memory_checked(ubrk_open(UBRK_WORD, "", NULL, 0, &error));
    UText text = UTEXT_INITIALIZER;
    utext_openUTF8(&text, plain->text.items, (int64_t)plain->text.count, &error);
    ubrk_setUText(word_breaker, &text, &error);
    utext_close(&text);
}

/* Marks the last word as joined to the one before, if no space is written between them. */
static void join_if_unspaced(Reader *reader, const char *at) {
    const char *before = previous_character(at);
    for (int i = 0; i < MAX_JOINING_MARKS && !is_space(*before) && !is_letter_or_digit(before);
         i++) {
        before = previous_character(before);
    }
    reader->reading.words.items[reader->reading.words.count - 1].is_joined =
        !is_space(*before) && (is_unspaced(at) || is_unspaced(before));
}

const char *read_unspaced_word(Reader *reader, const char *at) {
    if (!is_unspaced(at)) {
        return NULL;
    }
    const char *text = reader->plain->text.items;
    const char *boundary = text + ubrk_following(word_breaker, (int32_t)(at - text));
    const char *end = at + character_length(at);
    while (end < boundary && is_letter(end) && end - at < MAX_WORD_LETTERS) {
        end += character_length(end);
    }
    say_as_written(reader, at, end);
    join_if_unspaced(reader, at);
    /* These scripts put a space where others put a comma, and beside numbers and foreign words. */
    reader->next_break = *end == ' ' && is_unspaced(end + 1) ? BREAK_CLAUSE : BREAK_WORD;
    return end;
}

/* ---- Scripts with spaces ---- */

static bool is_foreign_part(const char *at) {
    return *at && !is_space(*at) && !is_unspaced(at) && !is_emoji(at) &&
           !is_one_of(*at, "|[]{}_`") && !character_is_in(at, "—…") && !is_closing_mark(at);
}

const char *read_foreign_word(Reader *reader, const char *at) {
    const char *end = at + character_length(at);
    while (end - at < MAX_FOREIGN_WORD_BYTES &&
           (is_foreign_part(end) ||
            (character_is_in(end, ".,:'’") && is_foreign_part(end + character_length(end))))) {
        end += character_length(end);
    }
    say_as_written(reader, at, end);
    join_if_unspaced(reader, at);
    bool is_prose = is_letter(at) && is_letter(previous_character(end));
    reader->next_break = is_prose ? BREAK_WORD : BREAK_TIGHT;
    return end;
}

const char *read_foreign_sign(Reader *reader, const char *at) {
    const char *next = at + character_length(at);
    bool is_sign = character_is_in(at, "-–") && *next != '-' && !is_letter(next) &&
                   (is_foreign_part(next) || (is_digit(at[-2]) && is_digit(*skip_space(next))));
    return is_sign ? read_foreign_word(reader, at) : NULL;
}

/* The end of the first word of "parseHTTPHeader". */
static const char *identifier_part_end(const char *at, const char *end) {
    for (const char *next = at + character_length(at); next < end; next += character_length(next)) {
        bool begins_word = is_lower(next + character_length(next)) && next + 2 < end;
        if (is_upper(next) && (is_lower(previous_character(next)) || begins_word)) {
            return next;
        }
    }
    return end;
}

/* Apostrophes and hyphens are inside a word, but "twenty-five" is two, as "25" is. */
static const char *prose_word_end(const char *at) {
    const char *end = letters_end(at);
    bool is_tens =
        *end == '-' && word_is_in(at, "twenty thirty forty fifty sixty seventy eighty ninety");
    while (!is_tens && end - at < MAX_WORD_LETTERS && character_is_in(end, "'’-")) {
        const char *next = end + character_length(end);
        if (letters_end(next) == next || letters_end(next) - next > MAX_WORD_LETTERS) {
            break;
        }
        end = letters_end(next);
    }
    return end;
}

/* The dot of "example.org" or ".env" is said with what follows it, as a part may end at a dot. */
static bool follows_spoken_dot(const Reader *reader, const char *at) {
    if (at[-1] != '.' || at[-2] == '.' || begins_with_www(previous_word(at - 1))) {
        return false;
    }
    return !is_upper(at) || is_space(at[-2]) || reader_origin(reader, at).is_code ||
           is_upper(at + character_length(at));
}

static void straighten_apostrophes(char *word) {
    for (char *curly = strstr(word, "’"); curly; curly = strstr(curly, "’")) {
        *curly = '\'';
        memmove(curly + 1, curly + strlen("’"), strlen(curly + strlen("’")) + 1);
    }
}

const char *read_english_word(Reader *reader, const char *at) {
    if (letters_end(at) == at) {
        return NULL;
    }
    bool is_code = reader_origin(reader, at).is_code;
    const char *end = is_code ? identifier_part_end(at, letters_end(at)) : prose_word_end(at);
    say(reader, at, follows_spoken_dot(reader, at) ? "dot" : "");
    say_as_written(reader, at, end);
    straighten_apostrophes(reader->reading.words.items[reader->reading.words.count - 1].text);
    if (*end == ' ' && is_letter(end + 1)) {
        bool begins_phrase = word_is_in(end + 1, "and but or because so that which who when where "
                                                 "while if unless until although with without from "
                                                 "for in on at by before after");
        reader->next_break = begins_phrase ? BREAK_PHRASE : BREAK_WORD;
    }
    return end;
}
