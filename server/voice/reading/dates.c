/* Dates and times of day. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/numbers.h"
#include "server/voice/reading/rules.h"

enum { MONTH_COUNT = 12, MAX_DAY = 31, SHORT_MONTH_BYTES = 3 };

static const char *const months[MONTH_COUNT] = {"January",   "February", "March",    "April",
                                                "May",       "June",     "July",     "August",
                                                "September", "October",  "November", "December"};

/* The month, from 0, whose name or abbreviation is at `*at`, which it then passes; or NONE. */
static int take_month(const char **at) {
    size_t length = (size_t)(letters_end(*at) - *at);
    for (int i = 0; length >= SHORT_MONTH_BYTES && i < MONTH_COUNT; i++) {
        bool is_short = length == SHORT_MONTH_BYTES || after_word(*at, "Sept");
        if (strncmp(*at, months[i], length) == 0 && (is_short || !months[i][length])) {
            const char *end = *at + length;
            *at = end + (months[i][length] && *end == '.' && end[1] != '\n');
            return i;
        }
    }
    return NONE;
}

/* The day, as "5" or "5th", at `*at`, which it then passes; or NONE. */
static int take_day(const char **at) {
    int day = digits_value(*at, 1, 2);
    const char *end = digits_end(*at);
    end = word_is_in(end, "st nd rd th") ? letters_end(end) : end;
    bool goes_on = is_letter(end) || (is_one_of(*end, ".,:/") && is_digit(end[1]) &&
                                      digits_value(end + 1, 4, 4) == NONE);
    if (day < 1 || day > MAX_DAY || goes_on || begins_unit(end)) {
        return NONE;
    }
    *at = end;
    return day;
}

/* The second day of "5–7", in the same way. */
static int take_last_day(const char **at) {
    const char *next = character_is_in(*at, "-–") ? *at + character_length(*at) : NULL;
    int day = next ? take_day(&next) : NONE;
    *at = day == NONE ? *at : next;
    return day;
}

/* Reads the year that may follow a day or a month, and returns the date's end. */
static const char *read_year(Reader *reader, const char *at) {
    const char *year = skip_space(at + (*at == ','));
    const char *end = digits_end(year);
    bool is_year = year > at && digits_value(year, 4, 4) >= 1000 && *year <= '2' && !is_letter(end);
    if (is_year || !*end) { /* in the second case the year may be yet to come */
        punctuate(reader, *at == ',' ? "," : "");
    }
    if (is_year) {
        say_integer(reader, year, digits_value(year, 4, 4), YEAR);
    }
    return is_year || !*end ? end : at;
}

static void say_day_first(Reader *reader, const char *at, int day, int last_day) {
    say(reader, at, word_is_in(previous_word(at), "the") && at[-1] == ' ' ? "" : "the");
    say_integer(reader, at, day, ORDINAL);
    if (last_day != NONE) {
        say(reader, at, "to the");
        say_integer(reader, at, last_day, ORDINAL);
    }
    say(reader, at, "of");
}

/* "March 5, 2024", "Mar. 5–7" or "March 2024". */
static const char *read_month_first(Reader *reader, const char *at) {
    const char *month_end = at;
    int month = is_upper(at) ? take_month(&month_end) : NONE;
    if (month == NONE) {
        return NULL;
    }
    const char *number = skip_space(month_end);
    const char *end = number;
    int day = number > month_end ? take_day(&end) : NONE;
    bool may_come = month_end[-1] == '.' &&
                    (!*number || (is_digit(*number) && !*letters_end(digits_end(number))));
    if (day == NONE && !may_come && (number == month_end || digits_value(number, 4, 4) == NONE)) {
        return NULL;
    }
    say(reader, at, months[month]);
    if (day == NONE) {
        return read_year(reader, month_end);
    }
    say_integer(reader, number, day, ORDINAL);
    int last_day = take_last_day(&end);
    if (last_day != NONE) {
        say(reader, end - 1, "to");
        say_integer(reader, end - 1, last_day, ORDINAL);
    }
    return read_year(reader, end);
}

/* "5 March 2024" or "5th–7th of March". */
static const char *read_day_first(Reader *reader, const char *at) {
    const char *end = at;
    int day = take_day(&end);
    int last_day = take_last_day(&end);
    if (day == NONE || *end != ' ') {
        return NULL;
    }
    const char *name = after_prefix(end, " of ") && !is_digit(end[-1]) ? end + 4 : end + 1;
    end = name;
    int month = take_month(&end);
    if (month == NONE) {
        return NULL;
    }
    say_day_first(reader, at, day, last_day);
    say(reader, name, months[month]);
    return read_year(reader, end[-1] == '.' ? after_abbreviation(reader, end - 1) : end);
}

typedef struct {
    int year, month, day; /* from 1 */
} Date;

/* Puts the fields of "2024-03-05", "5/3/24" or "5.3.2024" in order. */
static Date order_fields(const Reader *reader, const char *const fields[3], char separator) {
    int first = digits_value(fields[0], 1, 2);
    int second = digits_value(fields[1], 1, 2);
    if (first == NONE) {
        int fewest = separator == '.' ? 2 : 1;
        return (Date){digits_value(fields[0], 4, 4), digits_value(fields[1], fewest, 2),
                      digits_value(fields[2], fewest, 2)};
    }
    int year = digits_value(fields[2], 4, 4);
    year = year == NONE && separator == '/' ? digits_value(fields[2], 2, 2) : year;
    bool is_usual = reader->is_american && separator != '.';
    bool is_month_first = second > MONTH_COUNT || (is_usual && first <= MONTH_COUNT);
    return is_month_first ? (Date){year, first, second} : (Date){year, second, first};
}

static const char *read_numeric_date(Reader *reader, const char *at) {
    const char *fields[3] = {at};
    char separator = *digits_end(at);
    for (int i = 1; i < 3; i++) {
        if (!is_one_of(separator, "-/.") || *digits_end(fields[i - 1]) != separator) {
            return NULL;
        }
        fields[i] = digits_end(fields[i - 1]) + 1;
    }
    const char *end = digits_end(fields[2]);
    Date date = order_fields(reader, fields, separator);
    if (date.year == NONE || date.month < 1 || date.month > MONTH_COUNT || date.day < 1 ||
        date.day > MAX_DAY || (*end == separator && is_digit(end[1]))) {
        return NULL;
    }
    if (reader->is_american) {
        say(reader, at, months[date.month - 1]);
        say_integer(reader, at, date.day, ORDINAL);
        punctuate(reader, ",");
    } else {
        say_day_first(reader, at, date.day, NONE);
        say(reader, at, months[date.month - 1]);
    }
    say(reader, at, date.year < 10 ? "oh" : "");
    say_integer(reader, at, date.year, YEAR);
    bool has_time = *end == 'T' && is_digit(end[1]);
    say(reader, end, has_time ? "at" : "");
    return end + has_time;
}

const char *read_date(Reader *reader, const char *at) {
    if (!is_digit(*at)) {
        return read_month_first(reader, at);
    }
    const char *end = read_numeric_date(reader, at);
    return end ? end : read_day_first(reader, at);
}

/* ---- Times ---- */

/* The end of the "pm" or " a.m" at `at`, or NULL. A last dot is left, as it may end a sentence. */
static const char *meridiem_end(const char *at) {
    at = skip_space(at);
    if (!is_one_of(*at, "apAP")) {
        return NULL;
    }
    at += 1 + (at[1] == '.');
    return small_letter(*at) == 'm' && !is_letter_or_digit(at + 1) ? at + 1 : NULL;
}

static int sixtieths_after(const char *at, const char *separators) {
    int value = is_one_of(*at, separators) ? digits_value(at + 1, 2, 2) : NONE;
    return value < 60 ? value : NONE;
}

static const char *read_meridiem(Reader *reader, const char *at) {
    const char *end = meridiem_end(at);
    at = skip_space(at);
    say(reader, at, small_letter(*at) == 'a' ? "a.m." : "p.m.");
    return end[-2] == '.' && *end == '.' ? after_abbreviation(reader, end) : end;
}

const char *read_time(Reader *reader, const char *at) {
    int hour = digits_value(at, 1, 2);
    if (hour == NONE || hour > 24) {
        return NULL;
    }
    const char *end = digits_end(at);
    int minute = sixtieths_after(end, ":.");
    bool has_colon = minute != NONE && *end == ':';
    end = minute == NONE ? end : digits_end(end + 1);
    int second = has_colon ? sixtieths_after(end, ":") : NONE;
    end = second == NONE ? end : digits_end(end + 1);
    bool has_meridiem = hour <= 12 && meridiem_end(end);
    if (!has_colon && !has_meridiem) {
        return NULL;
    }
    say_integer(reader, at, hour, CARDINAL);
    if (minute > 0) {
        say(reader, at, minute < 10 ? "oh" : "");
        say_integer(reader, at, minute, CARDINAL);
    } else if (!has_meridiem) {
        say(reader, at, hour >= 1 && hour <= 12 ? "o'clock" : "hundred");
    }
    if (second > 0) {
        say(reader, at, "and");
        say_integer(reader, at, second, CARDINAL);
        say(reader, at, second == 1 ? "second" : "seconds");
    }
    if (after_word(end, "Z")) {
        say(reader, end, "UTC");
        return end + 1;
    }
    return has_meridiem ? read_meridiem(reader, end) : end;
}
