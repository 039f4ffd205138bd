/* Punctuation: what a voice should hear of it, and where it ends a clause or a sentence. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/ustring.h>

/* How much text on each side of a full stop the sentence breaker is shown. */
enum { CONTEXT_BYTES = 32, LONGEST_LABEL_BYTES = 100 };

static const char dashes[] = "-–—―‐‑‒";

static bool has_property(const char *at, UProperty property) {
    return u_hasBinaryProperty((UChar32)code_point(at), property);
}

/* ICU's English abbreviations include "Yes." and lack "Dr.", so English has its own rules. */
static UBreakIterator *sentence_breaker(const Reader *reader) {
    static UBreakIterator *breaker;
    static char open_locale[ULOC_FULLNAME_CAPACITY];
    char locale[ULOC_FULLNAME_CAPACITY] = "en";
    const char *lang = reader->written->lang;
    if (!reader->is_english) {
        size_t length = strspn(lang, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        snprintf(locale, sizeof locale, "%.*s@ss=standard", length <= 3 ? (int)length : 0, lang);
    }
    if (strcmp(locale, open_locale) != 0) {
        ubrk_close(breaker);
        breaker = memory_checked(ubrk_open(UBRK_SENTENCE, locale, NULL, 0, &(UErrorCode){0}));
        memcpy(open_locale, locale, sizeof locale);
    }
    return breaker;
}

static int32_t append_utf16(UChar *buffer, int32_t length, const char *at, const char *end) {
    int32_t added = 0;
    u_strFromUTF8WithSub(buffer + length, CONTEXT_BYTES + 1, &added, at, (int32_t)(end - at), ' ',
                         NULL, &(UErrorCode){0});
    return length + added;
}

/* Where no more text has come, it supposes that a capital will. */
static bool icu_ends_sentence(const Reader *reader, const char *end) {
    const char *text = reader->plain->text.items;
    const char *next = skip_space(end);
    bool is_open = !*next || character_is_in(next, "「『（"); /* ICU puts these before the break */
    const char *after = !is_open ? next : next > end ? "A" : " A";
    UChar context[2 * (CONTEXT_BYTES + 1)];
    int32_t place =
        append_utf16(context, 0, next - text > CONTEXT_BYTES ? next - CONTEXT_BYTES : text, next);
    int32_t length = append_utf16(context, place, after, after + strnlen(after, CONTEXT_BYTES));
    UBreakIterator *breaker = sentence_breaker(reader);
    ubrk_setText(breaker, context, length, &(UErrorCode){0});
    return ubrk_following(breaker, place - 1) == place + (*after == ' ');
}

static const char *word_start(const char *at) {
    const char *start = at;
    while (!is_space(start[-1]) && at - start < LONGEST_LABEL_BYTES) {
        start--;
    }
    return start;
}

/* Whether the marks from `at`, which end the text so far, may be in a number or an address. */
static bool may_go_on(const char *at) {
    const char *start = word_start(at);
    return (is_digit(at[-1]) && is_one_of(*at, ".,:")) || strpbrk(start, "/@") ||
           word_is_in(previous_word(at), "http https ftp mailto www Ph") || at[-1] == ' ';
}

/* Whether the dot is a list number's or, outside English, an initial's or an ordinal's. */
static bool is_label_dot(const Reader *reader, const char *dot) {
    const char *start = word_start(dot);
    bool is_number = start < dot && digits_end(start) == dot;
    bool is_initial = is_letter(start) && start + character_length(start) == dot;
    return (is_number && start[-1] == '\n') ||
           (!reader->is_english && (is_initial || (is_number && dot - start <= 2)));
}

static Break break_after(const Reader *reader, const char *at, const char *end) {
    bool has_stop = false;
    bool has_pause = false;
    for (const char *mark = at; mark < end; mark += character_length(mark)) {
        has_stop |= has_property(mark, UCHAR_S_TERM);
        has_pause |= has_property(mark, UCHAR_TERMINAL_PUNCTUATION) || after_prefix(mark, "…");
    }
    if (!has_pause) {
        return reader->next_break;
    }
    if ((!*end && may_go_on(at)) || (is_alphanumeric(*end) && is_one_of(end[-1], ".,:;!?")) ||
        (*at == '.' && end == at + 1 && is_label_dot(reader, at))) {
        return BREAK_TIGHT;
    }
    if (has_stop && icu_ends_sentence(reader, end)) {
        return BREAK_SENTENCE;
    }
    return *at == '.' && !reader->is_english ? BREAK_TIGHT : BREAK_CLAUSE;
}

/* A mark as a voice is given it. English voices know only ASCII's. */
static void copy_mark(const Reader *reader, const char *at, char mark[8]) {
    static const char *const plain_marks[][2] = {
        {"“”„«»", "\""}, {"‘’‚‹›", "'"}, {"…", "..."}, {"¿¡", ""}};
    snprintf(mark, 8, "%.*s", (int)character_length(at), at);
    for (size_t i = 0; reader->is_english && i < COUNT_OF(plain_marks); i++) {
        if (character_is_in(at, plain_marks[i][0])) {
            snprintf(mark, 8, "%s", plain_marks[i][1]);
        }
    }
}

static bool is_opening(const char *at) {
    const char *before = previous_character(at);
    if (has_property(at, UCHAR_QUOTATION_MARK) && !character_is_in(at, "「」『』")) {
        return (is_space(*before) || character_is_in(before, "([—\"“：")) &&
               !is_space(at[character_length(at)]);
    }
    return character_is_in(at, "(¿¡（「『【《〈");
}

bool is_closing_mark(const char *at) {
    return has_property(at, UCHAR_TERMINAL_PUNCTUATION) || character_is_in(at, ")…）】》〉") ||
           (has_property(at, UCHAR_QUOTATION_MARK) && !is_opening(at));
}

/* A dash or a table's bar is heard as a comma. What it is depends on the next word, so it ends a
 * clause only once that is complete. */
static const char *read_separator(Reader *reader, const char *end) {
    const char *next = skip_space(end);
    if (*next != '\n' && reader->next_break < BREAK_CLAUSE) {
        punctuate(reader, reader->marks ? "" : ",");
        reader->next_break = *word_end(next) ? BREAK_CLAUSE : BREAK_TIGHT;
    }
    return end;
}

const char *read_punctuation(Reader *reader, const char *at) {
    char mark[8];
    const char *end = at;
    while (character_is_in(end, dashes)) {
        end += character_length(end);
    }
    if (end > at) {
        return read_separator(reader, end);
    }
    bool is_code = reader_origin(reader, at).is_code;
    bool is_inner_dot = *at == '.' && is_alphanumeric(at[1]) && at[-1] != '.' && !is_upper(at + 1);
    if (reader->is_english &&
        (is_inner_dot || after_prefix(at, "!=") || (is_code && is_one_of(*at, ".:()'\"")))) {
        return at + 1; /* what follows it says it, if anything does */
    }
    if (reader->is_english && character_is_in(at, "'’") &&
        digits_value(at + character_length(at), 2, 2) != NONE) {
        return at + character_length(at); /* "the '80s" */
    }
    if (is_opening(at)) {
        copy_mark(reader, at, mark);
        text_append_whole(reader->opening, sizeof reader->opening, mark);
        return at + character_length(at);
    }
    for (; is_closing_mark(end); end += character_length(end)) {
        copy_mark(reader, end, mark);
        punctuate(reader, mark);
    }
    if (end > at) {
        reader->next_break = break_after(reader, at, end);
        reader->opening[0] = '\0';
    }
    return end > at ? end : NULL;
}

/* A footnote's mark, or the label of a link whose definition has not come. */
static const char *label_end(const char *at) {
    size_t length = strnlen(at, LONGEST_LABEL_BYTES);
    const char *close = memchr(at + 1, ']', length - 1);
    return close && !memchr(at, '\n', (size_t)(close - at)) ? close + 1 : NULL;
}

const char *read_markup(Reader *reader, const char *at) {
    const char *end = at + character_length(at);
    bool is_code = reader_origin(reader, at).is_code;
    if (!is_code && (after_prefix(at, "[^") || after_prefix(at, "][")) && label_end(at)) {
        return label_end(at);
    }
    if (character_is_in(at, "|•·◦‣")) {
        bool is_table_rule = at[-1] == '\n' && at[strspn(at, "|:- ")] == '\n';
        return is_table_rule ? strchr(at, '\n') : read_separator(reader, end);
    }
    bool is_silent = character_is_in(at, "[]{}_`" TASK_DONE TASK_TO_DO) || is_emoji(at);
    return is_silent ? end : NULL;
}
