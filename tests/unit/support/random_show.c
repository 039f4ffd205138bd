#include "tests/unit/support/random_show.h"

#include "base/base64.h"
#include "base/math/random.h"
#include "bml/model/lexicon.h"

#include <stdio.h>

typedef struct {
    uint64_t state;
    bool shifts;
    FILE *out;
} Author;

double random_share(uint64_t *state) {
    *state = hash_mix(*state);
    return (double)(*state >> 11) * 0x1p-53;
}

uint64_t show_count(uint64_t usual) {
    const char *asked = getenv("SHOWS");
    return asked ? strtoull(asked, NULL, 10) : usual;
}

static double between(Author *author, double low, double high) {
    return low + (high - low) * random_share(&author->state);
}

static size_t below(Author *author, size_t count) {
    return (size_t)between(author, 0, (double)count);
}

static bool sometimes(Author *author, double odds) {
    return random_share(&author->state) < odds;
}

static void put_number(Author *author, const char *key, double low, double high) {
    fprintf(author->out, ",'%s':%.3f", key, between(author, low, high));
}

static void put_word(Author *author, const char *key, const Vocabulary *vocabulary) {
    size_t count = 0;
    while (vocabulary->words[count].name) {
        count++;
    }
    fprintf(author->out, ",'%s':'%s'", key, vocabulary->words[below(author, count)].name);
}

static void put_flag(Author *author, const char *key, double odds) {
    fprintf(author->out, ",'%s':%s", key, sometimes(author, odds) ? "true" : "false");
}

static void put_direction(Author *author, const char *key, bool flat) {
    static const char *const directions[] = {"u",  "d",  "l",  "r",  "ul",  "ur", "dl",
                                             "dr", "o",  "i",  "uo", "ui",  "do", "di",
                                             "ol", "or", "il", "ir", "uol", "dir"};
    fprintf(author->out, ",'%s':'%s'", key,
            directions[below(author, flat ? 8 : COUNT_OF(directions))]);
}

/* A quarter of all phases take no time at all, and a few take long. */
static double phase(Author *author) {
    return sometimes(author, 0.25) ? 0 : between(author, 0, sometimes(author, 0.05) ? 4 : 0.7);
}

static void put_hold(Author *author, double start, bool may_shift) {
    double peak = start + phase(author);
    double relax = peak + phase(author);
    fprintf(author->out, ",'attackPeak':%.3f,'relax':%.3f,'end':%.3f", peak, relax,
            relax + phase(author));
    if (may_shift && author->shifts) {
        put_flag(author, "shift", 0.2);
    }
}

static void put_face(Author *author, double start) {
    bool is_lexeme = sometimes(author, 0.6);
    put_word(author, is_lexeme ? "lexeme" : "emotion", is_lexeme ? &lexemes : &emotions);
    put_number(author, "amount", -0.3, 1.5);
    put_hold(author, start, true);
}

static void put_gaze(Author *author, double start) {
    put_word(author, "target", &gaze_targets);
    put_word(author, "influence", &influences);
    put_word(author, "offsetDirection", &offset_directions);
    put_number(author, "offsetAngle", 0, sometimes(author, 0.2) ? 180 : 20);
    put_flag(author, "headOnly", 0.2);
    put_hold(author, start, true);
}

static void put_head(Author *author, double start) {
    put_word(author, "lexeme", &head_lexemes);
    put_number(author, "amount", 0, 1.2);
    fprintf(author->out, ",'repetition':%zu", below(author, 4));
    put_hold(author, start, false);
}

static void put_posture(Author *author, double start) {
    put_word(author, "stance", &body_stances);
    put_word(author, "lean", &body_leans);
    put_word(author, sometimes(author, 0.5) ? "arms" : "leftArm", &arm_poses);
    put_word(author, sometimes(author, 0.5) ? "legs" : "leftLeg", &leg_poses);
    put_hold(author, start, true);
}

static void put_blink(Author *author, double start) {
    (void)author;
    (void)start;
}

static void put_speech(Author *author, double start) {
    static const char letters[] = "aEiouppbmfvtsSlkT. ";
    (void)start;
    fputs(",'text':'a", author->out);
    for (size_t i = below(author, 12); i > 0; i--) {
        fputc(letters[below(author, sizeof letters - 1)], author->out);
    }
    fputc('\'', author->out);
    put_number(author, "speed", 5, 40);
    put_number(author, "sentInt", 0, 1);
}

static void put_contact(Author *author, const char *key) {
    static const char *const contacts[] = {"2_TIP", "HAND_PALMAR", "1_PAD", "WRIST_BACK",
                                           "5_MID_ULNAR"};
    fprintf(author->out, ",'%s':'%s'", key, contacts[below(author, COUNT_OF(contacts))]);
}

static void put_location(Author *author) {
    put_word(author, "locationBodyArm", &sites);
    put_word(author, "side", &flanks);
    put_contact(author, "srcContact");
    put_number(author, "distance", 0, sometimes(author, 0.5) ? 0 : 1);
    put_flag(author, "keepUpdatingContact", 0.2);
}

static void put_constellation(Author *author) {
    put_flag(author, "handConstellation", 1);
    put_contact(author, "srcContact");
    if (sometimes(author, 0.8)) {
        put_contact(author, "dstContact");
    } else {
        put_word(author, "dstLocation", &arm_parts);
    }
    put_number(author, "distance", 0, sometimes(author, 0.7) ? 0 : 0.4);
    put_flag(author, "keepUpdatingContact", 0.2);
}

static void put_path(Author *author) {
    bool is_circle = sometimes(author, 0.3);
    fprintf(author->out, ",'motion':'%s'", is_circle ? "CIRCULAR" : "DIRECTED");
    put_direction(author, "direction", false);
    put_number(author, "distance", 0, is_circle ? 0.15 : 0.6);
    if (is_circle) {
        put_number(author, "endAngle", -500, 500);
    } else {
        put_direction(author, "curve", true);
        put_number(author, "curveSize", 0, 0.4);
    }
    if (sometimes(author, 0.15)) {
        put_direction(author, "zigzag", false);
        put_number(author, "zigzagSize", 0, 0.1);
        put_number(author, "zigzagSpeed", 0, 6);
    }
}

static void put_wiggle(Author *author) {
    if (sometimes(author, 0.5)) {
        fputs(",'motion':'FINGERPLAY'", author->out);
    } else {
        fputs(",'motion':'WRIST'", author->out);
        put_word(author, "mode", &wrist_modes);
    }
    put_number(author, "speed", -8, 8);
    put_number(author, "intensity", 0, 1);
}

static void put_transform(Author *author) {
    static const char *const lifts[] = {"elbowRaise", "shoulderRaise", "shoulderHunch"};
    put_number(author, lifts[below(author, COUNT_OF(lifts))], -1, 1);
    if (sometimes(author, 0.5)) {
        put_word(author, "bodyMovement", &body_movements);
        put_number(author, "amount", 0, 1.5);
    }
}

static void put_gesture(Author *author, double start) {
    static void (*const kinds[])(Author *) = {put_location,      put_location, put_location,
                                              put_location,      put_path,     put_path,
                                              put_constellation, put_wiggle,   put_transform};
    put_word(author, "hand", &hands);
    put_flag(author, "lrSym", 0.5);
    put_word(author, "handshape", &handshapes);
    if (sometimes(author, 0.9)) {
        kinds[below(author, COUNT_OF(kinds))](author);
    }
    if (sometimes(author, 0.5)) {
        put_direction(author, "extfidir", false);
    }
    if (sometimes(author, 0.5)) {
        put_direction(author, "palmor", true);
    }
    put_hold(author, start, true);
}

static void put_behaviour(Author *author) {
    static const struct {
        const char *type;
        void (*put)(Author *, double);
    } kinds[] = {
        {"face", put_face},       {"face", put_face},       {"gaze", put_gaze},
        {"head", put_head},       {"blink", put_blink},     {"speech", put_speech},
        {"gesture", put_gesture}, {"gesture", put_gesture}, {"gesture", put_gesture},
        {"gesture", put_gesture}, {"posture", put_posture},
    };
    size_t kind = below(author, COUNT_OF(kinds));
    double start = phase(author);
    fprintf(author->out, "{'type':'%s','start':%.3f", kinds[kind].type, start);
    kinds[kind].put(author, start);
    fputc('}', author->out);
}

static void put_message(Author *author, size_t index) {
    if (sometimes(author, 0.15)) {
        fprintf(author->out,
                sometimes(author, 0.5) ? "{'type':'stop','id':'b%zu'}" : "{'type':'stop'}",
                below(author, index));
        return;
    }
    fprintf(author->out, "{'type':'behaviours','id':'b%zu'", index);
    put_word(author, "composition", &compositions);
    fputs(",'data':[", author->out);
    for (size_t left = 1 + below(author, 5); left > 0; left--) {
        put_behaviour(author);
        fputs(left > 1 ? "," : "]}", author->out);
    }
}

/* ---- Conversations ---- */

static const char *one_of(Author *author, const char *const *choices, size_t count) {
    return choices[below(author, count)];
}

#define ONE_OF(author, ...)                                                                        \
    one_of(author, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

#define SPOKEN_WORDS "mam", "of", "who", "see", "42"

/* Up to a quarter of a second of noise, with timings that may or may not fit it. */
static void put_chunk(Author *author, bool has_audio) {
    enum { MOST_BYTES = 2000 };
    char noise[MOST_BYTES];
    char digits[2 * MOST_BYTES] = "";
    size_t length = has_audio ? below(author, MOST_BYTES) : 0;
    for (size_t i = 0; i < length; i++) {
        noise[i] = (char)(112 + below(author, 32));
    }
    bytes_to_base64(digits, (BmlBytes){noise, length});
    fprintf(author->out, has_audio ? ",'sampleRate':8000,'encoding':'u8','audio':'%s'" : "%s",
            digits);
    fprintf(author->out, ",'%s':[",
            ONE_OF(author, "words", "words", "characters", "phonemes", "marks"));
    double time = 0;
    for (size_t left = 1 + below(author, 3); left > 0; left--) {
        double start = time + between(author, 0, 0.05);
        time = start + between(author, 0.1, 0.3);
        fprintf(author->out, "{'value':'%s','start':%.3f,'end':%.3f}%s",
                ONE_OF(author, SPOKEN_WORDS), start, time, left > 1 ? "," : "]");
    }
}

static void put_reference(Author *author, const char *key) {
    bool is_word = sometimes(author, 0.5);
    fprintf(author->out, ",'%s':'%s:%s%+.2f'", key,
            is_word ? "line" : ONE_OF(author, "line", "x1", "x2", "x3"),
            is_word ? ONE_OF(author, SPOKEN_WORDS, "#1", "#2")
                    : ONE_OF(author, "start", "end", "end", "stroke"),
            sometimes(author, 0.6) ? 0 : between(author, -0.5, 1));
}

static void put_accompaniment(Author *author, size_t index) {
    Names gestures = lexicon_names(NULL);
    size_t kind = below(author, 5);
    const char *const heads[] = {"'gesture','lexeme'", "'pointing','target'", "'gaze','target'",
                                 "'head','lexeme'", "'face','emotion'"};
    const char *const values[] = {gestures.items[below(author, gestures.count)],
                                  ONE_OF(author, "it", "LEFT"), ONE_OF(author, "it", "UP"), "NOD",
                                  "FEAR"};
    fprintf(author->out, ",{'id':'x%zu','type':%s:'%s'", index, heads[kind], values[kind]);
    if (sometimes(author, 0.7)) {
        put_reference(author, ONE_OF(author, "start", "ready"));
    }
    if (sometimes(author, 0.4)) {
        put_reference(author, "end");
    }
    fputc('}', author->out);
    free(gestures.items);
}

static void put_turn(Author *author, size_t index) {
    bool has_audio = sometimes(author, 0.7);
    fprintf(author->out, "{'id':'b%zu'", index);
    put_word(author, "composition", &compositions);
    fprintf(author->out, ",'data':[{'type':'speech','id':'line','reportWords':true,'silent':%d",
            !has_audio);
    put_flag(author, "stream", 0.6);
    put_chunk(author, has_audio);
    fputc('}', author->out);
    for (size_t left = below(author, 4); left > 0; left--) {
        put_accompaniment(author, left);
    }
    if (author->shifts) {
        fputs(",{'type':'state'", author->out);
        put_word(author, "state", &character_states);
        fputc('}', author->out);
    }
    fputs("]}", author->out);
}

static void put_conversation(Author *author, size_t index) {
    double draw = index == 0 ? 0 : between(author, 0, 1);
    if (draw < 0.1) {
        fprintf(author->out, "{'type':'target','name':'it','position':[%.2f,%.2f,%.2f]}",
                between(author, -3, 3), between(author, 0, 3), between(author, -1, 3));
    } else if (draw < 0.45) {
        put_turn(author, index);
    } else if (draw < 0.85) {
        fputs("{'type':'chunk','relative':true", author->out);
        put_flag(author, "last", 0.3);
        put_chunk(author, sometimes(author, 0.7));
        fputc('}', author->out);
    } else {
        put_message(author, index);
    }
}

void show_invent(Show *show, uint64_t seed, bool shifts) {
    Author author = {.state = seed, .shifts = shifts};
    double time = 0;
    for (size_t i = 0; i < SHOW_MESSAGES; i++) {
        show->messages[i].arrival = time += phase(&author);
        author.out = memory_checked(fmemopen(show->messages[i].text, SHOW_MESSAGE_BYTES, "w"));
        (seed % 4 == 3 ? put_conversation : put_message)(&author, i);
        fclose(author.out);
    }
    show->length = time + 3;
}
