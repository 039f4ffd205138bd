#include "bml/speech/alphabets.h"

#include "base/text.h"
#include "base/vocabulary.h"

#include <ctype.h>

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

/* Each as IPA. Names of one letter that IPA shares are left to it. */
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

static Sound sound_of_ipa(const char *text) {
    Sound sound = {SOUND_CONTINUED, .is_weak = strcmp(text, "ə") == 0};
    for (const char *symbol = text; *symbol; symbol += character_length(symbol)) {
        Viseme viseme = viseme_of_ipa(symbol, character_length(symbol));
        if (viseme) {
            sound.kind = SOUND_SHAPED;
            sound.first = sound.first ? sound.first : viseme;
            sound.last = viseme;
        } else if (!is_modifier(symbol) && !sound.first) {
            sound.kind = SOUND_UNKNOWN;
        }
    }
    return sound;
}

Sound sound_of_phoneme(const char *phoneme) {
    Token name = token_of(phoneme);
    for (size_t i = 0; i < COUNT_OF(silences); i++) {
        if (token_is(name, silences[i])) {
            return (Sound){SOUND_SHAPED, VISEME_REST, VISEME_REST, false};
        }
    }
    const char *last = &name.text[name.length - 1];
    name.length -= isdigit((unsigned char)*last) != 0;
    for (size_t i = 0; i < COUNT_OF(arpabet); i++) {
        if (token_is(name, arpabet[i][0])) {
            bool is_schwa = *last == '0' && token_is(name, "AH");
            Sound sound = sound_of_ipa(is_schwa ? "ə" : arpabet[i][1]);
            sound.is_weak |= *last == '0';
            return sound;
        }
    }
    return sound_of_ipa(name.text);
}

Sound sound_of_viseme(const char *name) {
    const Word *word = token_find(token_of(name), &oculus_visemes);
    return word ? (Sound){SOUND_SHAPED, (Viseme)word->value, (Viseme)word->value, false}
                : (Sound){0};
}
