/* Units of measure, with their powers and rates. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/rules.h"

typedef struct {
    const char *symbol, *one;
    const char *many; /* NULL if it adds an "s" */
} Unit;

/* ICU names units only by its own identifiers, so it would need a table as long as this. Of two
 * symbols that both match, the first is taken. */
// clang-format off
#define UNIT(symbol, one) {symbol, one, NULL}
static const Unit units[] = {
    {"%", "percent", "percent"}, {"‰", "per mille", "per mille"},
    {"°C", "degree Celsius", "degrees Celsius"}, {"° C", "degree Celsius", "degrees Celsius"},
    {"ºC", "degree Celsius", "degrees Celsius"}, {"℃", "degree Celsius", "degrees Celsius"},
    {"°F", "degree Fahrenheit", "degrees Fahrenheit"}, {"° F", "degree Fahrenheit", "degrees Fahrenheit"},
    {"ºF", "degree Fahrenheit", "degrees Fahrenheit"}, {"℉", "degree Fahrenheit", "degrees Fahrenheit"},
    {"°N", "degree north", "degrees north"}, {"°S", "degree south", "degrees south"},
    {"°E", "degree east", "degrees east"}, {"°W", "degree west", "degrees west"},
    UNIT("°", "degree"), UNIT("rad", "radian"),

    UNIT("km", "kilometre"), UNIT("m", "metre"), UNIT("cm", "centimetre"), UNIT("mm", "millimetre"),
    UNIT("µm", "micrometre"), UNIT("μm", "micrometre"), UNIT("nm", "nanometre"), UNIT("mi", "mile"),
    UNIT("yd", "yard"), UNIT("yds", "yard"), {"ft", "foot", "feet"}, {"′", "foot", "feet"},
    {"in", "inch", "inches"}, {"″", "inch", "inches"}, UNIT("ha", "hectare"),
    {"sq ft", "square foot", "square feet"}, {"sq. ft", "square foot", "square feet"},
    {"sqft", "square foot", "square feet"}, UNIT("sq m", "square metre"), UNIT("sqm", "square metre"),
    UNIT("sq km", "square kilometre"), UNIT("sq mi", "square mile"), UNIT("㎡", "square metre"),
    UNIT("㎞", "kilometre"), UNIT("㎝", "centimetre"), UNIT("㎏", "kilogram"),

    UNIT("l", "litre"), UNIT("L", "litre"), UNIT("ml", "millilitre"), UNIT("mL", "millilitre"),
    UNIT("cl", "centilitre"), UNIT("dl", "decilitre"), UNIT("dL", "decilitre"), UNIT("gal", "gallon"),
    UNIT("qt", "quart"), UNIT("fl oz", "fluid ounce"), UNIT("tsp", "teaspoon"),
    UNIT("tbsp", "tablespoon"), UNIT("Tbsp", "tablespoon"),
    UNIT("kg", "kilogram"), UNIT("g", "gram"), UNIT("mg", "milligram"), UNIT("µg", "microgram"),
    UNIT("μg", "microgram"), UNIT("mcg", "microgram"), UNIT("lb", "pound"), UNIT("lbs", "pound"),
    UNIT("oz", "ounce"), UNIT("mol", "mole"), UNIT("mmol", "millimole"),

    UNIT("ns", "nanosecond"), UNIT("µs", "microsecond"), UNIT("μs", "microsecond"),
    UNIT("ms", "millisecond"), UNIT("s", "second"), UNIT("sec", "second"), UNIT("secs", "second"),
    UNIT("min", "minute"), UNIT("mins", "minute"), UNIT("h", "hour"), UNIT("hr", "hour"),
    UNIT("hrs", "hour"), UNIT("wk", "week"), UNIT("wks", "week"), UNIT("mo", "month"),
    UNIT("yr", "year"), UNIT("yrs", "year"),
    {"mph", "mile per hour", "miles per hour"}, {"kph", "kilometre per hour", "kilometres per hour"},
    {"mpg", "mile per gallon", "miles per gallon"}, {"fps", "frame per second", "frames per second"},
    {"rpm", "revolution per minute", "revolutions per minute"},
    {"bpm", "beat per minute", "beats per minute"}, {"ppm", "part per million", "parts per million"},
    {"Hz", "hertz", "hertz"}, {"kHz", "kilohertz", "kilohertz"}, {"MHz", "megahertz", "megahertz"},
    {"GHz", "gigahertz", "gigahertz"},

    UNIT("W", "watt"), UNIT("mW", "milliwatt"), UNIT("kW", "kilowatt"), UNIT("MW", "megawatt"),
    UNIT("GW", "gigawatt"), UNIT("Wh", "watt hour"), UNIT("kWh", "kilowatt hour"),
    UNIT("MWh", "megawatt hour"), UNIT("GWh", "gigawatt hour"), UNIT("TWh", "terawatt hour"),
    UNIT("V", "volt"), UNIT("mV", "millivolt"), UNIT("kV", "kilovolt"), UNIT("mA", "milliamp"),
    UNIT("mAh", "milliamp hour"), UNIT("Ω", "ohm"), UNIT("kΩ", "kilohm"), UNIT("J", "joule"),
    UNIT("kJ", "kilojoule"), UNIT("cal", "calorie"), UNIT("kcal", "kilocalorie"), UNIT("N", "newton"),
    UNIT("kN", "kilonewton"), UNIT("Nm", "newton metre"), UNIT("Pa", "pascal"),
    UNIT("hPa", "hectopascal"), UNIT("kPa", "kilopascal"), UNIT("MPa", "megapascal"),
    {"mmHg", "millimetre of mercury", "millimetres of mercury"}, UNIT("dB", "decibel"),
    {"psi", "pound per square inch", "pounds per square inch"}, {"hp", "horsepower", "horsepower"},

    UNIT("kB", "kilobyte"), UNIT("KB", "kilobyte"), UNIT("MB", "megabyte"), UNIT("GB", "gigabyte"),
    UNIT("TB", "terabyte"), UNIT("PB", "petabyte"), UNIT("KiB", "kibibyte"), UNIT("MiB", "mebibyte"),
    UNIT("GiB", "gibibyte"), UNIT("TiB", "tebibyte"), UNIT("Mb", "megabit"), UNIT("Gb", "gigabit"),
    UNIT("kbit", "kilobit"), UNIT("Mbit", "megabit"), UNIT("Gbit", "gigabit"),
    {"kbps", "kilobit per second", "kilobits per second"},
    {"Mbps", "megabit per second", "megabits per second"},
    {"Gbps", "gigabit per second", "gigabits per second"},
    UNIT("px", "pixel"), UNIT("MP", "megapixel"), UNIT("pts", "point"),
};
// clang-format on

typedef struct {
    const Unit *unit;
    int power;
    const char *end;
} Term;

static bool parse_term(const char *at, Term *term) {
    static const struct {
        const char *text;
        int power;
    } powers[] = {{"²", 2}, {"^2", 2}, {"³", 3}, {"^3", 3}, {"2", 2}, {"3", 3}};
    for (const Unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        const char *end = after_prefix(at, unit->symbol);
        if (!end) {
            continue;
        }
        *term = (Term){unit, 1, end};
        for (size_t i = 0; i < COUNT_OF(powers); i++) {
            bool may_be_digit = end[-1] == 'm' || !is_digit(*end);
            if (may_be_digit && after_word(end, powers[i].text)) {
                *term = (Term){unit, powers[i].power, end + strlen(powers[i].text)};
            }
        }
        bool is_word_part =
            is_letter(term->end) || (is_one_of(*term->end, "'.&") && is_letter(term->end + 1));
        bool is_followed_by_number = is_digit(*term->end) && !is_one_of(*at, "hm");
        if (!is_letter(previous_character(end)) || !(is_word_part || is_followed_by_number)) {
            return true;
        }
    }
    return false;
}

/* "in" is a unit only where it touches its number, or has a power. */
static bool parse_unit(const char *at, Term *term) {
    const char *symbol = at + is_one_of(*at, " -");
    return parse_term(symbol, term) &&
           (symbol == at || term->power > 1 || !after_word(symbol, "in"));
}

static void say_term(Reader *reader, const Term *term, bool is_singular) {
    static const char *const before[] = {"", "", "square", "cubic"};
    static const char *const after[] = {"", "", "squared", "cubed"};
    const Unit *unit = term->unit;
    bool is_time = strcmp(unit->one, "second") == 0;
    say(reader, term->end - 1, is_time ? "" : before[term->power]);
    say(reader, term->end - 1, is_singular || !unit->many ? unit->one : unit->many);
    punctuate(reader, is_singular || unit->many ? "" : "s");
    say(reader, term->end - 1, is_time ? after[term->power] : "");
}

bool begins_unit(const char *at) {
    return parse_unit(at, &(Term){0});
}

const char *read_per(Reader *reader, const char *at) {
    const char *end = NULL;
    for (Term term; *at == '/' && is_letter(at + 1); end = at) {
        say(reader, at, "per");
        if (!parse_term(at + 1, &term)) {
            say_as_written(reader, at + 1, letters_end(at + 1));
            return letters_end(at + 1);
        }
        say_term(reader, &term, true);
        at = term.end;
    }
    return end;
}

const char *read_unit(Reader *reader, const char *at, bool is_singular) {
    Term term;
    if (!parse_unit(at, &term)) {
        return NULL;
    }
    say_term(reader, &term, is_singular || *at == '-');
    const char *end = read_per(reader, term.end);
    return end ? end : term.end;
}
