#include "tests/unit/support/random_show.h"

#include "base/base64.h"
#include "base/math/random.h"
#include "bml/model/lexicon.h"

#include <stdio.h>

typedef struct {
    uint64_t state;
    bool shifts;
    FILE *out;
} Generator;

double random_share(uint64_t *state) {
    *state = hash_mix(*state);
    return (double)(*state >> 11) * 0x1p-53;
}

uint64_t show_count(uint64_t usual) {
    const char *asked = getenv("SHOWS");
    return asked ? strtoull(asked, NULL, 10) : usual;
}

static double between(Generator *generator, double low, double high) {
    return low + (high - low) * random_share(&generator->state);
}

static size_t below(Generator *generator, size_t count) {
    return (size_t)between(generator, 0, (double)count);
}

static bool sometimes(Generator *generator, double odds) {
    return random_share(&generator->state) < odds;
}

static void put_number(Generator *generator, const char *key, double low, double high) {
    fprintf(generator->out, ",'%s':%.3f", key, between(generator, low, high));
}

static void put_word(Generator *generator, const char *key, const Vocabulary *vocabulary) {
    size_t count = 0;
    while (vocabulary->words[count].name) {
        count++;
    }
    fprintf(generator->out, ",'%s':'%s'", key, vocabulary->words[below(generator, count)].name);
}

static void put_flag(Generator *generator, const char *key, double odds) {
    fprintf(generator->out, ",'%s':%s", key, sometimes(generator, odds) ? "true" : "false");
}

static void put_direction(Generator *generator, const char *key, bool flat) {
    static const char *const directions[] = {"u",  "d",  "l",  "r",  "ul",  "ur", "dl",
                                             "dr", "o",  "i",  "uo", "ui",  "do", "di",
                                             "ol", "or", "il", "ir", "uol", "dir"};
    fprintf(generator->out, ",'%s':'%s'", key,
            directions[below(generator, flat ? 8 : COUNT_OF(directions))]);
}

/* A quarter of all phases take no time at all, and a few take long. */
static double phase(Generator *generator) {
    return sometimes(generator, 0.25) ? 0
                                      : between(generator, 0, sometimes(generator, 0.05) ? 4 : 0.7);
}

static void put_hold(Generator *generator, double start, bool may_shift) {
    double peak = start + phase(generator);
    double relax = peak + phase(generator);
    fprintf(generator->out, ",'attackPeak':%.3f,'relax':%.3f,'end':%.3f", peak, relax,
            relax + phase(generator));
    if (may_shift && generator->shifts) {
        put_flag(generator, "shift", 0.2);
    }
}

static void put_face(Generator *generator, double start) {
    bool is_lexeme = sometimes(generator, 0.6);
    put_word(generator, is_lexeme ? "lexeme" : "emotion", is_lexeme ? &lexemes : &emotions);
    put_number(generator, "amount", -0.3, 1.5);
    put_hold(generator, start, true);
}

static void put_gaze(Generator *generator, double start) {
    put_word(generator, "target", &gaze_targets);
    put_word(generator, "influence", &influences);
    put_word(generator, "offsetDirection", &offset_directions);
    put_number(generator, "offsetAngle", 0, sometimes(generator, 0.2) ? 180 : 20);
    put_flag(generator, "headOnly", 0.2);
    put_hold(generator, start, true);
}

static void put_head(Generator *generator, double start) {
    put_word(generator, "lexeme", &head_lexemes);
    put_number(generator, "amount", 0, 1.2);
    fprintf(generator->out, ",'repetition':%zu", below(generator, 4));
    put_hold(generator, start, false);
}

static void put_posture(Generator *generator, double start) {
    put_word(generator, "stance", &body_stances);
    put_word(generator, "lean", &body_leans);
    put_word(generator, sometimes(generator, 0.5) ? "arms" : "leftArm", &arm_poses);
    put_word(generator, sometimes(generator, 0.5) ? "legs" : "leftLeg", &leg_poses);
    put_hold(generator, start, true);
}

static void put_blink(Generator *generator, double start) {
    (void)generator;
    (void)start;
}

static void put_speech(Generator *generator, double start) {
    static const char letters[] = "aEiouppbmfvtsSlkT. ";
    (void)start;
    fputs(",'text':'a", generator->out);
    for (size_t i = below(generator, 12); i > 0; i--) {
        fputc(letters[below(generator, sizeof letters - 1)], generator->out);
    }
    fputc('\'', generator->out);
    put_number(generator, "speed", 5, 40);
    put_number(generator, "sentInt", 0, 1);
}

static void put_contact(Generator *generator, const char *key) {
    static const char *const contacts[] = {"2_TIP", "HAND_PALMAR", "1_PAD", "WRIST_BACK",
                                           "5_MID_ULNAR"};
    fprintf(generator->out, ",'%s':'%s'", key, contacts[below(generator, COUNT_OF(contacts))]);
}

static void put_location(Generator *generator) {
    put_word(generator, "locationBodyArm", &sites);
    put_word(generator, "side", &site_sides);
    put_contact(generator, "srcContact");
    put_number(generator, "distance", 0, sometimes(generator, 0.5) ? 0 : 1);
    put_flag(generator, "keepUpdatingContact", 0.2);
}

static void put_constellation(Generator *generator) {
    put_flag(generator, "handConstellation", 1);
    put_contact(generator, "srcContact");
    if (sometimes(generator, 0.8)) {
        put_contact(generator, "dstContact");
    } else {
        put_word(generator, "dstLocation", &arm_parts);
    }
    put_number(generator, "distance", 0, sometimes(generator, 0.7) ? 0 : 0.4);
    put_flag(generator, "keepUpdatingContact", 0.2);
}

static void put_path(Generator *generator) {
    bool is_circle = sometimes(generator, 0.3);
    fprintf(generator->out, ",'motion':'%s'", is_circle ? "CIRCULAR" : "DIRECTED");
    put_direction(generator, "direction", false);
    put_number(generator, "distance", 0, is_circle ? 0.15 : 0.6);
    if (is_circle) {
        put_number(generator, "endAngle", -500, 500);
    } else {
        put_direction(generator, "curve", true);
        put_number(generator, "curveSize", 0, 0.4);
    }
    if (sometimes(generator, 0.15)) {
        put_direction(generator, "zigzag", false);
        put_number(generator, "zigzagSize", 0, 0.1);
        put_number(generator, "zigzagSpeed", 0, 6);
    }
}

static void put_oscillation(Generator *generator) {
    if (sometimes(generator, 0.5)) {
        fputs(",'motion':'FINGERPLAY'", generator->out);
    } else {
        fputs(",'motion':'WRIST'", generator->out);
        put_word(generator, "mode", &wrist_modes);
    }
    put_number(generator, "speed", -8, 8);
    put_number(generator, "intensity", 0, 1);
}

static void put_trunk_and_shoulders(Generator *generator) {
    static const char *const lifts[] = {"elbowRaise", "shoulderRaise", "shoulderHunch"};
    put_number(generator, lifts[below(generator, COUNT_OF(lifts))], -1, 1);
    if (sometimes(generator, 0.5)) {
        put_word(generator, "bodyMovement", &body_movements);
        put_number(generator, "amount", 0, 1.5);
    }
}

static void put_gesture(Generator *generator, double start) {
    static void (*const kinds[])(Generator *) = {
        put_location, put_location,      put_location,    put_location,           put_path,
        put_path,     put_constellation, put_oscillation, put_trunk_and_shoulders};
    put_word(generator, "hand", &hands);
    put_flag(generator, "lrSym", 0.5);
    put_word(generator, "handshape", &handshapes);
    if (sometimes(generator, 0.9)) {
        kinds[below(generator, COUNT_OF(kinds))](generator);
    }
    if (sometimes(generator, 0.5)) {
        put_direction(generator, "extfidir", false);
    }
    if (sometimes(generator, 0.5)) {
        put_direction(generator, "palmor", true);
    }
    put_hold(generator, start, true);
}

static void put_behaviour(Generator *generator) {
    static const struct {
        const char *type;
        void (*put)(Generator *, double);
    } kinds[] = {
        {"face", put_face},       {"face", put_face},       {"gaze", put_gaze},
        {"head", put_head},       {"blink", put_blink},     {"speech", put_speech},
        {"gesture", put_gesture}, {"gesture", put_gesture}, {"gesture", put_gesture},
        {"gesture", put_gesture}, {"posture", put_posture},
    };
    size_t kind = below(generator, COUNT_OF(kinds));
    double start = phase(generator);
    fprintf(generator->out, "{'type':'%s','start':%.3f", kinds[kind].type, start);
    kinds[kind].put(generator, start);
    fputc('}', generator->out);
}

static void put_message(Generator *generator, size_t index) {
    if (sometimes(generator, 0.15)) {
        fprintf(generator->out,
                sometimes(generator, 0.5) ? "{'type':'stop','id':'b%zu'}" : "{'type':'stop'}",
                below(generator, index));
        return;
    }
    fprintf(generator->out, "{'type':'behaviours','id':'b%zu'", index);
    put_word(generator, "composition", &compositions);
    fputs(",'data':[", generator->out);
    for (size_t left = 1 + below(generator, 5); left > 0; left--) {
        put_behaviour(generator);
        fputs(left > 1 ? "," : "]}", generator->out);
    }
}

/* ---- Conversations ---- */

static const char *one_of(Generator *generator, const char *const *choices, size_t count) {
    return choices[below(generator, count)];
}

#define ONE_OF(generator, ...)                                                                     \
    one_of(generator, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

#define SPOKEN_WORDS "mam", "of", "who", "see", "42"

/* Up to a quarter of a second of noise, with timings that may or may not fit it. */
static void put_chunk(Generator *generator, bool has_audio) {
    enum { MOST_BYTES = 2000 };
    char noise[MOST_BYTES];
    char digits[2 * MOST_BYTES] = "";
    size_t length = has_audio ? below(generator, MOST_BYTES) : 0;
    for (size_t i = 0; i < length; i++) {
        noise[i] = (char)(112 + below(generator, 32));
    }
    bytes_to_base64(digits, (BmlBytes){noise, length});
    fprintf(generator->out, has_audio ? ",'sampleRate':8000,'encoding':'u8','audio':'%s'" : "%s",
            digits);
    fprintf(generator->out, ",'%s':[",
            ONE_OF(generator, "words", "words", "characters", "phonemes", "marks"));
    double time = 0;
    for (size_t left = 1 + below(generator, 3); left > 0; left--) {
        double start = time + between(generator, 0, 0.05);
        time = start + between(generator, 0.1, 0.3);
        fprintf(generator->out, "{'value':'%s','start':%.3f,'end':%.3f}%s",
                ONE_OF(generator, SPOKEN_WORDS), start, time, left > 1 ? "," : "]");
    }
}

static void put_reference(Generator *generator, const char *key) {
    bool is_word = sometimes(generator, 0.5);
    fprintf(generator->out, ",'%s':'%s:%s%+.2f'", key,
            is_word ? "line" : ONE_OF(generator, "line", "x1", "x2", "x3"),
            is_word ? ONE_OF(generator, SPOKEN_WORDS, "#1", "#2")
                    : ONE_OF(generator, "start", "end", "end", "stroke"),
            sometimes(generator, 0.6) ? 0 : between(generator, -0.5, 1));
}

static void put_accompaniment(Generator *generator, size_t index) {
    Names gestures = lexicon_names(NULL);
    size_t kind = below(generator, 5);
    const char *const heads[] = {"'gesture','lexeme'", "'pointing','target'", "'gaze','target'",
                                 "'head','lexeme'", "'face','emotion'"};
    const char *const values[] = {gestures.items[below(generator, gestures.count)],
                                  ONE_OF(generator, "it", "LEFT"), ONE_OF(generator, "it", "UP"),
                                  "NOD", "FEAR"};
    fprintf(generator->out, ",{'id':'x%zu','type':%s:'%s'", index, heads[kind], values[kind]);
    if (sometimes(generator, 0.7)) {
        put_reference(generator, ONE_OF(generator, "start", "ready"));
    }
    if (sometimes(generator, 0.4)) {
        put_reference(generator, "end");
    }
    fputc('}', generator->out);
    free(gestures.items);
}

static void put_turn(Generator *generator, size_t index) {
    bool has_audio = sometimes(generator, 0.7);
    fprintf(generator->out, "{'id':'b%zu'", index);
    put_word(generator, "composition", &compositions);
    fprintf(generator->out, ",'data':[{'type':'speech','id':'line','reportWords':true,'silent':%d",
            !has_audio);
    put_flag(generator, "stream", 0.6);
    put_chunk(generator, has_audio);
    fputc('}', generator->out);
    for (size_t left = below(generator, 4); left > 0; left--) {
        put_accompaniment(generator, left);
    }
    if (generator->shifts) {
        fputs(",{'type':'state'", generator->out);
        put_word(generator, "state", &character_states);
        fputc('}', generator->out);
    }
    fputs("]}", generator->out);
}

static void put_conversation(Generator *generator, size_t index) {
    double draw = index == 0 ? 0 : between(generator, 0, 1);
    if (draw < 0.1) {
        fprintf(generator->out, "{'type':'target','name':'it','position':[%.2f,%.2f,%.2f]}",
                between(generator, -3, 3), between(generator, 0, 3), between(generator, -1, 3));
    } else if (draw < 0.45) {
        put_turn(generator, index);
    } else if (draw < 0.85) {
        fputs("{'type':'chunk','relative':true", generator->out);
        put_flag(generator, "last", 0.3);
        put_chunk(generator, sometimes(generator, 0.7));
        fputc('}', generator->out);
    } else {
        put_message(generator, index);
    }
}

void show_invent(Show *show, uint64_t seed, bool shifts) {
    Generator generator = {.state = seed, .shifts = shifts};
    double time = 0;
    for (size_t i = 0; i < SHOW_MESSAGES; i++) {
        show->messages[i].arrival = time += phase(&generator);
        generator.out = memory_checked(fmemopen(show->messages[i].text, SHOW_MESSAGE_BYTES, "w"));
        (seed % 4 == 3 ? put_conversation : put_message)(&generator, i);
        fclose(generator.out);
    }
    show->length = time + 3;
}
