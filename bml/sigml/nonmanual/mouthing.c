#include "bml/sigml/nonmanual/mouthing.h"

#include "base/text.h"

#include <string.h>

static const double slot_seconds = 0.1, intensity = 0.7;

/* The one-letter phoneme with the same mouth, and the SAMPA letters that have it. Vowels are
 * capitals, so that no word is taken for English spelling. */
static const struct {
    char phoneme;
    const char *sampa;
} sounds[] = {
    {'A', "aAV{6"}, {'@', "@7"}, {'E', "eE3"},  {'I', "iI1M"}, {'O', "oOQ092&8"}, {'U', "uUyY}"},
    {'w', "wHW"},   {'y', "jC"}, {'p', "p"},    {'b', "bB"},   {'m', "mF"},       {'f', "f"},
    {'v', "vP"},    {'t', "t"},  {'D', "d4"},   {'T', "TD"},   {'s', "s"},        {'z', "z"},
    {'S', "SZ"},    {'n', "nJ"}, {'l', "lLK5"}, {'r', "rR"},   {'k', "kcqxX"},    {'g', "gG"},
    {'G', "N"},     {'h', "h?"}, {':', ":"},    {' ', " #"},
};

/* Stress, syllables, ties and diacritics, which the lips do not show. */
static const char unseen[] = "\"%'.-_~=`\\^,";

/* 0 for none. */
static char phoneme_of(char letter) {
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        if (strchr(sounds[i].sampa, letter)) {
            return sounds[i].phoneme;
        }
    }
    return 0;
}

double mouthing_seconds(const char *sampa) {
    size_t slots = 0;
    for (; *sampa; sampa++) {
        slots += phoneme_of(*sampa) != 0;
    }
    return (double)slots * slot_seconds;
}

static void warn_of_letter(Element source, const char *sampa, const char *letter) {
    int length = 1;
    while (continues_character(letter[length])) {
        length++;
    }
    lowering_warn(source.lowering, source.node, "\"%.*s\" in \"%s\" is not SAMPA, and is left out",
                  length, letter, excerpt(sampa).text);
}

void mouthing_write(Element source, const char *sampa, Stretch time) {
    char *text = memory_allocate(strlen(sampa) + 1);
    size_t length = 0;
    const char *unknown = NULL;
    for (const char *letter = sampa; *letter; letter++) {
        text[length] = phoneme_of(*letter);
        unknown = unknown || text[length] || strchr(unseen, *letter) ? unknown : letter;
        length += text[length] != 0;
    }
    if (unknown) {
        warn_of_letter(source, sampa, unknown);
    }
    if (length > 0) {
        cJSON *speech = lowering_add(source.lowering, source.node, "speech");
        cJSON_AddStringToObject(speech, "text", text);
        add_rounded(speech, "start", time.start);
        add_rounded(speech, "sentT", time.end - time.start);
        add_rounded(speech, "sentInt", intensity);
    }
    free(text);
}
