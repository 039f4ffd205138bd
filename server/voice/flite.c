/* The flite engine, `bmld flite`. flite is not thread-safe, and exits on an internal error. */
#include "base/base64.h"
#include "base/clock.h"
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "server/voice/voices.h"

#include <ctype.h>
#include <dlfcn.h>
#include <endian.h>
#include <flite/flite.h>
#include <sys/prctl.h>
#include <utf8proc.h>

/* flite has no header for its voices. */
typedef cst_voice *VoiceLoader(const char *folder);
VoiceLoader register_cmu_us_slt;

/* The first is linked. The others' libraries are opened when they are asked for. */
static const char *const voice_names[] = {"slt", "awb", "rms", "kal16"};

typedef struct {
    TimingList words, phonemes;
    ARRAY(size_t) tokens; /* for each of flite's tokens, the index of its word */
    const char *unspoken; /* the first word with letters that flite cannot say */
} Speech;

/* ---- Text that flite can read ---- */

/* The ASCII that replaces a character; "" to drop it; NULL if it has no special spelling. */
static const char *spelling_of(uint32_t character) {
    static const struct {
        uint32_t character;
        const char *spelling;
    } spellings[] = {
        {0xDF, "ss"},  {0xC6, "ae"},    {0xE6, "ae"},        {0x152, "oe"}, {0x153, "oe"},
        {0x2010, "-"}, {0x2011, "-"},   {0x2013, ","},       {0x2014, ","}, {0x2018, "'"},
        {0x2019, "'"}, {0x2026, "..."}, {0xB0, "-degrees-"}, {'*', ""},     {'_', "-"},
        {'`', ""},     {'#', ""},       {'<', ""},           {'>', ""},     {'|', ""},
        {'~', ""},     {' ', ""},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i].character == character) {
            return spellings[i].spelling;
        }
    }
    return NULL;
}

static bool is_letter_or_digit(uint32_t character) {
    const char *category = utf8proc_category_string((utf8proc_int32_t)character);
    return (category[0] == 'L' && category[1] != 'm') || strcmp(category, "Nd") == 0;
}

/* Writes the word as one ASCII token. Returns whether the token has a letter or a digit. */
static bool write_token(FILE *out, const char *word, Speech *speech) {
    char *token = memory_allocate(strlen(word) * sizeof "-degrees-" + 1);
    char *end = token;
    for (const char *next = word; *next; next += character_length(next)) {
        uint32_t character = code_point(next);
        const char *spelling = spelling_of(character);
        char letter = (char)(character < 0x80 ? *next : text_base_letter(character));
        bool is_dash = letter == '-' && next > word && next[-1] == ' ';
        if (spelling || is_dash) {
            end = stpcpy(end, spelling ? spelling : ",");
        } else if (isgraph((unsigned char)letter)) {
            *end++ = letter;
        } else if (!speech->unspoken && is_letter_or_digit(character)) {
            speech->unspoken = word;
        }
    }
    size_t stem = strlen(token);
    while (stem > 0 && !isalnum((unsigned char)token[stem - 1])) {
        stem--;
    }
    bool is_spoken = stem > 0;
    const char *currency = strstr(word, "€") ? "-euros" : strstr(word, "£") ? "-pounds" : "";
    fprintf(out, "%.*s%s%s ", (int)stem, token, is_spoken ? currency : "",
            is_spoken ? token + stem : "");
    free(token);
    return is_spoken;
}

static bool has_letter_or_digit(const char *text, size_t length) {
    for (const char *next = text; next < text + length; next += character_length(next)) {
        if (is_letter_or_digit(code_point(next))) {
            return true;
        }
    }
    return false;
}

/* Punctuation that stands alone belongs to the word before it, where flite makes it a pause. */
static size_t word_length(const char *text) {
    size_t length = strcspn(text, " ");
    for (;;) {
        size_t next = length + strspn(text + length, " ");
        size_t next_length = strcspn(text + next, " ");
        if (next_length == 0 || has_letter_or_digit(text + next, next_length)) {
            return length;
        }
        length = next + next_length;
    }
}

/* Lists the words, untimed, and returns the text for flite. The caller frees it. */
static char *write_tokens(const char *text, Speech *speech) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (const char *next = text + strspn(text, " "); *next; next += strspn(next, " ")) {
        char *word = memory_checked(strndup(next, word_length(next)));
        if (write_token(out, word, speech)) {
            ARRAY_PUSH(speech->tokens, speech->words.count);
        }
        ARRAY_PUSH(speech->words, (Timing){word, .start = BML_NEVER, .emphasis = EMPHASIS_NONE});
        next += strlen(word);
    }
    return text_stream_close(&stream);
}

/* ---- flite's results ---- */

static Timing phoneme_of(const cst_item *segment, BmlTime start, BmlTime end) {
    bool is_vowel = strcmp(ffeature_string(segment, "ph_vc"), "+") == 0;
    char *name =
        memory_format("%s%s", item_feat_string(segment, "name"),
                      is_vowel ? ffeature_string(segment, "R:SylStructure.parent.stress") : "");
    for (char *letter = name; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return (Timing){name, start, end, EMPHASIS_UNKNOWN};
}

static size_t token_index(const cst_item *token) {
    size_t index = 0;
    while ((token = item_prev(token))) {
        index++;
    }
    return index;
}

static void time_word(const cst_item *segment, Timing phoneme, Speech *speech) {
    const cst_item *token = path_to_item(segment, "R:SylStructure.parent.parent.R:Token.parent");
    size_t index = token ? token_index(token) : SIZE_MAX;
    if (index < speech->tokens.count) {
        Timing *word = &speech->words.items[speech->tokens.items[index]];
        word->start = earlier(word->start, phoneme.start);
        word->end = phoneme.end;
        if (ffeature_int(segment, "R:SylStructure.parent.accented")) {
            word->emphasis = EMPHASIS_STRESSED;
        }
    }
}

static void take_timings(cst_utterance *utterance, Speech *speech) {
    const cst_wave *wave = utt_wave(utterance);
    BmlTime length = duration_of_samples((size_t)wave->num_samples, wave->sample_rate);
    BmlTime time = 0;
    const cst_item *segment = relation_head(utt_relation(utterance, "Segment"));
    for (; segment; segment = item_next(segment)) {
        BmlTime end =
            item_next(segment) ? time_from_seconds(item_feat_float(segment, "end")) : length;
        Timing phoneme = phoneme_of(segment, time, earlier(later(end, time), length));
        ARRAY_PUSH(speech->phonemes, phoneme);
        time_word(segment, phoneme, speech);
        time = phoneme.end;
    }
    /* A word that made no sound is placed where the last one ended. */
    time = 0;
    ARRAY_FOREACH(word, speech->words) {
        word->start = word->start == BML_NEVER ? time : word->start;
        word->end = time = later(word->end, word->start);
    }
}

/* ---- The answer ---- */

static void add_timings(cJSON *answer, const char *key, const TimingList *timings) {
    cJSON *list = cJSON_AddArrayToObject(answer, key);
    ARRAY_FOREACH(timing, *timings) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "value", timing->text);
        json_add_seconds(entry, "start", timing->start);
        json_add_seconds(entry, "end", timing->end);
        if (timing->emphasis != EMPHASIS_UNKNOWN) {
            cJSON_AddBoolToObject(entry, "stressed", timing->emphasis == EMPHASIS_STRESSED);
        }
        cJSON_AddItemToArray(list, entry);
    }
}

static void add_audio(cJSON *answer, cst_wave *wave) {
    for (int i = 0; i < wave->num_samples; i++) {
        wave->samples[i] = (short)htole16((uint16_t)wave->samples[i]);
    }
    BmlBytes bytes = {(char *)wave->samples, (size_t)wave->num_samples * sizeof *wave->samples};
    char *audio = memory_allocate(base64_length(bytes.length) + 1);
    bytes_to_base64(audio, bytes);
    cJSON_AddNumberToObject(answer, "sampleRate", wave->sample_rate);
    cJSON_AddStringToObject(answer, "audio", audio);
    free(audio);
}

static cst_utterance *synthesize(const char *text, cst_voice *voice, double rate) {
    cst_utterance *utterance = new_utterance();
    utt_set_input_text(utterance, text);
    float stretch = get_param_float(voice->features, "duration_stretch", 1);
    feat_set_float(utterance->features, "duration_stretch", stretch / (float)rate);
    srand(1); /* flite's breath noise comes from rand */
    return memory_checked(flite_do_synth(utterance, voice, utt_synth));
}

static void speak(cJSON *answer, const char *text, cst_voice *voice, double rate) {
    Speech speech = {0};
    char *tokens = write_tokens(text, &speech);
    if (speech.tokens.count > 0) {
        cst_utterance *utterance = synthesize(tokens, voice, rate);
        take_timings(utterance, &speech);
        add_timings(answer, "words", &speech.words);
        add_timings(answer, "phonemes", &speech.phonemes);
        add_audio(answer, utt_wave(utterance));
        delete_utterance(utterance);
    }
    if (speech.unspoken) {
        char *warning =
            memory_format("it speaks only English, and skips the letters of \"%s\"; give "
                          "the speech a \"lang\"",
                          excerpt(speech.unspoken).text);
        cJSON_AddStringToObject(answer, "warning", warning);
        free(warning);
    }
    cJSON_AddTrueToObject(answer, "last");
    free(tokens);
    free(speech.tokens.items);
    timings_clear(&speech.words);
    timings_clear(&speech.phonemes);
}

/* ---- The process ---- */

static cst_voice *open_voice(const char *name) {
    char *path = memory_format("libflite_cmu_us_%s.so.1", name);
    char *symbol = memory_format("register_cmu_us_%s", name);
    void *library = dlopen(path, RTLD_LAZY);
    VoiceLoader *load = NULL;
    *(void **)&load = library ? dlsym(library, symbol) : NULL;
    free(symbol);
    free(path);
    return load ? load(NULL) : NULL;
}

static cst_voice *find_voice(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(voice_names); i++) {
        if (strcmp(name, voice_names[i]) == 0) {
            return i == 0 ? register_cmu_us_slt(NULL) : open_voice(name);
        }
    }
    return NULL;
}

static cJSON *answer_line(const char *line) {
    cJSON *request = text_is_utf8(line) ? cJSON_Parse(line) : NULL;
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(request, "text"));
    cst_voice *voice = find_voice(cJSON_GetStringValue(cJSON_GetObjectItem(request, "voice")));
    double rate = cJSON_GetNumberValue(cJSON_GetObjectItem(request, "rate"));
    cJSON *answer = memory_checked(cJSON_CreateObject());
    if (!text || !(rate >= 0.5 && rate <= 2)) {
        cJSON_AddStringToObject(answer, "error",
                                "a request needs \"text\", and a \"rate\" of 0.5 to 2");
    } else if (!voice) {
        cJSON_AddStringToObject(answer, "error", "that \"voice\" is not installed");
    } else {
        speak(answer, text, voice, rate);
    }
    cJSON_Delete(request);
    return answer;
}

static cJSON *list_voices(void) {
    cJSON *line = memory_checked(cJSON_CreateObject());
    cJSON *list = cJSON_AddArrayToObject(line, "voices");
    for (size_t i = 0; i < COUNT_OF(voice_names); i++) {
        cJSON *voice = cJSON_CreateObject();
        cJSON_AddStringToObject(voice, "name", voice_names[i]);
        cJSON_AddStringToObject(voice, "lang", "en-US");
        cJSON_AddItemToArray(list, voice);
    }
    return line;
}

static void print_line(cJSON *json) {
    char *line = json_print_and_delete(json);
    puts(line);
    fflush(stdout);
    free(line);
}

void flite_engine_run(void) {
    prctl(PR_SET_NAME, "bmld-flite");
    print_line(list_voices());
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        print_line(answer_line(line));
    }
    free(line);
}
