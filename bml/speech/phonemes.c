#include "bml/speech/phonemes.h"

#include "base/clock.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>
#include <utf8proc.h>

const Phone *phones_at(const Phones *phones, BmlTime time) {
    assert(phones->count > 0);
    size_t low = 0;
    for (size_t high = phones->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (phones->items[middle].end > time) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return &phones->items[low];
}

/* ---- One-letter ARPABET ---- */

/* The second column has the SAMPA letters that sign dictionaries leave untranslated. */
// clang-format off
static const char *const letters_of[VISEME_COUNT] = {
    [VISEME_REST] =          ".",
    [VISEME_PAUSE] =         " _",
    [VISEME_OPEN] =          "a@AWxYQ" "V",
    [VISEME_MID] =           "ERe",
    [VISEME_CLOSE] =         "IXiy"    "j",
    [VISEME_ROUNDED] =       "coO"     "90",
    [VISEME_PURSED] =        "UuwH"    "2",
    [VISEME_LIPS_SHUT] =     "bpmM",
    [VISEME_LIP_TO_TEETH] =  "fv",
    [VISEME_TONGUE_RAISED] = "lLnNr"   "K5",
    [VISEME_TONGUE_STOP] =   "tdDF"    "4",
    [VISEME_TONGUE_OUT] =    "T",
    [VISEME_HISS] =          "szZ",
    [VISEME_HUSH] =          "SCJ",
    [VISEME_BACK] =          "kgG",
    [VISEME_BREATH] =        "h",
};
// clang-format on
static const char lengtheners[] = ":~";

Viseme viseme_of_letter(char letter) {
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        if (strchr(letters_of[viseme], letter)) {
            return viseme;
        }
    }
    return VISEME_NONE;
}

/* For prose: the alphabet has no "P" or "B", but a sentence may begin with one. */
static Viseme viseme_of_either_case(char letter) {
    Viseme viseme = viseme_of_letter(letter);
    viseme = viseme ? viseme : viseme_of_letter((char)utf8proc_toupper((unsigned char)letter));
    return viseme ? viseme : viseme_of_letter((char)small_letter(letter));
}

/* Skips a character and the combining accents after it. */
static const char *next_character(const char *text) {
    do {
        text += character_length(text);
    } while (*text && is_combining_accent(code_point(text)));
    return text;
}

/* The character as one byte. Any space gives ' ', and an accented or other non-ASCII character
 * gives a byte that is not in the alphabet. */
static char letter_at(const char *text) {
    if (space_length(text) > 0) {
        return ' ';
    }
    return next_character(text)[-1];
}

static bool is_common_word(const char *word, size_t length) {
    static const char *const words[] = {"and",    "are",   "can",     "good", "have", "hello",
                                        "hi",     "how",   "is",      "it",   "my",   "of",
                                        "please", "thank", "thanks",  "that", "the",  "there",
                                        "this",   "to",    "welcome", "what", "with", "you"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (token_is((Token){word, length}, words[i])) {
            return true;
        }
    }
    return false;
}

/* One-letter ARPABET has capitals and @ inside its words, and prose has common English words. A
 * short word can be phonemes too ("it" is "eat"), so it is not enough by itself. */
bool phonemes_look_like_prose(const char *text) {
    enum { LONG_WORD = 3, ENOUGH = 3 };
    static const char gaps[] = " .,!?;-'\t\r\n";
    size_t evidence = strpbrk(text, "!?") ? 1 : 0;
    for (const char *word = text + strspn(text, gaps); *word; word += strspn(word, gaps)) {
        size_t length = strcspn(word, gaps);
        for (size_t i = 1; i < length; i++) {
            if (word[i] == '@' || small_letter(word[i]) != word[i]) {
                return false;
            }
        }
        evidence += is_common_word(word, length) ? 2U + (length >= LONG_WORD) : 0U;
        word += length;
    }
    return evidence >= ENOUGH;
}

const char *phonemes_find_unknown(const char *text) {
    for (const char *letter = text; *letter; letter = next_character(letter)) {
        if (viseme_of_letter(letter_at(letter)) == VISEME_NONE && !strchr(lengtheners, *letter)) {
            return letter;
        }
    }
    return NULL;
}

static double usual_slot_seconds(const Transcript *transcript) {
    if (!transcript->sentence_seconds.given) {
        return 1.0 / transcript->letters_per_second;
    }
    size_t slots = transcript->outro;
    for (const char *letter = transcript->text; *letter; letter = next_character(letter)) {
        slots++;
    }
    return transcript->sentence_seconds.value / (double)slots;
}

static double entry_or(const Numbers *numbers, size_t index, double otherwise) {
    return index < numbers->count ? numbers->items[index] : otherwise;
}

static void append(Phones *phones, Viseme viseme, double end_seconds, float intensity) {
    BmlTime start = phones->count ? phones->items[phones->count - 1].end : 0;
    ARRAY_PUSH(*phones, (Phone){start, time_from_seconds(end_seconds), viseme, intensity});
}

Phones phonemes_lower(const Transcript *transcript) {
    assert(*transcript->text);
    bool prose = phonemes_look_like_prose(transcript->text);
    double usual = usual_slot_seconds(transcript);
    double seconds = transcript->delay_seconds;
    Phones phones = {0};
    if (seconds > 0) {
        append(&phones, VISEME_REST, seconds, 0);
    }
    size_t slot = 0;
    for (const char *letter = transcript->text; *letter; letter = next_character(letter), slot++) {
        seconds += entry_or(&transcript->seconds, slot, usual);
        if (strchr(lengtheners, *letter) && phones.count > 0) {
            phones.items[phones.count - 1].end = time_from_seconds(seconds);
            continue;
        }
        Viseme viseme =
            prose ? viseme_of_either_case(letter_at(letter)) : viseme_of_letter(letter_at(letter));
        append(&phones, viseme == VISEME_NONE ? VISEME_REST : viseme, seconds,
               (float)entry_or(&transcript->intensities, slot, transcript->intensity));
    }
    if (transcript->outro) {
        append(&phones, VISEME_REST, seconds + entry_or(&transcript->seconds, slot, usual), 0);
    }
    return phones;
}

/* ---- IPA, ARPABET and Oculus's visemes ---- */

// clang-format off
const Vocabulary oculus_visemes = {"viseme", .prefix = "viseme_", .words = (const Word[]){
    {"sil", VISEME_REST}, {"PP", VISEME_LIPS_SHUT}, {"FF", VISEME_LIP_TO_TEETH},
    {"TH", VISEME_TONGUE_OUT}, {"DD", VISEME_TONGUE_STOP}, {"kk", VISEME_BACK}, {"CH", VISEME_HUSH},
    {"SS", VISEME_HISS}, {"nn", VISEME_TONGUE_RAISED}, {"RR", VISEME_TONGUE_RAISED},
    {"aa", VISEME_OPEN}, {"E", VISEME_MID}, {"ih", VISEME_CLOSE}, {"oh", VISEME_ROUNDED},
    {"ou", VISEME_PURSED}, {"I", VISEME_CLOSE}, {"O", VISEME_ROUNDED}, {"U", VISEME_PURSED},
    {0},
}};

static const char *const ipa_of[VISEME_COUNT] = {
    [VISEME_OPEN] =          "aɑæɐʌäãɶ",
    [VISEME_MID] =           "eɛεəɚɜɝɘɤẽ",
    [VISEME_CLOSE] =         "iɪjɨɯᵻĩʝçɰ",
    [VISEME_ROUNDED] =       "oɔɒœøɵɞõ",
    [VISEME_PURSED] =        "uʊwyʏʉɥʍᵿũ",
    [VISEME_LIPS_SHUT] =     "pbmɓʙʘ",
    [VISEME_LIP_TO_TEETH] =  "fvʋɱⱱɸβ",
    [VISEME_TONGUE_RAISED] = "lɫɭʎɬɮɺnɳɲrɹɻɽ",
    [VISEME_TONGUE_STOP] =   "tdʈɖɾɗcɟ",
    [VISEME_TONGUE_OUT] =    "θð",
    [VISEME_HISS] =          "szʦʣɕʑʨʥ",
    [VISEME_HUSH] =          "ʃʒʂʐʧʤɧ",
    [VISEME_BACK] =          "kgɡŋxɣqɢχʁʀɴɠʟ",
    [VISEME_BREATH] =        "hɦħʕʔ",
};

/* ARPABET's names, each with its IPA. Its one-letter names are read as IPA. */
static const char *const arpabet[][2] = {
    {"AA", "ɑ"}, {"AE", "æ"}, {"AH", "ʌ"}, {"AO", "ɔ"}, {"AW", "aʊ"}, {"AX", "ə"}, {"AXR", "ə"},
    {"AY", "aɪ"}, {"EH", "ɛ"}, {"ER", "ɝ"}, {"EY", "eɪ"}, {"IH", "ɪ"}, {"IX", "ɨ"}, {"IY", "i"},
    {"OW", "oʊ"}, {"OY", "ɔɪ"}, {"UH", "ʊ"}, {"UW", "u"}, {"UX", "ʉ"},
    {"CH", "ʧ"}, {"DH", "ð"}, {"DX", "ɾ"}, {"EL", "l"}, {"EM", "m"}, {"EN", "n"}, {"HH", "h"},
    {"JH", "ʤ"}, {"NG", "ŋ"}, {"NX", "n"}, {"SH", "ʃ"}, {"TH", "θ"}, {"WH", "ʍ"}, {"ZH", "ʒ"},
};

static const char *const silences[] = {"", "sil", "sp", "spn", "pau", "h#", "_", "_:", "-", ".", ",", "?", "!", "|", "‖"};
// clang-format on

static Viseme viseme_of_ipa(const char *symbol, size_t length) {
    char wanted[sizeof "𝄞"] = "";
    memcpy(wanted, symbol, length < sizeof wanted ? length : 0);
    wanted[0] = (char)(wanted[0] == 'Y' ? 'j' : small_letter(wanted[0]));
    for (Viseme viseme = VISEME_OPEN; *wanted && viseme < VISEME_COUNT; viseme++) {
        if (strstr(ipa_of[viseme], wanted)) {
            return viseme;
        }
    }
    return VISEME_NONE;
}

/* Modifier letters and combining marks (U+02B0 to U+036F), and ASCII's stand-ins for them. */
static bool is_modifier(const char *symbol) {
    uint32_t code = code_point(symbol);
    return (code >= 0x2B0 && code <= 0x36F) || strchr("':~^0123456789", *symbol);
}

static Articulation articulation_of_ipa(const char *text) {
    Articulation sound = {ARTICULATION_CONTINUED, .is_weak = strcmp(text, "ə") == 0};
    for (const char *symbol = text; *symbol; symbol += character_length(symbol)) {
        Viseme viseme = viseme_of_ipa(symbol, character_length(symbol));
        if (viseme) {
            sound.kind = ARTICULATION_KNOWN;
            sound.first = sound.first ? sound.first : viseme;
            sound.last = viseme;
        } else if (!is_modifier(symbol) && !sound.first) {
            sound.kind = ARTICULATION_UNKNOWN;
        }
    }
    return sound;
}

Articulation articulation_of_phoneme(const char *phoneme) {
    Token name = token_of(phoneme);
    for (size_t i = 0; i < COUNT_OF(silences); i++) {
        if (token_is(name, silences[i])) {
            return (Articulation){ARTICULATION_KNOWN, VISEME_REST, VISEME_REST, false};
        }
    }
    const char *last = &name.text[name.length - 1];
    name.length -= *last >= '0' && *last <= '9';
    for (size_t i = 0; i < COUNT_OF(arpabet); i++) {
        if (token_is(name, arpabet[i][0])) {
            bool is_schwa = *last == '0' && token_is(name, "AH");
            Articulation sound = articulation_of_ipa(is_schwa ? "ə" : arpabet[i][1]);
            sound.is_weak |= *last == '0';
            return sound;
        }
    }
    return articulation_of_ipa(name.text);
}

Articulation articulation_of_viseme(const char *name) {
    const Word *word = token_find(token_of(name), &oculus_visemes);
    return word
               ? (Articulation){ARTICULATION_KNOWN, (Viseme)word->value, (Viseme)word->value, false}
               : (Articulation){0};
}
