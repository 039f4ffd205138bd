#include "server/voice/answer_chunk.h"

#include "base/base64.h"
#include "base/clock.h"
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "base/report.h"
#include "base/text.h"

#include <endian.h>
#include <string.h>

/* ---- From spoken words to written ones ---- */

static size_t count_characters(const char *text) {
    size_t count = 0;
    for (; *text; text++) {
        count += !continues_character(*text);
    }
    return count;
}

/* In a script without spaces, each character is a written word. Their letters take three bytes or
 * more, which those of the alphabets with spaces seldom do. */
static size_t count_covered(const AnswerChunk *chunk, size_t index) {
    const unsigned char first_of_three_bytes = 0xE0;
    const Reading *reading = chunk->reading;
    const SpokenWord *word = &reading->words.items[index];
    size_t next = index + 1 < reading->words.count ? word[1].written : chunk->word_count;
    size_t most =
        (unsigned char)*word->text >= first_of_three_bytes ? count_characters(word->text) : 1;
    return (size_t)later(earlier((int64_t)(next - word->written), (int64_t)most), 1);
}

static void add_spoken(Timing *written, Timing spoken) {
    written->start = earlier(written->start, spoken.start);
    written->end = spoken.end;
    written->emphasis = (Emphasis)later(written->emphasis, spoken.emphasis);
}

/* The caller frees them. They have no text. */
static Timing *time_written_words(const AnswerChunk *chunk) {
    Timing *words = memory_allocate_array(chunk->word_count + 1, sizeof *words);
    for (size_t i = 0; i < chunk->word_count; i++) {
        words[i].start = BML_NEVER;
    }
    for (size_t i = 0; i < chunk->spoken.count; i++) {
        Timing spoken = chunk->spoken.items[i];
        size_t first = chunk->reading->words.items[i].written;
        size_t covered = count_covered(chunk, i);
        BmlTime share = (spoken.end - spoken.start) / (BmlTime)covered;
        for (size_t part = 0; part < covered && first + part < chunk->word_count; part++) {
            spoken.end = spoken.start + share;
            add_spoken(&words[first + part], spoken);
            spoken.start = spoken.end;
        }
    }
    BmlTime time = chunk->from; /* a word that made no sound is placed where the last one ended */
    for (size_t i = 0; i < chunk->word_count; i++) {
        words[i].start = words[i].start == BML_NEVER ? time : later(words[i].start, time);
        words[i].end = time = later(words[i].end, words[i].start);
    }
    return words;
}

/* ---- JSON ---- */

static cJSON *add_timing(cJSON *list, const char *text, BmlTime start, BmlTime end) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "value", excerpt(text).text);
    json_add_seconds(entry, "start", start);
    json_add_seconds(entry, "end", end);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static void add_words(cJSON *json, const AnswerChunk *chunk, const Timing *words, BmlTime shift) {
    const BmlVoiceRequest *request = chunk->request;
    cJSON *list = cJSON_AddArrayToObject(json, "words");
    for (size_t i = 0, start = request->start; i < chunk->word_count;
         start = request->word_ends[i++]) {
        start += strspn(request->text + start, " \t\r\n");
        char *text = memory_checked(strndup(request->text + start, request->word_ends[i] - start));
        const BmlTime *given = request->word_times ? &request->word_times[2 * i] : NULL;
        cJSON *entry = add_timing(list, text, given ? given[0] : words[i].start + shift,
                                  given ? given[1] : words[i].end + shift);
        if (words[i].emphasis != EMPHASIS_UNKNOWN) {
            cJSON_AddBoolToObject(entry, "stressed", words[i].emphasis == EMPHASIS_STRESSED);
        }
        free(text);
    }
}

/* Silences fill an engine's sound to both its ends, so that the lips need not follow it there. */
static void add_phonemes(cJSON *json, const AnswerChunk *chunk, BmlTime until, BmlTime shift) {
    cJSON *list = cJSON_AddArrayToObject(json, "phonemes");
    BmlTime time = chunk->from;
    ARRAY_FOREACH(phoneme, chunk->phonemes) {
        BmlTime start = later(phoneme->start, time);
        BmlTime end = earlier(phoneme->end, until);
        if (chunk->until && time == chunk->from && start > time && end > start) {
            add_timing(list, "sil", time + shift, start + shift);
        }
        if (end > start) {
            add_timing(list, phoneme->text, start + shift, end + shift);
            time = end;
        }
    }
    if (chunk->until && time > chunk->from && time < until) {
        add_timing(list, "sil", time + shift, until + shift);
    }
}

static void add_warnings(cJSON *json, const AnswerChunk *chunk) {
    cJSON *list = cJSON_AddArrayToObject(json, "warnings");
    for (size_t i = 0; !chunk->request->sample_rate && i < chunk->reading->warnings.count; i++) {
        cJSON_AddItemToArray(list, cJSON_CreateString(chunk->reading->warnings.items[i]));
    }
    if (chunk->warning) {
        cJSON_AddItemToArray(list, cJSON_CreateString(chunk->warning));
    }
}

static void add_audio(cJSON *json, Sound sound) {
    uint16_t *samples = memory_allocate_array(sound.count, sizeof *samples);
    for (size_t i = 0; i < sound.count; i++) {
        samples[i] = htole16((uint16_t)sound.samples[i]);
    }
    BmlBytes bytes = {(const char *)samples, sound.count * sizeof *samples};
    char *text = memory_allocate(base64_length(bytes.length) + 1);
    bytes_to_base64(text, bytes);
    cJSON_AddNumberToObject(json, "sampleRate", sound.sample_rate);
    cJSON_AddStringToObject(json, "audio", text);
    free(text);
    free(samples);
}

char *answer_chunk_print(const AnswerChunk *chunk) {
    cJSON *json = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(json, "type", "chunk");
    if (chunk->word_count > 0) {
        Timing *words = time_written_words(chunk);
        BmlTime shift = chunk->request->offset - chunk->from;
        add_words(json, chunk, words, shift);
        add_phonemes(json, chunk, chunk->until ? chunk->until : words[chunk->word_count - 1].end,
                     shift);
        add_warnings(json, chunk);
        free(words);
    }
    if (chunk->sound.count > 0) {
        add_audio(json, chunk->sound);
    }
    return json_print_and_delete(json);
}
