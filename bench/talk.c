#include "bench/talk.h"

#include "base/base64.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SENTENCES = 200, SAMPLE_RATE = 24000, FEWEST_WORDS = 6, PHONEMES_A_WORD = 4 };

static const char *const words[] = {"Hello", "the",  "lift", "is",     "over",
                                    "there", "past", "the",  "second", "door."};
static const char *const phonemes[] = {"HH", "AH0", "L", "OW1", "DH", "IH1", "F", "T",
                                       "M",  "UW1", "S", "EH1", "P",  "AA1", "R"};

#define GESTURES                                                                                   \
    "{\"type\":\"gesture\",\"lexeme\":\"WAVE\",\"stroke\":\"line:hello\"},"                        \
    "{\"type\":\"head\",\"lexeme\":\"NOD\",\"stroke\":\"line:lift\"},"                             \
    "{\"type\":\"pointing\",\"target\":\"LEFT\",\"stroke\":\"line:there\"}"

const char talk_turn[] =
    "[{\"type\":\"speech\",\"id\":\"line\","
    "\"say\":\"Hello, the lift is over there, past the second door.\"}," GESTURES "]";

static void put_audio(FILE *out, double seconds, double word_seconds) {
    const size_t period = 200;
    const double gain = 100;
    size_t count = (size_t)(seconds * SAMPLE_RATE);
    int16_t *samples = memory_allocate_array(count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        double swell = fabs(sin(M_PI * (double)i / SAMPLE_RATE / word_seconds));
        samples[i] = (int16_t)(gain * swell * ((double)(i % period) - (double)period / 2));
    }
    char *digits = memory_allocate_array(count + 2, 3);
    bytes_to_base64(digits, (BmlBytes){(const char *)samples, count * sizeof *samples});
    fprintf(out, ",\"sampleRate\":%d,\"audio\":\"%s\"", SAMPLE_RATE, digits);
    free(digits);
    free(samples);
}

/* A list of `count` timings, which cycles through `values`. */
typedef struct {
    const char *key;
    const char *const *values;
    size_t value_count, count;
} List;

static void put_timings(FILE *out, List list, double seconds) {
    double each = seconds / (double)list.count;
    fprintf(out, ",\"%s\":", list.key);
    for (size_t i = 0; i < list.count; i++) {
        fprintf(out, "%c{\"value\":\"%s\",\"start\":%.3f,\"end\":%.3f}", i ? ',' : '[',
                list.values[i % list.value_count], (double)i * each, (double)(i + 1) * each);
    }
    fputc(']', out);
}

static void put_sentence(FILE *out, Talk talk, size_t index) {
    size_t count = FEWEST_WORDS + index % (COUNT_OF(words) - FEWEST_WORDS + 1);
    double word_seconds = 0.3 + 0.1 * (double)index / SENTENCES;
    double seconds = (double)count * word_seconds;
    if (talk == TALK_NOTHING) {
        fputs("{\"type\":\"wait\",\"duration\":60}", out);
        return;
    }
    fputs("[{\"type\":\"speech\",\"id\":\"line\"", out);
    fputs(talk == TALK_LIVELY ? ",\"expressivity\":1" : "", out);
    put_audio(out, seconds, word_seconds);
    if (talk != TALK_AUDIO) {
        put_timings(out, (List){"words", words, COUNT_OF(words), count}, seconds);
    }
    if (talk != TALK_WORDS && talk != TALK_AUDIO) {
        put_timings(out, (List){"phonemes", phonemes, COUNT_OF(phonemes), count * PHONEMES_A_WORD},
                    seconds);
    }
    fputs(talk == TALK_GESTURES ? "}," GESTURES "]" : "}]", out);
}

Workload talk_workload(const Workload *signing, Talk talk) {
    Workload workload = {.rig = signing->rig, .context = bml_context_create(NULL)};
    for (size_t i = 0; i < SENTENCES; i++) {
        TextStream buffer;
        FILE *out = text_stream_open(&buffer);
        put_sentence(out, talk, i);
        char *text = text_stream_close(&buffer);
        workload_add(&workload, "talk", text);
        free(text);
    }
    return workload;
}

char *talk_chunk(size_t index) {
    static const char *const letters[] = {"s", "o", "m", "e", "t", " "};
    const size_t letters_a_chunk = 2;
    const double seconds = 0.1;
    TextStream buffer;
    FILE *out = text_stream_open(&buffer);
    fputs("{\"type\":\"chunk\",\"relative\":true", out);
    put_audio(out, seconds, seconds);
    put_timings(out,
                (List){"characters", &letters[index * letters_a_chunk % COUNT_OF(letters)],
                       letters_a_chunk, letters_a_chunk},
                seconds);
    fputc('}', out);
    return text_stream_close(&buffer);
}
