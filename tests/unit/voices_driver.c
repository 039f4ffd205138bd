/* Runs server/voice/voices.h for tests/e2e/speech/engines.test.js. Its arguments are the values of
 * --voice. It answers each line of JSON with one: {} with the list of voices, {voice, lang} with
 * the choice, and {voice, lang, text, words, rate} with the utterance too. */
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "server/voice/engine.h"
#include "server/voice/voices.h"

#include <string.h>

static const char *text_at(const cJSON *request, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(request, key));
}

static void add_timings(cJSON *reply, const char *key, TimingList timings) {
    cJSON *list = cJSON_AddArrayToObject(reply, key);
    ARRAY_FOREACH(timing, timings) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "value", timing->text);
        json_add_seconds(entry, "start", timing->start);
        json_add_seconds(entry, "end", timing->end);
        if (timing->emphasis == EMPHASIS_STRESSED) {
            cJSON_AddTrueToObject(entry, "stressed");
        }
        cJSON_AddItemToArray(list, entry);
    }
}

static void note_progress(void *counts, const Utterance *so_far) {
    cJSON_AddItemToArray(counts, cJSON_CreateNumber((double)so_far->samples.count));
}

static void speak(ChosenVoice voice, const cJSON *request, cJSON *reply) {
    ARRAY(const char *) words = {0};
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, cJSON_GetObjectItem(request, "words")) {
        ARRAY_PUSH(words, word->valuestring);
    }
    const cJSON *rate = cJSON_GetObjectItem(request, "rate");
    Utterance utterance =
        voices_speak(voice, &(Phrase){text_at(request, "text"), words.items, words.count,
                                      rate ? rate->valuedouble : 1, note_progress,
                                      cJSON_AddArrayToObject(reply, "progress")});
    cJSON *samples = cJSON_AddArrayToObject(reply, "samples");
    ARRAY_FOREACH(sample, utterance.samples) {
        char digits[sizeof "-32768"];
        snprintf(digits, sizeof digits, "%d", *sample);
        cJSON_AddItemToArray(samples, cJSON_CreateRaw(digits));
    }
    cJSON_AddNumberToObject(reply, "sampleRate", utterance.sample_rate);
    add_timings(reply, "words", utterance.words);
    add_timings(reply, "phonemes", utterance.phonemes);
    cJSON_AddStringToObject(reply, "error", utterance.error);
    cJSON_AddStringToObject(reply, "warning", utterance.warning);
    utterance_clear(&utterance);
    free(words.items);
}

static cJSON *answer(Voices *voices, const cJSON *request) {
    cJSON *reply = cJSON_CreateObject();
    char *error = NULL;
    ChosenVoice voice = {0};
    if (!request->child) {
        cJSON_AddItemToObject(reply, "voices", voices_list(voices, &error));
    } else {
        error = voices_choose(voices, text_at(request, "voice"), text_at(request, "lang"), &voice);
    }
    if (voice.engine) {
        char *name = memory_format("%s:%s", voice.engine->name, voice.name);
        cJSON_AddStringToObject(reply, "voice", name);
        cJSON_AddStringToObject(reply, "lang", voice.lang);
        free(name);
    }
    if (voice.engine && text_at(request, "text")) {
        speak(voice, request, reply);
    }
    cJSON_AddStringToObject(reply, "error", error);
    free(error);
    return reply;
}

int main(int count, char **arguments) {
    if (getenv("VOICES_DRIVER_IS_RUNNING") && count > 1 &&
        strcmp(arguments[1], FLITE_COMMAND) == 0) {
        flite_engine_run();
        return EXIT_SUCCESS;
    }
    setenv("VOICES_DRIVER_IS_RUNNING", "1", 1); /* tells the command `flite` from the flag */
    Voices *voices = voices_create((const char *const *)arguments + 1, (size_t)count - 1);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        cJSON *request = memory_checked(cJSON_Parse(line));
        char *reply = json_print_and_delete(answer(voices, request));
        puts(reply);
        fflush(stdout);
        free(reply);
        cJSON_Delete(request);
    }
    free(line);
    voices_destroy(voices);
    return EXIT_SUCCESS;
}
