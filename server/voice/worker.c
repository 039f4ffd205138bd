#include "server/voice/worker.h"

#include "base/base64.h"
#include "base/clock.h"
#include "server/voice/synthesis.h"

#include <cJSON.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { LAST_SENTENCE = '.', EARLIER_SENTENCE = ',' };

char *worker_request(const char *sentence, bool is_last) {
    return memory_format("%c%s\n", is_last ? LAST_SENTENCE : EARLIER_SENTENCE, sentence);
}

static void add_timings(cJSON *chunk, const char *key, const Timings *timings) {
    cJSON *list = cJSON_AddArrayToObject(chunk, key);
    ARRAY_FOREACH(timed, *timings) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "value", timed->text);
        cJSON_AddNumberToObject(entry, "start", time_to_seconds(timed->start));
        cJSON_AddNumberToObject(entry, "end", time_to_seconds(timed->end));
        if (timed->stress) {
            cJSON_AddBoolToObject(entry, "stressed", timed->stress == STRESS_GIVEN);
        }
        cJSON_AddItemToArray(list, entry);
    }
}

static void print_chunk(const Chunk *made, bool is_last) {
    cJSON *chunk = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(chunk, "type", "chunk");
    cJSON_AddTrueToObject(chunk, "relative");
    cJSON_AddBoolToObject(chunk, "last", is_last);
    add_timings(chunk, "words", &made->tiers[TIER_WORDS]);
    add_timings(chunk, "phonemes", &made->tiers[TIER_PHONEMES]);
    if (made->audio.length > 0) {
        char *audio = memory_allocate(base64_length(made->audio.length) + 1);
        bytes_to_base64(audio, made->audio);
        cJSON_AddNumberToObject(chunk, "sampleRate", made->format.sample_rate);
        cJSON_AddStringToObject(chunk, "audio", audio);
        free(audio);
    }
    char *text = memory_checked(cJSON_PrintUnformatted(chunk));
    puts(text);
    fflush(stdout);
    free(text);
    cJSON_Delete(chunk);
}

void worker_run(void) {
    prctl(PR_SET_NAME, "bmld-voice");
    signal(SIGINT, SIG_IGN);      /* a terminal sends it to the daemon too, which stops this */
    closefrom(STDERR_FILENO + 1); /* a socket that was just being accepted */
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 1) {
        line[strcspn(line, "\n")] = '\0';
        Chunk chunk = synthesize(line + 1);
        print_chunk(&chunk, *line == LAST_SENTENCE);
        chunk_clear(&chunk);
    }
    free(line);
}
