/* Abbreviations and initials, whose dots seldom end a sentence. */
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/rules.h"

enum { MAX_INITIALS = 8 };

typedef enum {
    ANYWHERE,
    LEADING,       /* something always follows it, so its dot never ends a sentence */
    BEFORE_NUMBER, /* elsewhere it is a word */
    BEFORE_NAME,
} Place;

/* Of two that match, the first is taken. A small first letter also matches a capital. */
// clang-format off
static const struct {
    const char *written, *spoken;
    Place place;
} abbreviations[] = {
    {"Mr.", "Mister", LEADING}, {"Mrs.", "Missus", LEADING}, {"Ms.", "Miz", LEADING},
    {"Mr", "Mister", BEFORE_NAME}, {"Mrs", "Missus", BEFORE_NAME}, {"Dr", "Doctor", BEFORE_NAME},
    {"Dr.", "Doctor", BEFORE_NAME}, {"St.", "Saint", BEFORE_NAME}, {"St", "Saint", BEFORE_NAME},
    {"Dr.", "Drive", ANYWHERE}, {"St.", "Street", ANYWHERE}, {"Ave.", "Avenue", ANYWHERE},
    {"Rd.", "Road", ANYWHERE}, {"Blvd.", "Boulevard", ANYWHERE}, {"Mt.", "Mount", LEADING},
    {"Prof.", "Professor", LEADING}, {"Rev.", "Reverend", BEFORE_NAME}, {"Gen.", "General", BEFORE_NAME},
    {"Gov.", "Governor", LEADING}, {"Sen.", "Senator", BEFORE_NAME}, {"Rep.", "Representative", BEFORE_NAME},
    {"Capt.", "Captain", LEADING}, {"Lt.", "Lieutenant", LEADING}, {"Col.", "Colonel", BEFORE_NAME},
    {"Sgt.", "Sergeant", LEADING}, {"Jr.", "Junior", ANYWHERE}, {"Sr.", "Senior", ANYWHERE},
    {"Ph.D.", "PhD", ANYWHERE}, {"Inc.", "Incorporated", ANYWHERE}, {"Ltd.", "Limited", ANYWHERE},
    {"Corp.", "Corporation", ANYWHERE}, {"Co.", "Company", ANYWHERE}, {"Bros.", "Brothers", ANYWHERE},
    {"dept.", "department", ANYWHERE},

    {"e.g.", "for example", LEADING}, {"e.g", "for example", LEADING}, {"i.e.", "that is", LEADING},
    {"i.e", "that is", LEADING}, {"cf.", "compare", LEADING}, {"vs.", "versus", LEADING},
    {"etc.", "et cetera", ANYWHERE}, {"etc", "et cetera", ANYWHERE}, {"et al.", "and others", ANYWHERE},
    {"approx.", "approximately", LEADING}, {"incl.", "including", LEADING}, {"excl.", "excluding", LEADING},
    {"esp.", "especially", LEADING}, {"misc.", "miscellaneous", ANYWHERE}, {"avg.", "average", ANYWHERE},
    {"w/o", "without", LEADING}, {"w/", "with", LEADING}, {"and/or", "and or", LEADING},
    {"n/a", "not applicable", ANYWHERE}, {"N/A", "not applicable", ANYWHERE},

    {"No.", "number", BEFORE_NUMBER}, {"Nos.", "numbers", BEFORE_NUMBER}, {"Fig.", "figure", BEFORE_NUMBER},
    {"vol.", "volume", BEFORE_NUMBER}, {"ch.", "chapter", BEFORE_NUMBER}, {"p.", "page", BEFORE_NUMBER},
    {"pp.", "pages", BEFORE_NUMBER}, {"eq.", "equation", BEFORE_NUMBER}, {"ext.", "extension", BEFORE_NUMBER},
    {"ca.", "circa", BEFORE_NUMBER}, {"c.", "circa", BEFORE_NUMBER}, {"Apt.", "apartment", BEFORE_NUMBER},
    {"tel.", "telephone", ANYWHERE}, {"est.", "estimated", BEFORE_NUMBER},

    {"Feb.", "February", ANYWHERE}, {"Aug.", "August", ANYWHERE}, {"Sept.", "September", ANYWHERE},
    {"Oct.", "October", ANYWHERE}, {"Nov.", "November", ANYWHERE}, {"Dec.", "December", ANYWHERE},
    {"Mon.", "Monday", ANYWHERE}, {"Tue.", "Tuesday", ANYWHERE}, {"Tues.", "Tuesday", ANYWHERE},
    {"Wed.", "Wednesday", ANYWHERE}, {"Thu.", "Thursday", ANYWHERE}, {"Thurs.", "Thursday", ANYWHERE},
    {"Fri.", "Friday", ANYWHERE}, {"Sat.", "Saturday", ANYWHERE}, {"vs", "versus", LEADING},
};
// clang-format on

/* Whether a word that often begins a sentence, and is never a name, is at `at` and is complete. */
static bool begins_sentence(const char *at) {
    return is_upper(at) && *letters_end(at) && *letters_end(at) != '.' &&
           word_is_in(at,
                      "The This That These Those There Then It I We You He She They But And So "
                      "If In On At For As When What Why How Where Who Is Are Was Do Does Can "
                      "Please However Now Next Also My Our Your His Her Their Its Let See A An");
}

const char *after_abbreviation(Reader *reader, const char *dot) {
    if (dot[1] == '\n' || (dot[1] == ' ' && begins_sentence(dot + 2))) {
        const char *word = reader->reading.words.items[reader->reading.words.count - 1].text;
        punctuate(reader, word[strlen(word) - 1] == '.' ? "" : ".");
        reader->next_break = BREAK_SENTENCE;
    }
    return dot + 1;
}

static bool follows_word(const char *at) {
    return at[-1] == ' ' && (is_letter_or_digit(previous_character(at - 1)) || at[-2] == ',');
}

/* Where the text ends, it fits: that keeps the dot from ending a part until more is known. */
static bool fits(Place place, const char *at, const char *end) {
    const char *next = skip_space(end);
    if (place == BEFORE_NUMBER) {
        bool is_answer = after_word(at, "No") && !follows_word(at);
        bool is_initial = end - at == 2 && is_upper(at);
        return (is_digit(*next) || !*next) && !is_answer && !is_initial;
    }
    if (place == BEFORE_NAME) {
        const char *before = previous_word(at);
        bool is_street = *at == 'S' && follows_word(at) && is_upper(before) && follows_word(before);
        return !*next || (is_upper(next) && !begins_sentence(next) && !is_street);
    }
    return true;
}

const char *read_abbreviation(Reader *reader, const char *at) {
    if (!is_letter(at) || is_one_of(at[-1], "./") || is_digit(at[-1]) ||
        reader_origin(reader, at).is_code) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++) {
        const char *written = abbreviations[i].written;
        if ((*at != *written && small_letter(*at) != *written) ||
            !after_prefix(at + 1, written + 1)) {
            continue;
        }
        const char *end = at + strlen(written);
        Place place = abbreviations[i].place;
        bool goes_on = is_lower(end) || (end[-1] != '.' && is_letter_or_digit(end));
        if (!goes_on && fits(place, at, end)) {
            say(reader, at, abbreviations[i].spoken);
            return end[-1] == '.' && place == ANYWHERE ? after_abbreviation(reader, end - 1) : end;
        }
    }
    return NULL;
}

/* "J." or "U.S.", which keep their dots. */
const char *read_initials(Reader *reader, const char *at) {
    const char *end = at;
    int count = 0;
    for (; count < MAX_INITIALS && is_letter(end) && end[character_length(end)] == '.'; count++) {
        end += character_length(end) + 1;
    }
    bool is_word = count == 1 && *end && (*at == 'I' || !is_upper(at));
    if (count == 0 || is_word || is_letter_or_digit(end) || is_alphanumeric(at[-1]) ||
        character_is_in(previous_character(at), ".'’") || reader_origin(reader, at).is_code) {
        return NULL;
    }
    say_as_written(reader, at, end);
    return after_abbreviation(reader, end - 1);
}
