#include "bml/json/read_chunk.h"

#include "base/base64.h"
#include "base/clock.h"
#include "base/text.h"
#include "bml/language/limits.h"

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

bool chunk_read_say(Value value, void *out) {
    *(char **)out = memory_copy_text(cJSON_GetStringValue(value.json));
    return cJSON_IsString(value.json) || value_refuse(value, "a string");
}

bool chunk_read_warnings(Value value, void *out) {
    Chunk *chunk = out;
    bool are_strings = cJSON_IsArray(value.json);
    for (const cJSON *item = value.json->child; are_strings && item; item = item->next) {
        are_strings = cJSON_IsString(item);
        ARRAY_PUSH(chunk->warnings, memory_copy_text(cJSON_GetStringValue(item)));
    }
    return are_strings || value_refuse(value, "an array of strings");
}

/* ---- Who speaks ---- */

static bool read_name(Value value, char *out, size_t most_bytes) {
    if (!cJSON_IsString(value.json)) {
        return value_refuse(value, "a string");
    }
    Token name = token_of(value.json->valuestring);
    if (name.length > most_bytes) {
        return reader_refuse(value.reader, value.path, "this is past the limit of %zu bytes",
                             most_bytes);
    }
    *(char *)mempcpy(out, name.text, name.length) = '\0';
    return true;
}

bool choice_read_voice(Value value, void *out) {
    return read_name(value, out, MAX_VOICE_NAME_BYTES);
}

/* A locale's name, such as pt_BR, is taken for the tag. */
bool choice_read_language(Value value, void *out) {
    char *tag = out;
    if (!read_name(value, tag, MAX_LANGUAGE_TAG_BYTES)) {
        return false;
    }
    for (char *next = tag; *next; next++) {
        *next = (char)(*next == '_' ? '-' : *next);
        if (!strchr("-0123456789", *next) &&
            (small_letter(*next) < 'a' || small_letter(*next) > 'z')) {
            *tag = '\0';
            return value_refuse(value, "a language's tag, such as \"de\" or \"pt-BR\"");
        }
    }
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
#define SECONDS(member) .type = FIELD_TIME, .offset = offsetof(TimedEntry, member), .maximum = MAX_STREAM_SECONDS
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
    const TimeValue *last = entry.end.key ? &entry.end : &entry.start;
    if (time_to_seconds(last->time) > value.field->maximum) {
        return reader_refuse(value.reader, PATH_KEY(value.path, last->key),
                             "%g is past the limit of %g seconds", time_to_seconds(last->time),
                             value.field->maximum);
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
