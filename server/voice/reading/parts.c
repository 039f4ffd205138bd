/* Applies the rules of reading along a text, and chooses where a part ends.
 *
 * However a text arrives, its words must be the same. So a part ends only where nothing that is
 * yet to come can change it: after punctuation that no rule looks past, or some words back. */
#include "server/voice/reading/reading.h"

#include "base/clock.h"
#include "base/report.h"
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/rules.h"

#include <strings.h>

/* A synthesizer's delay grows with the length of a part. These count spaces too. */
enum {
    SHORTEST_PHRASE_LETTERS = 20,
    SHORT_SENTENCE_LETTERS = 40, /* it is not cut even if it is urgent */
    URGENT_LETTERS = 60,
    COMFORTABLE_LETTERS = 80,
    LONGEST_LETTERS = 200,
    LONGEST_SPAN_LETTERS = 400,
};

enum {
    LOOK_AHEAD_WORDS = 6,    /* no rule looks further */
    LOOK_AHEAD_BYTES = 1024, /* past the last written word */
    LONG_TEXT_BYTES = 3000,  /* with this much waiting, something is taken */
};

/* A place where a part could end, with the counts of what is before it. */
typedef struct {
    Break kind;
    size_t taken, words, warnings, letters;
} Cut;

typedef ARRAY(Cut) Cuts;

/* ---- Reading ---- */

static const char *read_number(Reader *reader, const char *at) {
    static Rule *const rules[] = {read_date,  read_time,    read_phone_number,
                                  read_money, read_version, read_quantity};
    if (is_lower(at) && *at != 'v') {
        return NULL;
    }
    if (is_digit(*at) && at[-1] == '.' && is_letter(previous_character(at - 1)) &&
        reader->heard_end < at) {
        say(reader, at, "dot");
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *end = rules[i](reader, at);
        if (end) {
            reader->number_end = end;
            return end;
        }
    }
    return NULL;
}

/* The first rule that applies is used, and the last of each list always does. */
static const char *read_one(Reader *reader, const char *at) {
    static Rule *const english[] = {read_address,       read_overlong_word, read_number,
                                    read_abbreviation,  read_roman_numeral, read_initials,
                                    read_symbol,        read_dash,          read_unspaced_word,
                                    read_english_word,  read_markup,        read_punctuation,
                                    read_unknown_symbol};
    static Rule *const foreign[] = {read_address,     read_overlong_word, read_unspaced_word,
                                    read_markup,      read_foreign_sign,  read_punctuation,
                                    read_foreign_word};
    const char *end = NULL;
    for (Rule *const *rule = reader->is_english ? english : foreign; !end; rule++) {
        end = (*rule)(reader, at);
    }
    assert(end > at);
    return end;
}

/* Notes the place before `at`, if a written word ends between it and all that was heard. */
static void add_cut(const Reader *reader, const char *at, Cuts *cuts) {
    const WrittenText *written = reader->written;
    Origin origin = reader_origin(reader, at);
    Origin before = reader_origin(reader, at - 1);
    Cut cut = {reader->next_break, written_words_before(written, origin.offset),
               reader->reading.words.count, reader->reading.warnings.count, reader->letters};
    if (*at == '\n') {
        cut.kind = at[1] == '\n' ? BREAK_PARAGRAPH : BREAK_LINE;
    } else if ((origin.is_code && before.is_code) || (origin.is_link && before.is_link)) {
        cut.kind = BREAK_IN_SPAN;
    }
    bool is_known = cut.kind >= BREAK_CLAUSE || written->is_last ||
                    cut.taken + LOOK_AHEAD_WORDS <= written->word_count;
    if (cut.words == 0 || cut.taken == 0 || !is_known) {
        return;
    }
    size_t end = written->ends[cut.taken - 1];
    /* A link's title and a comment are written words too. */
    bool is_in_markup = !is_space(*at) && strcspn(written->text + end, ")>") < origin.offset - end;
    if (!is_in_markup && end > reader_origin(reader, reader->heard_end - 1).offset) {
        ARRAY_PUSH(*cuts, cut);
    }
}

static bool has_enough(const Cuts *cuts) {
    const Cut *last = cuts->count ? &cuts->items[cuts->count - 1] : NULL;
    return last && (last->kind >= BREAK_SENTENCE ||
                    last->letters >=
                        (last->kind == BREAK_IN_SPAN ? LONGEST_SPAN_LETTERS : LONGEST_LETTERS));
}

/* Reads until a part can be chosen from `cuts`, or to the end if that is NULL. */
static void read_text(Reader *reader, Cuts *cuts) {
    const PlainText *plain = reader->plain;
    const char *at = plain->text.items + plain->first;
    reader->heard_end = at;
    words_begin(plain);
    for (;;) {
        bool is_gap = !*at || is_space(*at) || (!is_space(at[-1]) && !is_closing_mark(at));
        if (cuts && is_gap && at <= plain->text.items + plain->settled) {
            add_cut(reader, at, cuts);
        }
        if (!*at || (cuts && has_enough(cuts))) {
            return;
        }
        size_t heard = reader->heard;
        if (*at == '\n') {
            reader->next_break = BREAK_LINE;
            reader->opening[0] = '\0';
        }
        at = is_space(*at) ? at + 1 : read_one(reader, at);
        reader->heard_end = reader->heard > heard ? at : reader->heard_end;
    }
}

/* ---- Cutting ---- */

/* The last of the best cuts from `fewest` to `most` letters, or NULL. */
static const Cut *best_cut(const Cuts *cuts, size_t fewest, size_t most) {
    const Cut *best = NULL;
    ARRAY_FOREACH(cut, *cuts) {
        if (cut->letters >= fewest && cut->letters <= most && (!best || cut->kind >= best->kind)) {
            best = cut;
        }
    }
    return best;
}

static const Cut *first_clause(const Cuts *cuts, size_t fewest_letters) {
    ARRAY_FOREACH(cut, *cuts) {
        if (cut->kind >= BREAK_SENTENCE ||
            (cut->kind == BREAK_CLAUSE && cut->letters >= fewest_letters)) {
            return cut;
        }
    }
    return NULL;
}

/* A clause of more than a comfortable length is cut before a phrase, or at worst a word. */
static const Cut *shorten(const Cuts *cuts, const Cut *cut) {
    const Cut *early = best_cut(cuts, SHORTEST_PHRASE_LETTERS, URGENT_LETTERS);
    Break worst = cut->letters > 2 * (size_t)URGENT_LETTERS ? BREAK_WORD : BREAK_PHRASE;
    return cut->letters > COMFORTABLE_LETTERS && early && early->kind >= worst ? early : cut;
}

/* Returns NULL if more text should come first. */
static const Cut *choose_cut(const Cuts *cuts, bool is_urgent, bool must_take) {
    if (cuts->count == 0) {
        return NULL;
    }
    const Cut *last = &cuts->items[cuts->count - 1];
    bool is_short = last->kind >= BREAK_SENTENCE && last->letters <= SHORT_SENTENCE_LETTERS;
    const Cut *cut = first_clause(cuts, is_urgent && !is_short ? 0 : COMFORTABLE_LETTERS);
    if (!cut && (must_take || has_enough(cuts))) {
        cut = best_cut(cuts, SHORTEST_PHRASE_LETTERS, SIZE_MAX);
        cut = cut ? cut : last;
    }
    return cut && is_urgent ? shorten(cuts, cut) : cut;
}

static BmlTime pause_after(Break kind) {
    static const BmlTime pauses[] = {
        [BREAK_CLAUSE] = MILLISECONDS(150),
        [BREAK_SENTENCE] = MILLISECONDS(320),
        [BREAK_LINE] = MILLISECONDS(320),
        [BREAK_PARAGRAPH] = MILLISECONDS(550),
    };
    return pauses[kind];
}

/* ---- The result ---- */

/* The cut after the last written word, whatever is there. */
static Cut cut_at_end(const Reader *reader) {
    const Reading *reading = &reader->reading;
    Cut cut = {reader->written->is_last ? BREAK_SENTENCE : BREAK_TIGHT, reader->written->word_count,
               .warnings = reading->warnings.count};
    while (cut.words < reading->words.count &&
           reading->words.items[cut.words].written < cut.taken) {
        cut.words++;
    }
    return cut;
}

/* For a long text with no cut: after the words that are not spoken, if it begins with some. */
static Cut forced_cut(const Reader *reader) {
    const Reading *reading = &reader->reading;
    size_t unspoken = reading->words.count ? reading->words.items[0].written : 0;
    return unspoken > 0 ? (Cut){BREAK_TIGHT, unspoken, .warnings = reader->early_warnings}
                        : cut_at_end(reader);
}

static void warn_of_code_blocks(Reader *reader, size_t end) {
    ARRAY_FOREACH(offset, reader->plain->code_blocks) {
        if (*offset < end) {
            const char *fence = reader->written->text + *offset;
            char *line = memory_checked(strndup(fence, strcspn(fence, "\r\n")));
            reading_warn(&reader->reading,
                         memory_format("the code block that begins \"%s\" is not spoken",
                                       excerpt(line).text));
            free(line);
        }
    }
}

static Reading finish(Reader *reader, Cut cut) {
    Reading *reading = &reader->reading;
    while (reading->words.count > cut.words) {
        free(reading->words.items[--reading->words.count].text);
    }
    while (reading->warnings.count > cut.warnings) {
        free(reading->warnings.items[--reading->warnings.count]);
    }
    if (cut.taken == 0) {
        reading_clear(reading);
        return *reading;
    }
    reading->taken = cut.taken;
    reading->pause = cut.words > 0 ? pause_after(cut.kind) : 0;
    warn_of_code_blocks(reader, reader->written->ends[cut.taken - 1]);
    return *reading;
}

static Reader begin(const WrittenText *written, const PlainText *plain) {
    assert(written->word_count > 0);
    const char *lang = written->lang;
    bool is_english = strncasecmp(lang, "en", 2) == 0 && !is_alphanumeric(lang[2]);
    bool is_american = is_english && (!lang[2] || strcasestr(lang, "US"));
    return (Reader){written, plain, is_english, .is_american = is_american,
                    .next_break = BREAK_TIGHT};
}

Reading reading_next(const WrittenText *written) {
    const char *text = written->text;
    size_t end = written->ends[written->word_count - 1];
    end += strnlen(text + end, LOOK_AHEAD_BYTES);
    while (continues_character(text[end])) {
        end--;
    }
    PlainText plain = markdown_to_plain(text, written->start, end, written->is_last);
    Reader reader = begin(written, &plain);
    Cuts cuts = {0};
    read_text(&reader, &cuts);
    bool is_long = strnlen(text + written->start, LONG_TEXT_BYTES) == LONG_TEXT_BYTES;
    bool is_all = written->is_last && !has_enough(&cuts);
    if (is_all) {
        Cut last = cut_at_end(&reader);
        last.letters = reader.letters;
        ARRAY_PUSH(cuts, last);
    }
    const Cut *cut = choose_cut(&cuts, written->is_urgent, is_long);
    Reading reading = finish(&reader, cut ? *cut : is_long ? forced_cut(&reader) : (Cut){0});
    ARRAY_CLEAR(cuts);
    plain_text_clear(&plain);
    return reading;
}

Reading reading_all(const WrittenText *written) {
    size_t end = written->ends[written->word_count - 1];
    PlainText plain = markdown_to_plain(written->text, written->start, end, true);
    Reader reader = begin(written, &plain);
    read_text(&reader, NULL);
    Reading reading = finish(&reader, cut_at_end(&reader));
    plain_text_clear(&plain);
    return reading;
}

void reading_clear(Reading *reading) {
    ARRAY_FOREACH(word, reading->words) {
        free(word->text);
    }
    ARRAY_FOREACH(warning, reading->warnings) {
        free(*warning);
    }
    ARRAY_CLEAR(reading->words);
    ARRAY_CLEAR(reading->warnings);
    *reading = (Reading){0};
}
