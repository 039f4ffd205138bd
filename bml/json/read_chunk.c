#include "bml/json/read_chunk.h"

#include "base/base64.h"
#include "base/clock.h"
#include "bml/language/limits.h"
#include "bml/speech/voice.h"

bool chunk_read_audio(Value value, void *out) {
    static const char marker[] = ";base64,";
    if (!cJSON_IsString(value.json)) {
        return value_refuse(value, "a string of base64");
    }
    const char *text = value.json->valuestring;
    const char *data = strncmp(text, "data:", strlen("data:")) == 0 ? strstr(text, marker) : NULL;
    text = data ? data + strlen(marker) : text;
    size_t fault = 0;
    BmlBytes *audio = out;
    *audio = bytes_from_base64(text, &fault);
    return audio->data ||
           reader_refuse(
               value.reader, value.path,
               "this is not base64, from \"%s\"; it takes the audio itself, not a file's name",
               excerpt(text + fault).text);
}

bool chunk_finish(Reader reader, Chunk *chunk, const Path *path) {
    const char *foreign = pcm_foreign_format(chunk->audio);
    if (foreign) {
        return reader_refuse(reader, PATH_KEY(path, "audio"),
                             "this is %s; only WAV and bare PCM can be read", foreign);
    }
    if (!pcm_is_wav(chunk->audio)) {
        return true;
    }
    BmlBytes samples = chunk->audio;
    const char *fault = pcm_open_wav(&samples, &chunk->format);
    if (fault) {
        return reader_refuse(reader, PATH_KEY(path, "audio"), "this WAV file cannot be read: %s",
                             fault);
    }
    memmove((char *)chunk->audio.data, samples.data, samples.length);
    chunk->audio.length = samples.length;
    return true;
}

/* ---- Timings ---- */

static bool read_text(Value value, void *out) {
    if (!cJSON_IsString(value.json)) {
        return value_refuse(value, "a string");
    }
    *(const char **)out = value.json->valuestring;
    return strlen(value.json->valuestring) <= MAX_WORD_BYTES ||
           reader_refuse(value.reader, value.path, "this is past the limit of %d bytes",
                         MAX_WORD_BYTES);
}

/* What timed_form fills. */
typedef struct {
    const char *text;
    TimeValue start, end;
    bool is_stressed;
} TimedEntry;

// clang-format off
#define TEXT .type = FIELD_CUSTOM, .offset = offsetof(TimedEntry, text), .read = read_text, .schema = "{'type':'string'}", .enables = 1
#define SECONDS(member) .type = FIELD_TIME, .offset = offsetof(TimedEntry, member), .maximum = MAX_SPEECH_SECONDS
const Form timed_form = {.open = true, .tables = {(const Field[]){
    {"value", "The word, character, phoneme, viseme or mark.", TEXT},
    {"word", "The same as value.", TEXT},
    {"text", "The same as value.", TEXT},
    {"id", "The same as value.", TEXT},
    {"start", "Seconds from the start of the audio.", SECONDS(start), .required = true},
    {"end", "By default, when the next begins.", SECONDS(end)},
    {"stressed", "Whether a word is; by default, long ones are.", .type = FIELD_FLAG, .offset = offsetof(TimedEntry, is_stressed)},
    {0},
}}};
// clang-format on

static bool read_timed(Value value, TimedText *timed) {
    TimedEntry entry = {0};
    if (!cJSON_IsObject(value.json)) {
        return value_refuse(value, "an object with a \"value\" and a \"start\"");
    }
    if (!form_read(value.reader, &timed_form, value.json, value.path, &entry, NULL)) {
        return false;
    }
    if (!entry.text) {
        return reader_refuse(value.reader, PATH_KEY(value.path, "value"), "\"value\" is missing");
    }
    if (entry.end.key && entry.end.time < entry.start.time) {
        return reader_refuse(value.reader, PATH_KEY(value.path, entry.end.key),
                             "the end, %g, is before the start, %g",
                             time_to_seconds(entry.end.time), time_to_seconds(entry.start.time));
    }
    Stress stress = entry.is_stressed ? STRESS_GIVEN : STRESS_NONE;
    *timed = (TimedText){memory_copy_text(entry.text), later(entry.start.time, 0),
                         entry.end.key ? later(entry.end.time, 0) : BML_NEVER,
                         json_member(value.json, "stressed") ? stress : STRESS_UNKNOWN};
    return true;
}

/* Returns whether it warned. */
static bool warn_if_unknown(Value value, Tier tier, const char *text) {
    if (tier == TIER_PHONEMES && articulation_of_phoneme(text).kind == ARTICULATION_UNKNOWN) {
        report_add(value.reader.report, value.path,
                   "\"%s\" is neither IPA nor ARPABET; on such phonemes the lips follow the sound",
                   excerpt(text).text);
        return true;
    }
    if (tier == TIER_VISEMES && articulation_of_viseme(text).kind == ARTICULATION_UNKNOWN) {
        Nearest nearest = {.token = token_of(text)};
        nearest_offer_words(&nearest, &oculus_visemes);
        report_add(value.reader.report, value.path,
                   "\"%s\" is not one of Oculus's visemes; the nearest is \"%s\", and on such "
                   "visemes the lips follow the sound",
                   excerpt(text).text, nearest.name);
        return true;
    }
    return false;
}

typedef struct {
    TimedText timed;
    size_t index;
} Numbered;

static int compare_starts(const void *first, const void *second) {
    const Numbered *a = first;
    const Numbered *b = second;
    return a->timed.start != b->timed.start ? COMPARE(a->timed.start, b->timed.start)
                                            : COMPARE(a->index, b->index);
}

static void sort_by_start(Timings *timings) {
    Numbered *numbered = memory_allocate_array(timings->count, sizeof *numbered);
    for (size_t i = 0; i < timings->count; i++) {
        numbered[i] = (Numbered){timings->items[i], i};
    }
    qsort(numbered, timings->count, sizeof *numbered, compare_starts);
    for (size_t i = 0; i < timings->count; i++) {
        timings->items[i] = numbered[i].timed;
    }
    free(numbered);
}

bool chunk_read_timings(Value value, void *out) {
    if (!cJSON_IsArray(value.json)) {
        return value_refuse(value, "an array of objects, each with a \"value\" and a \"start\"");
    }
    Timings *timings = out;
    Tier tier = (Tier)value.field->default_value;
    bool has_warned = false;
    size_t index = 0;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, value.json) {
        Value item = value_element(value, element, PATH_INDEX(value.path, index++));
        item.reader.consequence = "; this timing is passed over";
        TimedText timed = {0};
        if (read_timed(item, &timed)) {
            assert(timed.text);
            ARRAY_PUSH(*timings, timed);
            has_warned = has_warned || warn_if_unknown(item, tier, timed.text);
        }
    }
    if (tier != TIER_CHARACTERS) { /* characters keep their order, which spells the words */
        sort_by_start(timings);
    }
    return true;
}
