/* Signs, operators and other symbols, in English. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

#include <unicode/uchar.h>

/* This many of one symbol only draw a line. */
enum { RULE_SYMBOLS = 3, MAX_NAME_BYTES = 96, EQUATION_BYTES = 24 };

/* Of two that match, the first is taken. */
// clang-format off
static const char *const symbols[][2] = {
    {"<=", "is less than or equal to"}, {"≤", "is less than or equal to"},
    {">=", "is greater than or equal to"}, {"≥", "is greater than or equal to"},
    {"≠", "does not equal"}, {"≈", "is approximately"}, {"≡", "is equivalent to"},
    {"<->", "to and from"}, {"↔", "to and from"}, {"-->", "to"}, {"->", "to"}, {"→", "to"}, {"⟶", "to"},
    {"=>", "gives"}, {"⇒", "gives"}, {"<-", "from"}, {"←", "from"}, {"↑", "up"}, {"↓", "down"},
    {"===", "equals"}, {"==", "equals"}, {"=", "equals"}, {"<", "is less than"}, {">", "is greater than"},
    {"+/-", "plus or minus"}, {"±", "plus or minus"}, {"+", "plus"}, {"−", "minus"},
    {"×", "times"}, {"*", "times"}, {"⋅", "times"}, {"÷", "divided by"}, {"⁄", "over"},
    {"√", "the square root of"}, {"∞", "infinity"}, {"∑", "the sum of"}, {"∫", "the integral of"},
    {"∈", "is in"}, {"∝", "is proportional to"}, {"∴", "therefore"}, {"^", "to the power of"},
    {"&&", "and"}, {"&", "and"}, {"||", "or"}, {"|", "pipe"}, {"@", "at"}, {"#", "hash"},
    {"/", "slash"}, {"\\", "backslash"}, {"~", "tilde"}, {"%", "percent"}, {"‰", "per mille"},
    {"°C", "degrees Celsius"}, {"℃", "degrees Celsius"}, {"°F", "degrees Fahrenheit"},
    {"℉", "degrees Fahrenheit"}, {"°", "degrees"}, {"′", "prime"},
    {"$", "dollars"}, {"£", "pounds"}, {"€", "euros"}, {"¥", "yen"}, {"₹", "rupees"}, {"¢", "cents"},
    {"§", "section"}, {"¶", "paragraph"}, {"№", "number"}, {"©", "copyright"}, {"®", ""}, {"™", ""},
    {"♯", "sharp"}, {"♭", "flat"}, {"✓", "yes"}, {"✗", "no"}, {"⌘", "command"},
    {TASK_DONE, "Done,"}, {TASK_TO_DO, "To do,"},
};
// clang-format on

static const char *before_space(const char *at) {
    return previous_character(at - (at[-1] == ' '));
}

bool follows_operator(const char *at) {
    return character_is_in(before_space(at), "=+−×*<>");
}

static bool follows_number(const Reader *reader, const char *at) {
    return reader->number_end == at - (at[-1] == ' ');
}

/* A letter alone, but not the words "a" and "I". */
static bool is_variable(const char *at) {
    return is_letter(at) && !is_one_of(*at, "aAI") && !is_letter(previous_character(at)) &&
           !character_is_in(previous_character(at), "'’") && !is_letter(at + character_length(at));
}

static bool is_operand(const char *at) {
    return is_digit(*at) || is_variable(at);
}

/* Whether an "=" is a little way on in this clause, or just before the last number. */
static bool is_in_equation(const char *at) {
    const char *before = at - (at[-1] == ' ');
    while (is_digit(before[-1])) {
        before--;
    }
    size_t length = 0;
    while (length < EQUATION_BYTES && is_one_of(at[length], "0123456789 +-*/()xy")) {
        length++;
    }
    return at[length] == '=' || follows_operator(before);
}

/* What a hyphen or an en dash is read as: "" if it only joins, and NULL if it is punctuation. */
static const char *dash_words(const Reader *reader, const char *at, const char *end) {
    const char *next = skip_space(end);
    bool is_spaced = at[-1] == ' ' && next > end;
    bool touches_word = is_letter_or_digit(previous_character(at)) || reader->number_end == at;
    if (!touches_word && begins_amount(end) && at[-1] != '-') {
        return "minus";
    }
    if (follows_number(reader, at) && (begins_amount(next) || (!is_spaced && *at != '-'))) {
        return is_in_equation(at) ? "minus" : "to";
    }
    if (is_spaced && is_operand(before_space(at)) && is_operand(next)) {
        return "minus";
    }
    if (touches_word && *at != '-' && is_letter(end)) { /* "Monday–Friday" */
        return is_upper(end) && is_upper(previous_word(at)) ? "to" : "";
    }
    if (!touches_word &&
        (reader_origin(reader, at).is_code || (*end == '-' && is_letter(end + 1)))) {
        return "dash";
    }
    return *at == '-' && *end != '-' && at[-1] != '-' && !is_spaced ? "" : NULL;
}

const char *read_dash(Reader *reader, const char *at) {
    if (!character_is_in(at, "-–‐‑‒") || after_prefix(at, "->") || after_prefix(at, "-->")) {
        return NULL;
    }
    const char *end = at + character_length(at);
    const char *words = dash_words(reader, at, end);
    say(reader, at, words ? words : "");
    return words ? end : NULL;
}

/* "x²", "x^2", "10⁻³" or "10^-3". */
static const char *read_power(Reader *reader, const char *at) {
    static const char superscripts[] = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    bool is_negative = after_prefix(at, "⁻");
    const char *end = is_negative ? at + character_length(at) : at;
    int64_t power = 0;
    for (; character_is_in(end, superscripts) && power < INT32_MAX; end += character_length(end)) {
        power = power * 10 + (int64_t)u_getNumericValue((UChar32)code_point(end));
    }
    if (*at == '^' && is_one_of(at[1], "23") && !is_digit(at[2 + (at[2] == '.')])) {
        power = at[1] - '0';
        end = at + 2;
    }
    if (end == at) {
        return NULL;
    }
    if (!is_negative && (power == 2 || power == 3)) {
        say(reader, at, power == 2 ? "squared" : "cubed");
    } else {
        say(reader, at, is_negative ? "to the power of minus" : "to the power of");
        say_integer(reader, at, power, CARDINAL);
    }
    return end;
}

static const char *hash_words(const char *at) {
    if (is_letter(previous_character(at))) {
        return is_variable(previous_character(at)) ? "sharp" : NULL;
    }
    return is_digit(at[1]) ? "number" : is_letter(at + 1) ? "hashtag" : NULL;
}

/* "in <5 ms" has no left side, and "File > Open" is a path through menus. */
static const char *comparison_words(const char *at) {
    if (!is_operand(before_space(at)) && at[-1] != ')' && begins_amount(at + 1)) {
        return *at == '<' ? "less than" : "more than";
    }
    bool is_path = *at == '>' && at[1] == ' ' && is_upper(at + 2) && is_lower(at + 3);
    return is_path ? "then" : NULL;
}

/* Before a number: "5~10", "x ≈ 3" or "takes ~5". */
static const char *approximation_words(const Reader *reader, const char *at) {
    if (follows_number(reader, at) && !after_prefix(at, "≈")) {
        return "to";
    }
    return is_operand(before_space(at)) ? "is approximately" : "about";
}

/* What a symbol means where it stands, or NULL for what it usually does. */
static const char *words_in_context(const Reader *reader, const char *at) {
    const char *next = skip_space(at + character_length(at));
    bool is_between_operands = is_operand(before_space(at)) && is_operand(next);
    if (character_is_in(at, "~～∼≈") && begins_amount(next)) {
        return approximation_words(reader, at);
    }
    if (after_prefix(at, "·")) {
        return is_between_operands ? "times" : NULL;
    }
    bool is_code = reader_origin(reader, at).is_code;
    switch (*at) {
    case '#':
        return is_code ? NULL : hash_words(at);
    case '<':
    case '>':
        return comparison_words(at);
    case '=':
        return at[-1] == '!' ? "does not equal" : NULL;
    case '/':
        return is_between_operands && at[-1] == ' ' ? "divided by" : NULL;
    case '*':
        return is_code && !is_between_operands ? "star" : NULL;
    case '$':
        return is_letter(at + 1) ? "dollar" : NULL;
    case '~':
        return is_letter(previous_character(at)) ? "" : NULL;
    default:
        return NULL;
    }
}

/* Says a character's name in Unicode, or only the last word of it. */
static void say_name(Reader *reader, const char *at, bool is_whole) {
    char name[MAX_NAME_BYTES] = "";
    u_charName((UChar32)code_point(at), U_UNICODE_CHAR_NAME, name, sizeof name, &(UErrorCode){0});
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '-' ? ' ' : small_letter(*letter));
    }
    const char *last = strrchr(name, ' ');
    say(reader, at, is_whole || !last ? name : strcmp(last, " lamda") == 0 ? "lambda" : last + 1);
}

/* A Greek letter alone is mathematics, and a mark that is all of a code span is being named. */
static const char *read_by_name(Reader *reader, const char *at) {
    const char *end = at + character_length(at);
    bool is_greek = character_is_in(at, "αβγδεθλμπρστφχψωΔΣΩ") && is_variable(at);
    bool is_named = is_one_of(*at, ".,;:!?_-'\"`()[]{}") && reader_origin(reader, at).is_code &&
                    !reader_origin(reader, at - 1).is_code && !reader_origin(reader, end).is_code;
    if (is_greek || is_named) {
        say_name(reader, at, is_named);
    }
    return is_greek || is_named ? end : NULL;
}

const char *read_symbol(Reader *reader, const char *at) {
    if (is_alphanumeric(*at)) {
        return NULL;
    }
    const char *end = read_by_name(reader, at);
    end = end ? end : read_power(reader, at);
    if (end) {
        return end;
    }
    bool is_code = reader_origin(reader, at).is_code;
    size_t repeats = is_one_of(*at, "=#~*+") && !is_code ? strspn(at, (char[]){*at, '\0'}) : 0;
    if (repeats >= RULE_SYMBOLS) {
        return at + repeats;
    }
    const char *words = words_in_context(reader, at);
    if (words) {
        say(reader, at, words);
        return at + (*at == '=' ? strspn(at, "=") : character_length(at));
    }
    bool is_table_bar = *at == '|' && !is_code && !(at[1] == '|' && at[-1] == ' ');
    for (size_t i = 0; i < COUNT_OF(symbols) && !is_table_bar; i++) {
        if (after_prefix(at, symbols[i][0])) {
            say(reader, at, symbols[i][1]);
            return at + strlen(symbols[i][0]);
        }
    }
    return NULL;
}

const char *read_unknown_symbol(Reader *reader, const char *at) {
    size_t length = character_length(at);
    const char *end = at + length;
    double value = u_getNumericValue((UChar32)code_point(at));
    if (value >= 0 && value <= INT32_MAX && value == (int32_t)value) { /* "₂", "①" or "５" */
        say_integer(reader, at, (int32_t)value, CARDINAL);
        return end;
    }
    while (strncmp(end, at, length) == 0) {
        end += length;
    }
    return pass_over(reader, at, end, "there is no word for it");
}
