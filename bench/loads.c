/* Quotes are single here, and become double in the messages. */
#include "bench/loads.h"

#include <stdio.h>
#include <string.h>

#define GESTURE "'type':'gesture','hand':'BOTH',"
#define LOCATION(site) GESTURE "'srcContact':'2_TIP','locationBodyArm':'" site "'"
#define STROKE(way) GESTURE "'motion':'DIRECTED','distance':0.1,'zigzag':'U','direction':'" way "'"
#define CONSTELLATION(part)                                                                        \
    GESTURE "'handConstellation':true,'keepUpdatingContact':true,'dstContact':'" part "'"

/* Each kind of behaviour has two forms, which alternate. */
static const struct {
    const char *name, *forms[2];
} kinds[] = {
    {"lexemes", {"'type':'face','lexeme':'ARCH'", "'type':'face','lexeme':'JAW_DROP'"}},
    {"shifted lexemes",
     {"'type':'faceShift','lexeme':'ARCH'", "'type':'faceShift','lexeme':'JAW_DROP'"}},
    {"emotions", {"'type':'face','valaro':[0.5,0.2]", "'type':'face','emotion':'FEAR'"}},
    {"blinks", {"'type':'blink'", "'type':'blink'"}},
    {"gazes", {"'type':'gaze','target':'LEFT'", "'type':'gaze','target':'UP'"}},
    {"nods", {"'type':'head','repetition':2", "'type':'head','lexeme':'SHAKE'"}},
    {"utterances", {"'type':'speech','text':'hElo mam'", "'type':'speech','text':'wRld'"}},
    {"sways", {GESTURE "'bodyMovement':'TILT_LEFT'", GESTURE "'bodyMovement':'ROTATE_RIGHT'"}},
    {"locations", {LOCATION("CHIN"), LOCATION("SHOULDER_LEFT")}},
    {"orientations", {GESTURE "'extfidir':'U','palmor':'L'", GESTURE "'extfidir':'IL'"}},
    {"handshapes",
     {GESTURE "'handshape':'PINCH_ALL','tco':0.5",
      GESTURE "'handshape':'FIST','secondHandshape':'CEE_12','thumbTarget':'3_PAD'"}},
    {"strokes", {STROKE("IL"), STROKE("OR")}},
    {"circles",
     {GESTURE "'motion':'CIRCULAR','direction':'L','endAngle':3600",
      GESTURE "'motion':'CIRCULAR','direction':'U'"}},
    {"wiggles", {GESTURE "'motion':'WRIST','mode':'ALL'", GESTURE "'motion':'FINGERPLAY'"}},
    {"constellations", {CONSTELLATION("WRIST_BACK"), CONSTELLATION("3_TIP")}},
};

enum { KIND_COUNT = COUNT_OF(kinds), MIXTURE = KIND_COUNT };

static const struct {
    const char *name;
    double seconds_apart;
} spacings[] = {{"at once", 0},
                {"a microsecond apart", 1e-6},
                {"a millisecond apart", 1e-3},
                {"20 a second", 0.05}};

static const double behaviour_seconds = 3;

static void add_text(Load *load, char *text) {
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    ARRAY_PUSH(load->texts, text);
}

/* The form of the behaviour at `index`, when they are all of one kind or a MIXTURE. */
static const char *form_of(size_t kind, int index) {
    return kind == MIXTURE ? kinds[index % KIND_COUNT].forms[index / KIND_COUNT % 2]
                           : kinds[kind].forms[index % 2];
}

static Load one_block(size_t kind, size_t spacing, int size) {
    Load load = {memory_format("%s, %s",
                               kind == MIXTURE ? "behaviours of all kinds" : kinds[kind].name,
                               spacings[spacing].name),
                 {0}};
    TextStream buffer;
    FILE *stream = text_stream_open(&buffer);
    for (int i = 0; i < size; i++) {
        fprintf(stream, "%c{%s,'start':%.6f,'duration':%g}", i ? ',' : '[', form_of(kind, i),
                i * spacings[spacing].seconds_apart, behaviour_seconds);
    }
    fputc(']', stream);
    add_text(&load, text_stream_close(&buffer));
    return load;
}

/* ---- Queues ---- */

static void add_blocks(Load *load, const char *composition, int count) {
    for (int i = 0; i < count; i++) {
        add_text(load, memory_format("{'type':'behaviours','id':'b%d','composition':'%s',"
                                     "'data':[{%s,'duration':0.1}]}",
                                     i, composition, form_of(MIXTURE, i)));
    }
}

static void append(Load *load, int size) {
    add_blocks(load, "APPEND", size);
}

static void merge(Load *load, int size) {
    add_blocks(load, "MERGE", size);
}

static void merge_before_queue(Load *load, int size) {
    append(load, size);
    merge(load, size);
}

static void replace_before_queue(Load *load, int size) {
    append(load, size);
    add_blocks(load, "REPLACE", size);
}

static void add_stops(Load *load, int size) {
    for (int i = size - 1; i >= 0; i--) {
        add_text(load, memory_format("{'type':'stop','id':'b%d'}", i));
    }
}

static void stop_queued(Load *load, int size) {
    append(load, size);
    add_stops(load, size);
}

static void stop_running(Load *load, int size) {
    merge(load, size);
    add_stops(load, size);
}

static void stop_all(Load *load, int size) {
    merge(load, size);
    add_text(load, memory_format("{'type':'stop'}"));
}

/* When a gesture ends, the arm searches past blocks of no duration for the next one that uses it.
 */
static void queue_configs(Load *load, int size) {
    *load = one_block(MIXTURE, COUNT_OF(spacings) - 1, size);
    free(load->name);
    for (int i = 0; i < size; i++) {
        add_text(load, memory_format("{'composition':'APPEND','type':'gesture',"
                                     "'config':{'dominant':'LEFT'}}"));
    }
}

static void dense_speech(Load *load, int size) {
    const size_t letters = 100 * (size_t)size;
    char *text = memory_allocate(letters + 1);
    for (size_t i = 0; i < letters; i++) {
        text[i] = "mafo"[i % 4];
    }
    add_text(load, memory_format("{'type':'speech','sentT':1,'text':'%s'}", text));
    free(text);
}

/* ---- Voices and references ---- */

/* A block may have only 1,000 references, and a character 1,000 streams, so those loads are
 * smaller. */
enum { LIMITED_SIZE_DIVISOR = 5 };

/* Each blink refers to the next, so the whole chain is followed before the first has a time. */
static void chain(Load *load, int size) {
    int count = size / LIMITED_SIZE_DIVISOR;
    TextStream buffer;
    FILE *stream = text_stream_open(&buffer);
    for (int i = 1; i < count; i++) {
        fprintf(stream, "%c{'type':'blink','id':'b%d','start':'b%d:start+0.1'}", i > 1 ? ',' : '[',
                i, i + 1);
    }
    fprintf(stream, ",{'type':'blink','id':'b%d'}]", count);
    add_text(load, text_stream_close(&buffer));
}

static void chain_blocks(Load *load, int size) {
    add_text(load, memory_format("{'id':'b0','data':[{'type':'blink'}]}"));
    for (int i = 1; i < size; i++) {
        add_text(
            load,
            memory_format(
                "{'id':'b%d','composition':'APPEND','data':[{'type':'blink','start':'b%d:end'}]}",
                i, i - 1));
    }
}

#define STREAM                                                                                     \
    "'data':[{'type':'speech','id':'line','stream':true,'silent':true,'reportWords':true}]"
#define WORD "'relative':true,'words':[{'value':'word','start':0,'end':0.1}]"

static void stream_words(Load *load, int size) {
    add_text(load, memory_format("{" STREAM "}"));
    for (int i = 1; i <= size; i++) {
        add_text(load, memory_format("{'type':'chunk','last':%d," WORD
                                     ",'marks':[{'id':'m%d','start':0}]}",
                                     i == size, i));
    }
}

static void queue_streams(Load *load, int size) {
    int count = size / LIMITED_SIZE_DIVISOR;
    for (int i = 0; i < count; i++) {
        add_text(load, memory_format("{'id':'b%d','composition':'APPEND'," STREAM "}", i));
    }
    for (int i = 0; i < count; i++) {
        add_text(load, memory_format("{'type':'chunk','id':'b%d','last':true," WORD "}", i));
    }
}

static const struct {
    const char *name;
    void (*build)(Load *, int);
} others[] = {
    {"queued blocks", append},
    {"merged blocks", merge},
    {"blocks merged before a queue", merge_before_queue},
    {"blocks that replace, before a queue", replace_before_queue},
    {"queued blocks, each stopped by id", stop_queued},
    {"running blocks, each stopped by id", stop_running},
    {"running blocks, stopped together", stop_all},
    {"configs queued behind a block", queue_configs},
    {"hundreds of letters in one second", dense_speech},
    {"a fifth as many references, in a chain", chain},
    {"blocks that each refer to the last", chain_blocks},
    {"chunks, each with a word and a mark to report", stream_words},
    {"a fifth as many queued streams", queue_streams},
};

Load load_create(size_t index, int size) {
    const size_t single_blocks = (KIND_COUNT + 1) * COUNT_OF(spacings);
    if (index < single_blocks) {
        return one_block(index / COUNT_OF(spacings), index % COUNT_OF(spacings), size);
    }
    Load load = {0};
    index -= single_blocks;
    if (index < COUNT_OF(others)) {
        others[index].build(&load, size);
        load.name = memory_copy_text(others[index].name);
    }
    return load;
}

void load_clear(Load *load) {
    ARRAY_FOREACH(text, load->texts) {
        free(*text);
    }
    free(load->texts.items);
    free(load->name);
}
