/* What a number is, by what is round it: a count, a year, an ordinal, a version, a phone's. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

enum { FEWEST_PHONE_DIGITS = 7, MOST_PHONE_DIGITS = 15, MAX_VERSION_PARTS = 6 };

/* ---- Phone numbers and versions ---- */

typedef struct {
    int groups, digits;
    int last_digits;
    bool has_dot;
    const char *end;
} DigitGroups;

/* Spaces part the groups only of a number that begins as a phone's does. */
static DigitGroups parse_groups(const char *at) {
    DigitGroups found = {0};
    const char *separators = is_one_of(*at, "+(0") ? "-. " : "-.";
    for (at += *at == '+'; is_digit(at[*at == '(']);) {
        const char *group = at + (*at == '(');
        const char *end = digits_end(group);
        if ((*at == '(' && *end != ')') || found.digits + (end - group) > MOST_PHONE_DIGITS) {
            break;
        }
        found.last_digits = (int)(end - group);
        found.digits += found.last_digits;
        found.groups++;
        found.has_dot |= found.groups > 1 && at[-1] == '.';
        found.end = end + (*at == '(');
        at = found.end + is_one_of(*found.end, separators);
    }
    return found;
}

static bool is_phone_number(const char *at, const DigitGroups *found) {
    if (found->digits < FEWEST_PHONE_DIGITS) {
        return false;
    }
    if (found->has_dot) {
        return found->groups == 3 && found->digits == 10 && found->last_digits == 4;
    }
    /* "555-1234", which a range such as "500-1000" resembles. */
    bool is_local = found->digits == FEWEST_PHONE_DIGITS && found->last_digits == 4 &&
                    digits_value(found->end - 2, 2, 2) % 50 != 0 && !begins_unit(found->end);
    bool is_marked =
        *at == '+' || (*at == '0' && is_digit(at[1])) || (*at == '(' && found->groups > 2);
    return is_marked ||
           (*at != '(' && *at != '0' && (found->groups > 2 || (found->groups == 2 && is_local)));
}

const char *read_phone_number(Reader *reader, const char *at) {
    DigitGroups found = parse_groups(at);
    if (!is_phone_number(at, &found)) {
        return NULL;
    }
    say(reader, at, *at == '+' ? "plus" : "");
    while (at < found.end) {
        at += strcspn(at, "0123456789");
        say_digits(reader, at, digits_end(at));
        at = digits_end(at) + (*digits_end(at) == ')' && digits_end(at) < found.end);
        punctuate(reader, at < found.end ? "," : "");
    }
    return found.end;
}

const char *read_version(Reader *reader, const char *at) {
    bool is_marked = small_letter(*at) == 'v' && !is_alphanumeric(at[-1]);
    const char *part = at + is_marked;
    int count = 0;
    for (const char *next = part; count < MAX_VERSION_PARTS && digits_value(next, 1, 9) != NONE;) {
        count++;
        next = *digits_end(next) == '.' ? digits_end(next) + 1 : "";
    }
    if (count < (is_marked ? 1 + (*at == 'V') : 3)) {
        return NULL;
    }
    say(reader, at, is_marked && !word_is_in(previous_word(at), "version") ? "version" : "");
    for (int i = 0; i < count; i++) {
        const char *end = digits_end(part);
        say(reader, part, i == 0 ? "" : count == 4 && !is_marked ? "dot" : "point");
        say_number(reader, &(Number){part, end, end, .whole = digits_value(part, 1, 9)});
        part = end + 1;
    }
    return part - 1;
}

/* ---- Years and other forms of a whole number ---- */

static bool follows(const char *at, const char *words) {
    return at[-1] == ' ' && word_is_in(previous_word(at), words);
}

static bool is_year(const Number *number) {
    const char *at = number->start;
    const char *next = skip_space(number->end);
    if (digits_value(at, 4, 4) < 1000 || number->whole >= 2100 || !number_is_plain(number)) {
        return false;
    }
    bool is_in_range = (character_is_in(number->end, "-–") &&
                        is_digit(number->end[character_length(number->end)])) ||
                       character_is_in(previous_character(at), "-–");
    bool is_marked =
        follows(at, "in since until till year circa AD during before after early late") ||
        word_is_in(next, "AD BC BCE CE") || (at[-1] == '(' && *number->end == ')');
    const char *next_end = letters_end(next);
    bool counts_things = (next_end - next > 3 && next_end[-1] == 's' && is_lower(next)) ||
                         word_is_in(next, "people men women children feet");
    bool is_likely = number->whole >= 1900 || follows(at, "from by of to and between around");
    return is_marked || is_in_range || (is_likely && (!counts_things || follows(at, "the")));
}

static const char *read_ordinal(Reader *reader, const Number *number) {
    if (number->whole == NONE || number->end != number->whole_end ||
        !word_is_in(number->end, "st nd rd th")) {
        return NULL;
    }
    say_integer(reader, number->start, number->whole, ORDINAL);
    return letters_end(number->end);
}

/* "the 1990s", "the '80s" or "her 30s", but not a timeout of "30s". */
static const char *read_decade(Reader *reader, const Number *number) {
    const char *at = number->start;
    const char *end = number->end;
    end = after_word(character_is_in(end, "'’") ? end + character_length(end) : end, "s");
    bool is_marked = character_is_in(previous_character(at), "'’") || at[-1] == '-' ||
                     follows(at, "the my your his her our their early mid late and or of");
    bool is_decade = digits_value(at, 4, 4) != NONE ? number->whole < 2100 : is_marked;
    if (!end || !number_is_plain(number) || number->whole <= 0 || number->whole % 10 != 0 ||
        !is_decade) {
        return NULL;
    }
    say_integer(reader, at, number->whole, YEAR);
    make_plural(reader);
    return end;
}

/* 5'10" */
static const char *read_height(Reader *reader, const Number *number) {
    if (!character_is_in(number->end, "'’′") || digits_value(number->start, 1, 1) == NONE) {
        return NULL;
    }
    const char *inches = number->end + character_length(number->end);
    if (digits_value(inches, 1, 2) == NONE) {
        return NULL;
    }
    say_number(reader, number);
    say(reader, inches, "foot");
    say_integer(reader, inches, digits_value(inches, 1, 2), CARDINAL);
    const char *end = digits_end(inches);
    return character_is_in(end, "\"”″") ? end + character_length(end) : end;
}

/* ---- What follows a number ---- */

/* The "e-5" of "1e-5". */
static const char *read_exponent(Reader *reader, const char *at) {
    if (small_letter(*at) != 'e') {
        return NULL;
    }
    const char *digits = at + 1 + is_one_of(at[1], "+-");
    if (digits_value(digits, 1, 3) == NONE || is_letter(digits_end(digits))) {
        return NULL;
    }
    say(reader, at, at[1] == '-' ? "times ten to the power of minus" : "times ten to the power of");
    say_integer(reader, digits, digits_value(digits, 1, 3), CARDINAL);
    return digits_end(digits);
}

/* "3x4", "3 x 4" and "10x faster", but not the "x" of "2x + 1". */
static const char *read_times(Reader *reader, const Number *number) {
    const char *x = skip_space(number->end);
    if (*x != 'x' || is_letter(x + 1) || number->whole == 0) {
        return NULL;
    }
    const char *next = skip_space(x + 1);
    bool is_variable = character_is_in(next, "+-−=<>*/^²³)") || follows_operator(number->start);
    if (!is_digit(*next) && (x > number->end || is_variable)) {
        return NULL;
    }
    bool is_size = number->whole >= 100 && digits_value(next, 3, 5) != NONE;
    say(reader, x, is_size ? "by" : "times");
    return x + 1;
}

static const char *read_scale(Reader *reader, const char *at) {
    static const char *const scales[][2] = {{"k", "thousand"}, {"M", "million"}, {"bn", "billion"}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        if (after_word(at, scales[i][0])) {
            say(reader, at, scales[i][1]);
            return letters_end(at);
        }
    }
    if (*at == ' ' && word_is_in(at + 1, "thousand million billion trillion")) {
        say_as_written(reader, at + 1, letters_end(at + 1));
        return letters_end(at + 1);
    }
    return NULL;
}

/* The word between the numbers of "16:9", "9/10", "22/7" or "24/7". */
static const char *read_ratio(Reader *reader, const Number *number) {
    const char *at = number->end;
    if (!is_one_of(*at, ":/") || !is_digit(at[1])) {
        return NULL;
    }
    int below = digits_value(at + 1, 1, 3);
    bool is_score = (below == 5 || below == 10 || below == 100) && number->whole <= below;
    bool is_name = after_word(number->start, "24/7") || after_word(number->start, "9/11") ||
                   after_word(number->start, "50/50") || is_year(number);
    say(reader, at, *at == ':' ? "to" : is_score ? "out of" : is_name ? "" : "over");
    return at + 1;
}

/* "50p", but not "720p"; and the "m" of "2h 30m" or "5m ago". */
static const char *read_pence_or_minutes(Reader *reader, const Number *number) {
    const char *before = number->start - (number->start[-1] == ' ');
    bool is_time =
        (before[-1] == 'h' && reader->number_end == before) || after_word(number->end, "m ago");
    bool is_pence = after_word(number->end, "p") && digits_value(number->start, 1, 2) != NONE;
    if (!is_pence && !(is_time && after_word(number->end, "m"))) {
        return NULL;
    }
    say(reader, number->end,
        is_pence                     ? "pence"
        : number_is_singular(number) ? "minute"
                                     : "minutes");
    return number->end + 1;
}

static const char *read_suffixes(Reader *reader, const Number *number) {
    const char *end = read_times(reader, number);
    end = end ? end : read_ratio(reader, number);
    end = end ? end : read_pence_or_minutes(reader, number);
    if (end) {
        return end;
    }
    end = read_exponent(reader, number->end);
    end = end ? end : read_scale(reader, number->end);
    bool is_singular = !end && (number_is_singular(number) || follows(number->start, "a an"));
    end = end ? end : number->end;
    const char *unit_end = read_unit(reader, end, is_singular);
    return unit_end ? unit_end : end;
}

const char *read_quantity(Reader *reader, const char *at) {
    Number number;
    if (!number_parse(at, &number) || (*at == '.' && is_letter(previous_character(at)))) {
        return NULL;
    }
    const char *end = read_ordinal(reader, &number);
    end = end ? end : read_decade(reader, &number);
    end = end ? end : read_height(reader, &number);
    if (end) {
        return end;
    }
    if (is_year(&number) && !begins_unit(number.end) && *number.end != 'x') {
        say_integer(reader, at, number.whole, YEAR);
    } else {
        say_number(reader, &number);
    }
    bool is_in_name = is_letter(previous_character(at)) && at != reader->number_end;
    return is_in_name ? number.end : read_suffixes(reader, &number);
}

/* ---- Roman numerals ---- */

const char *read_roman_numeral(Reader *reader, const char *at) {
    static const char *const ones[] = {"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"};
    if (!is_one_of(*at, "IVX") || at[-1] != ' ') {
        return NULL;
    }
    const char *end = letters_end(at);
    bool is_count =
        follows(at, "war chapter part volume book act phase type stage level class title");
    bool is_monarch =
        follows(at, "Henry Edward George Charles James William Richard Elizabeth Mary "
                    "Louis Philip Peter Paul John Leo Pius Benedict Napoleon Ramesses");
    /* A lone "I" is more often the pronoun. */
    bool is_sure = end - at > 1 || (follows(at, "war") && is_upper(previous_word(at)));
    size_t tens = strspn(at, "X");
    for (size_t i = 0; (is_count || is_monarch) && is_sure && i < COUNT_OF(ones); i++) {
        if (at + tens + strlen(ones[i]) == end &&
            strncmp(at + tens, ones[i], strlen(ones[i])) == 0) {
            say(reader, at, is_monarch ? "the" : "");
            say_integer(reader, at, (int64_t)(10 * tens + i), is_monarch ? ORDINAL : CARDINAL);
            return end;
        }
    }
    return NULL;
}
