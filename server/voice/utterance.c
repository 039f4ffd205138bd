/* Asks an engine for a phrase, and reads its answer. */
#include "base/base64.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "server/voice/engine.h"
#include "server/voice/voices.h"
#include "server/voice/word_match.h"

#include <string.h>

enum {
    MIN_SAMPLE_RATE = 8000,
    MAX_SAMPLE_RATE = 96000,
    MAX_SECONDS = 3600,
    MAX_VALUE_BYTES = 4096
};

/* null is taken as absent, since a script's None becomes that. */
static const cJSON *member(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

static bool is_between(const cJSON *number, double least, double most) {
    return cJSON_IsNumber(number) && number->valuedouble >= least && number->valuedouble <= most;
}

/* ---- Audio ---- */

typedef struct {
    BmlBytes bytes; /* 16-bit, little-endian, one channel */
    double sample_rate;
} Pcm;

enum { RIFF_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, FORMAT_BYTES = 16 };

static bool is_wav(BmlBytes file) {
    return file.length >= RIFF_HEADER_BYTES && memcmp(file.data, "RIFF", 4) == 0 &&
           memcmp(file.data + 8, "WAVE", 4) == 0;
}

/* A program that writes to a pipe cannot go back to give the data's length, and gives 0 or more
 * than there is. Returns whether the file is of 16-bit integers in one channel. */
static bool read_wav(BmlBytes file, Pcm *pcm) {
    bool is_plain = false;
    for (size_t offset = RIFF_HEADER_BYTES; offset + CHUNK_HEADER_BYTES <= file.length;) {
        const char *chunk = file.data + offset;
        const char *body = chunk + CHUNK_HEADER_BYTES;
        size_t left = file.length - offset - CHUNK_HEADER_BYTES;
        size_t length = read_little_endian(chunk + 4, 4);
        if (memcmp(chunk, "data", 4) == 0) {
            pcm->bytes = (BmlBytes){body, length > 0 && length < left ? length : left};
            return is_plain;
        }
        if (memcmp(chunk, "fmt ", 4) == 0 && left >= FORMAT_BYTES) {
            is_plain =
                read_little_endian(body + 2, 2) == 1 && read_little_endian(body + 14, 2) == 16;
            pcm->sample_rate = read_little_endian(body + 4, 4);
        }
        offset += CHUNK_HEADER_BYTES + length + length % 2;
    }
    return false;
}

/* This and the next return NULL, or what is wrong. */
static const char *add_samples(Utterance *utterance, Pcm pcm) {
    if (!(pcm.sample_rate >= MIN_SAMPLE_RATE && pcm.sample_rate <= MAX_SAMPLE_RATE)) {
        return "gave audio without a \"sampleRate\" of 8000 to 96000";
    }
    if (utterance->sample_rate && utterance->sample_rate != (int)pcm.sample_rate) {
        return "changed its \"sampleRate\" within an answer";
    }
    if (pcm.bytes.length % 2 != 0) {
        return "gave \"audio\" that ends in the middle of a 16-bit sample";
    }
    utterance->sample_rate = (int)pcm.sample_rate;
    for (size_t i = 0; i < pcm.bytes.length; i += 2) {
        ARRAY_PUSH(utterance->samples, (int16_t)read_little_endian(pcm.bytes.data + i, 2));
    }
    return NULL;
}

static const char *add_audio(Utterance *utterance, const cJSON *line) {
    const cJSON *audio = member(line, "audio");
    if (!audio) {
        return NULL;
    }
    BmlBytes bytes =
        cJSON_IsString(audio) ? bytes_from_base64(audio->valuestring, &(size_t){0}) : (BmlBytes){0};
    if (!bytes.data) {
        return "gave \"audio\" that is not base64";
    }
    const cJSON *rate = member(line, "sampleRate");
    Pcm pcm = {bytes, rate ? cJSON_GetNumberValue(rate) : utterance->sample_rate};
    const char *fault = NULL;
    if (is_wav(bytes) && !read_wav(bytes, &pcm)) {
        fault = "gave a WAV file that is not of 16-bit samples in one channel";
    } else if (pcm.bytes.length > 0) {
        fault = add_samples(utterance, pcm);
    }
    free((char *)bytes.data);
    return fault;
}

/* ---- Timings ---- */

static const char *value_of(const cJSON *entry) {
    static const char *const keys[] = {"value", "word", "text", "id"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (member(entry, keys[i])) {
            return cJSON_GetStringValue(member(entry, keys[i]));
        }
    }
    return NULL;
}

static const char *add_timing(TimingList *timings, const cJSON *entry) {
    const char *value = value_of(entry);
    const cJSON *start = member(entry, "start");
    const cJSON *end = member(entry, "end");
    const cJSON *stressed = member(entry, "stressed");
    if (!value || strlen(value) > MAX_VALUE_BYTES) {
        return "has no \"value\" of up to 4096 bytes";
    }
    if (!is_between(start, 0, MAX_SECONDS)) {
        return "has no \"start\" of 0 to 3600 seconds";
    }
    if (end && !is_between(end, start->valuedouble, MAX_SECONDS)) {
        return "has an \"end\" that is not between its start and 3600 seconds";
    }
    Timing timing = {.start = time_from_seconds(start->valuedouble),
                     .end = end ? time_from_seconds(end->valuedouble) : BML_NEVER};
    if (timings->count > 0 && timing.start < timings->items[timings->count - 1].start) {
        return "starts earlier than the one before it";
    }
    if (cJSON_IsBool(stressed)) {
        timing.emphasis = cJSON_IsTrue(stressed) ? EMPHASIS_STRESSED : EMPHASIS_NONE;
    }
    timing.text = memory_copy_text(value);
    ARRAY_PUSH(*timings, timing);
    return NULL;
}

static char *add_timings(VoiceEngine *engine, TimingList *timings, const cJSON *line,
                         const char *key) {
    const cJSON *list = member(line, key);
    if (list && !cJSON_IsArray(list)) {
        return engine_fail(engine, "gave \"%s\" that are not an array", key);
    }
    int index = 0;
    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next, index++) {
        const char *fault = add_timing(timings, entry);
        if (fault) {
            return engine_fail(engine, "gave a timing, /%s/%d, that %s", key, index, fault);
        }
    }
    return NULL;
}

/* Ends each by the start of the next, and all by the end of the audio. */
static void limit_timings(TimingList *timings, BmlTime limit) {
    for (size_t i = timings->count; i-- > 0;) {
        Timing *timing = &timings->items[i];
        timing->end = earlier(timing->end, limit);
        timing->start = limit = earlier(timing->start, limit);
    }
}

/* ---- The answer ---- */

typedef struct {
    VoiceEngine *engine;
    Utterance utterance;
    TimingList words, phonemes; /* as the engine gave them */
    bool is_complete;
} Answer;

static char *read_line(Answer *answer) {
    cJSON *line = NULL;
    char *error = engine_receive(answer->engine, &line);
    if (error) {
        return error;
    }
    const char *warning = cJSON_GetStringValue(member(line, "warning"));
    if (warning && *warning && !answer->utterance.warning) {
        answer->utterance.warning = engine_quote(answer->engine, warning);
    }
    answer->is_complete = cJSON_IsTrue(member(line, "last"));
    const char *fault = add_audio(&answer->utterance, line);
    error = fault ? engine_fail(answer->engine, "%s", fault) : NULL;
    error = error ? error : add_timings(answer->engine, &answer->words, line, "words");
    error = error ? error : add_timings(answer->engine, &answer->phonemes, line, "phonemes");
    cJSON_Delete(line);
    return error;
}

static cJSON *request_for(ChosenVoice voice, const Phrase *phrase) {
    cJSON *request = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(request, "text", phrase->text);
    cJSON_AddStringToObject(request, "voice", voice.name);
    cJSON_AddStringToObject(request, "lang", voice.lang);
    cJSON_AddNumberToObject(request, "rate", phrase->rate);
    return request;
}

Utterance voices_speak(ChosenVoice voice, const Phrase *phrase) {
    Answer answer = {.engine = voice.engine};
    Utterance *utterance = &answer.utterance;
    char *error = engine_send(voice.engine, request_for(voice, phrase));
    while (!error && !answer.is_complete) {
        size_t before = utterance->samples.count;
        error = read_line(&answer);
        bool has_grown = !error && utterance->samples.count > before;
        if (has_grown && !answer.is_complete && phrase->on_progress) {
            phrase->on_progress(phrase->user, utterance);
        }
    }
    utterance->error = error;
    if (utterance->samples.count == 0) {
        utterance->sample_rate = MIN_SAMPLE_RATE; /* so that a caller may divide by it */
    } else if (!error) {
        BmlTime length = duration_of_samples(utterance->samples.count, utterance->sample_rate);
        limit_timings(&answer.words, length);
        limit_timings(&answer.phonemes, length);
        utterance->words = words_match(&answer.words, phrase->words, phrase->word_count);
        utterance->phonemes = answer.phonemes;
        answer.phonemes = (TimingList){0};
    }
    timings_clear(&answer.words);
    timings_clear(&answer.phonemes);
    return *utterance;
}

void utterance_clear(Utterance *utterance) {
    free(utterance->samples.items);
    timings_clear(&utterance->words);
    timings_clear(&utterance->phonemes);
    free(utterance->error);
    free(utterance->warning);
    *utterance = (Utterance){0};
}
