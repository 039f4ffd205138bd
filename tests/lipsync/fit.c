/* Fits the network that estimates mouth shapes from sound, and prints its weights as C. */
#include "tests/lipsync/training.h"
#include "tests/lipsync/vowels.h"

#include <stdio.h>

/* Kept out, to measure on: flite's rms; the languages de, es, fi, hi, it, ja, pl, ru, sw and tr;
 * and the variants Andy, f2, f4, klatt2, linda, m1, m3, m7, paul and steph. */
static const char *const languages[] = {"en-us", "en", "fr", "pt-br", "nl", "sv", "cs",
                                        "hu",    "ro", "id", "eo",    "ca", "hr", "et",
                                        "cy",    "da", "eu", "lv",    "sq", "af"};
static const char *const variants[] = {
    "m2",      "m4",       "m5",     "m6",      "m8",     "f1",     "f3",      "f5",
    "klatt",   "klatt3",   "klatt4", "adam",    "Alicia", "Annie",  "anika",   "aunty",
    "belinda", "benjamin", "boris",  "croak",   "david",  "edward", "grandma", "grandpa",
    "iven",    "john",     "max",    "Michael", "quincy", "rob",    "travis",  "zac"};

/* What each turn adds. The slow voices' takes are used several times. */
typedef struct {
    const char *voice; /* NULL for any of espeak-ng's */
    int takes, recordings;
} Source;

static const Source sources[] = {{"slt", 1, 5}, {"awb", 1, 5}, {"kal16", 6, 1}, {NULL, 11, 1}};

enum { TURNS = 250, HELD_TAKES_IN_TURN = 4, LONGEST_TEXT = 1024 };

/* Nonsense has every sound beside every other, in any language that has these letters. */
static void make_up_text(char text[LONGEST_TEXT], Dice *dice) {
    static const char *const onsets[] = {
        "",  "",  "b", "p", "m", "f",  "v",  "t",  "d",  "n",  "l", "r", "s", "z", "sh", "ch", "j",
        "k", "g", "h", "w", "y", "th", "st", "pr", "bl", "kr", "t", "n", "s", "d", "l",  "k"};
    static const char *const vowels[] = {"a", "a",  "a",  "e",  "e",  "i",  "i",  "o", "o",
                                         "u", "oo", "ee", "ah", "ai", "ou", "oa", "aw"};
    static const char *const codas[] = {"",  "",  "",  "",  "",  "",  "",   "n", "m",
                                        "s", "t", "l", "r", "k", "p", "ng", "d"};
    static const char *const small_words[] = {"the", "a",    "of",   "to", "and", "in",  "is",
                                              "you", "that", "it",   "we", "for", "are", "with",
                                              "I",   "do",   "have", "no", "see"};
    static const char *const gaps[] = {" ", " ", " ", " ",  " ",  " ", " ",
                                       " ", " ", " ", ", ", ", ", "? "};
    char *end = text;
    for (size_t words = 1 + dice_below(dice, dice_says(dice, 0.2F) ? 2 : 20); words > 0; words--) {
        if (dice_says(dice, 0.3F)) {
            end = stpcpy(stpcpy(end, DICE_PICK(dice, small_words)), " ");
        }
        for (size_t syllables = 1 + dice_below(dice, 3); syllables > 0; syllables--) {
            end = stpcpy(end, DICE_PICK(dice, onsets));
            end = stpcpy(end, DICE_PICK(dice, vowels));
            end = stpcpy(end, DICE_PICK(dice, codas));
        }
        end = stpcpy(end, DICE_PICK(dice, gaps));
    }
}

/* espeak-ng starts a plosive at its burst, but the mouth closes for the silence before that. */
static void start_plosives_earlier(Take *take) {
    for (size_t i = 1; i < take->phonemes.count; i++) {
        Phoneme *phoneme = &take->phonemes.items[i];
        if (strchr("ptkbd", phoneme->name[0]) || strncmp(phoneme->name, "ɡ", strlen("ɡ")) == 0) {
            phoneme->start_seconds -=
                fmin(0.025, (phoneme->start_seconds - phoneme[-1].start_seconds) / 2);
            phoneme[-1].end_seconds = phoneme->start_seconds;
        }
    }
}

/* Many services trim their audio, so that it begins with the first sound. */
static void trim(Take *take) {
    double seconds = take->phonemes.items[0].end_seconds;
    size_t count = (size_t)(seconds * take->sample_rate);
    take->samples.count -= count;
    memmove(take->samples.items, take->samples.items + count,
            take->samples.count * sizeof(int16_t));
    ARRAY_FOREACH(phoneme, take->phonemes) {
        phoneme->start_seconds = fmax(phoneme->start_seconds - seconds, 0);
        phoneme->end_seconds -= seconds;
    }
}

static void add_held_vowels(Hops *hops, Dice *dice) {
    Take take = vowels_hold(dice);
    lessons_add(hops, &take, dice);
    take_clear(&take);
}

static void add_take(Hops *hops, const char *voice, int recordings, Dice *dice) {
    char text[LONGEST_TEXT];
    make_up_text(text, dice);
    const char *language = DICE_PICK(dice, languages);
    char *name = memory_format("%s+%s", language, DICE_PICK(dice, variants));
    Delivery delivery = {.voice = voice ? voice : name};
    delivery.speed =
        strlen(text) < 16 ? dice_between(dice, 0.25F, 1) : dice_between(dice, 0.75F, 1.35F);
    delivery.pitch = dice_between(dice, 0.7F, 1.5F);
    Take take = take_record(delivery, text);
    if (!voice) {
        start_plosives_earlier(&take);
    }
    if (dice_says(dice, 0.3F)) {
        trim(&take);
    }
    for (int i = 0; i < recordings; i++) {
        lessons_add(hops, &take, dice);
    }
    take_clear(&take);
    free(name);
}

static void print_layer(const char *name, const void *layer, size_t size, size_t width) {
    const float *weights = layer;
    printf("    .%s = {\n", name);
    for (size_t i = 0; i < size / sizeof(float); i++) {
        printf("%s%ld%s", i % width ? "," : "        {", lroundf(weights[i]),
               (i + 1) % width ? "" : "},\n");
    }
    puts("    },");
}

#define PRINT_LAYER(layer)                                                                         \
    print_layer(#layer, weights.layer, sizeof weights.layer, COUNT_OF(weights.layer[0]))

int main(void) {
    Dice dice = {0};
    Hops hops = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        for (const Source *source = sources; source < sources + COUNT_OF(sources); source++) {
            for (int i = 0; i < source->takes; i++) {
                add_take(&hops, source->voice, source->recordings, &dice);
            }
        }
        for (int i = 0; i < HELD_TAKES_IN_TURN; i++) {
            add_held_vowels(&hops, &dice);
        }
    }
    Weights weights;
    train(&weights, &hops, &dice);
    free(hops.items);
    puts("/* Written by scripts/fit-ear. */\n"
         "#include \"realizer/speech/ear/network.h\"\n\n"
         "// clang-format off\n"
         "const Weights fitted_weights = {");
    PRINT_LAYER(features);
    PRINT_LAYER(proposals);
    PRINT_LAYER(gates);
    PRINT_LAYER(shares);
    puts("};");
    return 0;
}
