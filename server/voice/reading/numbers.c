#include "server/voice/reading/numbers.h"

#include "base/text.h"
#include "server/voice/reading/characters.h"

#include <assert.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

/* ICU spells numbers of up to 18 digits. One of 10 with no separators is seldom a quantity. */
enum { MAX_QUANTITY_DIGITS = 18, IDENTIFIER_DIGITS = 10, MAX_SPELLING_BYTES = 320 };

/* ---- Parsing ---- */

int digits_value(const char *at, int fewest, int most) {
    assert(most < IDENTIFIER_DIGITS);
    int value = 0;
    int count = 0;
    for (; count < most && is_digit(at[count]); count++) {
        value = value * 10 + (at[count] - '0');
    }
    return count >= fewest && !is_digit(at[count]) ? value : NONE;
}

/* The end of "1,200", of India's "1,20,000", or of "12 000", from the end of the first group. */
static const char *groups_end(const char *at) {
    const char *end = at;
    char separator = *at;
    for (int groups = 0; groups < MAX_QUANTITY_DIGITS / 2 && is_one_of(separator, ", ") &&
                         *at == separator && digits_value(at + 1, 2, 3) != NONE;
         groups++) {
        int value = digits_value(at + 1, 3, 3);
        at = digits_end(at + 1);
        end = value == 0 || (value != NONE && separator == ',') ? at : end;
    }
    return end;
}

static int64_t whole_value(const char *at, const char *end) {
    int64_t value = 0;
    int count = 0;
    for (; at < end; at++) {
        if (is_digit(*at)) {
            if (++count > MAX_QUANTITY_DIGITS) {
                return NONE;
            }
            value = value * 10 + (*at - '0');
        }
    }
    return value;
}

/* Unicode decomposes "¾" as "3⁄4". */
static const char *parse_vulgar_fraction(const char *at, Number *number) {
    UChar32 character = (UChar32)code_point(at);
    if (u_getIntPropertyValue(character, UCHAR_DECOMPOSITION_TYPE) != U_DT_FRACTION) {
        return NULL;
    }
    UErrorCode error = U_ZERO_ERROR;
    UChar parts[8] = {0};
    unorm2_getDecomposition(unorm2_getNFKDInstance(&error), character, parts, COUNT_OF(parts),
                            &error);
    if (!parts[2]) {
        return NULL;
    }
    number->numerator = parts[0] - '0';
    number->denominator = parts[3] ? 10 : parts[2] - '0';
    return at + character_length(at);
}

/* Only the denominators that people use: "9/11" and "24/7" are not fractions. */
static const char *parse_fraction(const char *at, Number *number) {
    static const int denominators[] = {2, 3, 4, 5, 6, 8, 16, 32, 64};
    int numerator = digits_value(at, 1, 2);
    if (numerator == NONE) {
        return parse_vulgar_fraction(at, number);
    }
    const char *slash = digits_end(at);
    if (!character_is_in(slash, "/⁄") || *at == '0') {
        return NULL;
    }
    const char *below = slash + character_length(slash);
    const char *end = digits_end(below);
    bool goes_on = is_one_of(*end, "/.") && is_digit(end[1]);
    for (size_t i = 0; i < COUNT_OF(denominators); i++) {
        if (digits_value(below, 1, 2) == denominators[i] && numerator < denominators[i] &&
            !goes_on && !word_is_in(skip_space(end), "star stars")) {
            number->numerator = numerator;
            number->denominator = denominators[i];
            return end;
        }
    }
    return NULL;
}

bool number_parse(const char *at, Number *number) {
    *number = (Number){.start = at, .whole_end = at};
    number->end = parse_fraction(at, number);
    if (number->end) {
        return true;
    }
    const char *end = digits_end(at);
    end = end > at && end - at <= 3 && *at != '0' ? groups_end(end) : end;
    number->whole_end = end;
    number->whole = whole_value(at, end);
    if (*end == '.' && is_digit(end[1]) && (end > at || !is_one_of(at[-1], ".)"))) {
        number->decimals = end + 1;
        end = digits_end(end + 1);
    } else if (end > at) {
        const char *mixed = parse_fraction(end + is_one_of(*end, " -"), number);
        end = mixed ? mixed : end;
    }
    number->end = end;
    return end > at;
}

bool number_is_plain(const Number *number) {
    return digits_end(number->start) == number->end;
}

bool number_is_singular(const Number *number) {
    return !number->decimals && number->whole == (number->denominator ? 0 : 1);
}

/* ---- Saying ---- */

/* Opening it takes milliseconds, so it is kept. */
static UNumberFormat *spellout(NumberForm form, bool is_american) {
    static const UChar *const rule_sets[NUMBER_FORM_COUNT][2] = {
        {u"%spellout-cardinal-verbose", u"%spellout-cardinal"},
        {u"%spellout-ordinal-verbose", u"%spellout-ordinal"},
        {u"%spellout-numbering-year", u"%spellout-numbering-year"}};
    static UNumberFormat *format;
    UErrorCode error = U_ZERO_ERROR;
    format =
        format ? format : memory_checked(unum_open(UNUM_SPELLOUT, NULL, 0, "en", NULL, &error));
    unum_setTextAttribute(format, UNUM_DEFAULT_RULESET, rule_sets[form][is_american], -1, &error);
    return format;
}

void say_integer(Reader *reader, const char *at, int64_t value, NumberForm form) {
    UErrorCode error = U_ZERO_ERROR;
    UChar spelling[MAX_SPELLING_BYTES];
    char words[MAX_SPELLING_BYTES] = "";
    unum_formatInt64(spellout(form, reader->is_american), value, spelling, MAX_SPELLING_BYTES, NULL,
                     &error);
    u_strToUTF8(words, sizeof words, NULL, spelling, -1, &error);
    assert(value >= 0 && U_SUCCESS(error));
    char *out = words;
    for (const char *next = words; *next; next++) {
        *out = (char)(*next == '-' ? ' ' : *next);
        out += *next != ',';
    }
    *out = '\0';
    say(reader, at, words);
}

void say_digits(Reader *reader, const char *at, const char *end) {
    for (int count = 0; at < end; at++) {
        if (is_digit(*at) && count++ == MAX_WORD_DIGITS) {
            pass_over(reader, at, end, "it is past a number's 20th digit");
            return;
        }
        if (is_digit(*at)) {
            say_integer(reader, at, *at - '0', CARDINAL);
        }
    }
}

void make_plural(Reader *reader) {
    char *word = reader->reading.words.items[reader->reading.words.count - 1].text;
    char *last = word + strlen(word) - 1;
    const char *ending = *last == 'y' || *last == 'x' ? "es" : "s";
    if (*last == 'y') {
        *last = 'i';
    }
    punctuate(reader, ending);
}

static void say_fraction(Reader *reader, const Number *number) {
    const char *at = number->end - 1;
    bool is_mixed = number->whole_end > number->start;
    say(reader, at, is_mixed ? "and" : "");
    if (is_mixed && number->numerator == 1) {
        say(reader, at, number->denominator == 8 ? "an" : "a");
    } else {
        say_integer(reader, at, number->numerator, CARDINAL);
    }
    if (number->denominator == 2 || number->denominator == 4) {
        say(reader, at, number->denominator == 2 ? "half" : "quarter");
    } else {
        say_integer(reader, at, number->denominator, ORDINAL);
    }
    if (number->numerator != 1) {
        make_plural(reader);
    }
}

void say_number(Reader *reader, const Number *number) {
    const char *at = number->start;
    ptrdiff_t length = number->whole_end - at;
    bool is_identifier =
        (length > 1 && *at == '0') ||
        (length >= IDENTIFIER_DIGITS && number_is_plain(number) && number->whole % 1000 != 0);
    if (number->whole == NONE || is_identifier) {
        say_digits(reader, at, number->whole_end);
    } else if (length > 0) {
        say_integer(reader, at, number->whole, CARDINAL);
    }
    if (number->decimals) {
        say(reader, number->decimals, "point");
        say_digits(reader, number->decimals, number->end);
    } else if (number->denominator) {
        say_fraction(reader, number);
    }
}
