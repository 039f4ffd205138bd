/* The espeak-ng engine. docs/voices.md gives its protocol. */
#include "base/base64.h"
#include "base/json/syntax.h"

#include <assert.h>
#include <ctype.h>
#include <endian.h>
#include <espeak-ng/speak_lib.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_LANGUAGE "en-us"
#define PAUSE "_"

enum { MIN_CLOSURE_MS = 25, MAX_CLOSURE_MS = 80, MIN_PAUSE_MS = 50, SILENT_AMPLITUDE = 100 };

typedef struct {
    char name[sizeof(espeak_EVENT){0}.id.string + 1];
    int start_ms;
} Phoneme;

/* espeak-ng says some words as one, such as "of the", so a word lasts until the next begins. */
typedef struct {
    int position, length; /* in characters, from 1 */
    size_t first_phoneme;
} Word;

typedef struct {
    int sample_rate;
    ARRAY(int16_t) samples;
    ARRAY(Phoneme) phonemes;
    ARRAY(Word) words;
} Speech;

/* Takes the place of pcaudiolib's function. espeak-ng 1.51 calls it even when it is to play
 * nothing, and it would connect to the sound server. */
void *create_audio_device_object(const char *device, const char *name, const char *description);
void *create_audio_device_object(const char *device, const char *name, const char *description) {
    (void)device, (void)name, (void)description;
    return NULL;
}

static void print_line(cJSON *json) {
    char *line = json_print_and_delete(json);
    puts(line);
    fflush(stdout);
    free(line);
}

static void print_error(const char *message) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "error", message);
    print_line(line);
}

/* ---- Voices ---- */

/* A voice's languages are packed one after another, each after a byte of priority. */
static const char *next_language(const char *language) {
    return language + strlen(language + 1) + 2;
}

/* A voice is named by its first language. */
static const char *name_of(const espeak_VOICE *voice) {
    return voice->languages + 1;
}

/* The voice of that name, or else the one with the best priority for that language. */
static const espeak_VOICE *voice_for(const espeak_VOICE **voices, const char *tag) {
    const espeak_VOICE *best = NULL;
    int best_priority = 0;
    for (; *voices; voices++) {
        for (const char *next = (*voices)->languages; *next; next = next_language(next)) {
            int priority = next == (*voices)->languages ? 0 : *next;
            if (strcasecmp(next + 1, tag) == 0 && (!best || priority < best_priority)) {
                best = *voices;
                best_priority = priority;
            }
        }
    }
    return best;
}

/* With its region in capitals, as BCP 47 writes it. */
static cJSON *tag_of(const char *language) {
    cJSON *tag = memory_checked(cJSON_CreateString(language));
    char *region = strchr(tag->valuestring, '-');
    if (region && strcspn(region + 1, "-") == 2) {
        region[1] = (char)toupper((unsigned char)region[1]);
        region[2] = (char)toupper((unsigned char)region[2]);
    }
    return tag;
}

static cJSON *describe(const espeak_VOICE **voices, const espeak_VOICE *voice) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToObject(entry, "name", tag_of(name_of(voice)));
    cJSON *tags = cJSON_AddArrayToObject(entry, "lang");
    for (const char *next = voice->languages; *next; next = next_language(next)) {
        if (voice_for(voices, next + 1) == voice) {
            cJSON_AddItemToArray(tags, tag_of(next + 1));
        }
    }
    return entry;
}

static void print_voices(const espeak_VOICE **voices) {
    cJSON *line = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(line, "voices");
    const espeak_VOICE *first = voice_for(voices, DEFAULT_LANGUAGE);
    if (first) {
        cJSON_AddItemToArray(list, describe(voices, first));
    }
    for (const espeak_VOICE **voice = voices; *voice; voice++) {
        if (*voice != first && voice_for(voices, name_of(*voice)) == *voice) {
            cJSON_AddItemToArray(list, describe(voices, *voice));
        }
    }
    print_line(line);
}

/* 1.51's plain Mandarin voice turns characters into pinyin, and then reads that as English. */
static const char *file_of(const espeak_VOICE *voice) {
    return strcmp(name_of(voice), "cmn") == 0 ? "sit/cmn-Latn-pinyin" : voice->identifier;
}

/* ---- Synthesis ---- */

static void take_event(Speech *speech, const espeak_EVENT *event) {
    if (event->type == espeakEVENT_WORD) {
        /* A number, or a phrase in the dictionary, has more events within its first word. */
        const Word *last =
            speech->words.count ? &speech->words.items[speech->words.count - 1] : NULL;
        if (event->length > 0 && (!last || event->text_position >= last->position + last->length)) {
            ARRAY_PUSH(speech->words,
                       (Word){event->text_position, event->length, speech->phonemes.count});
        }
    } else if (event->type == espeakEVENT_PHONEME) {
        Phoneme phoneme = {PAUSE, event->audio_position};
        if (event->id.string[0] && event->id.string[0] != '(') { /* "(en)" changes the language */
            memset(phoneme.name, 0, sizeof phoneme.name);
            size_t length = strnlen(event->id.string, sizeof event->id.string);
            memcpy(phoneme.name, event->id.string, text_valid_length(event->id.string, length));
        }
        ARRAY_PUSH(speech->phonemes, phoneme);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is espeak-ng's */
static int on_audio(short *samples, int count, espeak_EVENT *events) {
    Speech *speech = events->user_data;
    for (int i = 0; samples && i < count; i++) {
        ARRAY_PUSH(speech->samples, samples[i]);
    }
    for (; events->type != espeakEVENT_LIST_TERMINATED; events++) {
        take_event(speech, events);
    }
    return 0;
}

static int start_ms_of(const Speech *speech, size_t phoneme) {
    return phoneme < speech->phonemes.count
               ? speech->phonemes.items[phoneme].start_ms
               : (int)(speech->samples.count * 1000 / (size_t)speech->sample_rate);
}

static bool is_silent_at(const Speech *speech, int ms) {
    size_t per_ms = (size_t)speech->sample_rate / 1000;
    size_t first = (size_t)ms * (size_t)speech->sample_rate / 1000;
    for (size_t i = first; i < first + per_ms && i < speech->samples.count; i++) {
        if (abs(speech->samples.items[i]) > SILENT_AMPLITUDE) {
            return false;
        }
    }
    return true;
}

/* espeak-ng starts a plosive at its burst, but the mouth closes for the silence before that. */
static void include_closures(Speech *speech) {
    int earliest_ms = 0;
    ARRAY_FOREACH(phoneme, speech->phonemes) {
        int burst_ms = phoneme->start_ms;
        bool is_plosive = strchr("ptkbd", *phoneme->name) || strstr(phoneme->name, "ɡ");
        int floor_ms = earliest_ms ? (earliest_ms + burst_ms) / 2 : 0;
        while (is_plosive && phoneme->start_ms > floor_ms &&
               burst_ms - phoneme->start_ms < MAX_CLOSURE_MS &&
               (burst_ms - phoneme->start_ms < MIN_CLOSURE_MS ||
                is_silent_at(speech, phoneme->start_ms - 1))) {
            phoneme->start_ms--;
        }
        /* At a high rate, the events' times are estimates. */
        phoneme->start_ms = phoneme->start_ms > earliest_ms ? phoneme->start_ms : earliest_ms;
        earliest_ms = phoneme->start_ms;
    }
}

/* ---- The answer ---- */

static void add_timing(cJSON *list, const char *value, int start_ms, int end_ms) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "value", value);
    cJSON_AddNumberToObject(entry, "start", start_ms / 1000.0);
    cJSON_AddNumberToObject(entry, "end", (end_ms > start_ms ? end_ms : start_ms) / 1000.0);
    cJSON_AddItemToArray(list, entry);
}

static bool is_pause(const Speech *speech, size_t phoneme) {
    assert(phoneme < speech->phonemes.count && speech->phonemes.items);
    return strcmp(speech->phonemes.items[phoneme].name, PAUSE) == 0;
}

/* A moment's silence within speech is no time for the mouth to rest. */
static bool is_too_short(const Speech *speech, size_t phoneme) {
    int length_ms = start_ms_of(speech, phoneme + 1) - start_ms_of(speech, phoneme);
    return length_ms < (is_pause(speech, phoneme) ? MIN_PAUSE_MS : 1);
}

static void add_phonemes(cJSON *list, const Speech *speech) {
    for (size_t i = 0, next = 1; i < speech->phonemes.count; i = next++) {
        while (next < speech->phonemes.count && is_too_short(speech, next)) {
            next++;
        }
        add_timing(list, speech->phonemes.items[i].name, start_ms_of(speech, i),
                   start_ms_of(speech, next));
    }
}

static void add_words(cJSON *list, const Speech *speech, const char *text) {
    int position = 1;
    for (size_t i = 0; i < speech->words.count; i++) {
        const Word *next = i + 1 < speech->words.count ? &speech->words.items[i + 1] : NULL;
        size_t first = speech->words.items[i].first_phoneme;
        size_t end = next ? next->first_phoneme : speech->phonemes.count;
        while (end > first && is_pause(speech, end - 1)) {
            end--;
        }
        while (first < end && is_pause(speech, first)) {
            first++;
        }
        size_t length = 0;
        for (; text[length] && (!next || position < next->position); position++) {
            length += character_length(text + length);
        }
        char *value = memory_checked(strndup(text, length));
        add_timing(list, value, start_ms_of(speech, first), start_ms_of(speech, end));
        free(value);
        text += length;
    }
}

static void add_audio(cJSON *answer, Speech *speech) {
    ARRAY_FOREACH(sample, speech->samples) {
        *sample = (int16_t)htole16((uint16_t)*sample);
    }
    BmlBytes bytes = {(char *)speech->samples.items, speech->samples.count * sizeof(int16_t)};
    char *audio = memory_allocate(base64_length(bytes.length) + 1);
    bytes_to_base64(audio, bytes);
    cJSON_AddNumberToObject(answer, "sampleRate", speech->sample_rate);
    cJSON_AddStringToObject(answer, "audio", audio);
    free(audio);
}

/* Other voices, the Japanese one too, say "Chinese letter" for each. */
static bool misreads_han(const espeak_VOICE *voice, const char *text) {
    enum { FIRST_HAN = 0x3400, LAST_HAN = 0x9FFF };
    bool has_han = false;
    for (; *text; text += character_length(text)) {
        has_han |= code_point(text) >= FIRST_HAN && code_point(text) <= LAST_HAN;
    }
    return has_han && strncmp(voice->identifier, "sit/", strlen("sit/")) != 0;
}

static void speak(const espeak_VOICE *voice, const char *text, double rate, int sample_rate) {
    Speech speech = {.sample_rate = sample_rate};
    srand(1); /* for its breath noise */
    if (espeak_SetVoiceByName(file_of(voice)) != EE_OK ||
        espeak_SetParameter(espeakRATE, (int)(espeakRATE_NORMAL * rate), 0) != EE_OK ||
        espeak_Synth(text, strlen(text) + 1, 0, POS_CHARACTER, 0, espeakCHARS_UTF8, NULL,
                     &speech) != EE_OK) {
        print_error("that voice's data cannot be loaded");
        return;
    }
    include_closures(&speech);
    cJSON *answer = cJSON_CreateObject();
    add_words(cJSON_AddArrayToObject(answer, "words"), &speech, text);
    add_phonemes(cJSON_AddArrayToObject(answer, "phonemes"), &speech);
    add_audio(answer, &speech);
    if (misreads_han(voice, text)) {
        cJSON_AddStringToObject(answer, "warning",
                                "this voice cannot read Chinese characters or kanji");
    }
    cJSON_AddTrueToObject(answer, "last");
    print_line(answer);
    free(speech.samples.items);
    free(speech.phonemes.items);
    free(speech.words.items);
}

/* The library carries state from one text to the next, and has no call that resets it. So a copy
 * of this process speaks each, which makes the same text give the same sound. */
static void speak_in_child(const espeak_VOICE *voice, const char *text, double rate,
                           int sample_rate) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        /* For some languages it says at every text that a larger dictionary could be had. */
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        speak(voice, text, rate, sample_rate);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
        print_error("the synthesizer failed on this text");
    }
}

static void answer_line(const espeak_VOICE **voices, const char *line, int sample_rate) {
    cJSON *request = text_is_utf8(line) ? cJSON_Parse(line) : NULL;
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(request, "text"));
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(request, "voice"));
    const espeak_VOICE *voice = name ? voice_for(voices, name) : NULL;
    double rate = cJSON_GetNumberValue(cJSON_GetObjectItem(request, "rate"));
    if (text && voice && rate >= 0.5 && rate <= 2) {
        speak_in_child(voice, text, rate, sample_rate);
    } else {
        print_error("a request needs \"text\", a listed \"voice\", and a \"rate\" of 0.5 to 2");
    }
    cJSON_Delete(request);
}

int main(void) {
    int sample_rate =
        espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, NULL,
                          espeakINITIALIZE_PHONEME_EVENTS | espeakINITIALIZE_PHONEME_IPA |
                              espeakINITIALIZE_DONT_EXIT);
    if (sample_rate <= 0) {
        print_error("its data cannot be read; Debian has it in espeak-ng-data");
        return EXIT_FAILURE;
    }
    espeak_SetSynthCallback(on_audio);
    const espeak_VOICE **voices = espeak_ListVoices(NULL);
    print_voices(voices);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        answer_line(voices, line, sample_rate);
    }
    free(line);
    return EXIT_SUCCESS;
}
