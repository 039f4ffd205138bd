/* Streams that last for hours. How quick they stay is for bench/ to say. */
#include "base/base64.h"
#include "realizer/character.h"
#include "tests/unit/support/suite.h"

#include <string.h>

enum { SAMPLE_RATE = 8000, SOUNDS_A_SECOND = 12, BYTES_A_SECOND = 2 * SAMPLE_RATE };

static size_t samples_heard;

static void count_samples(void *user, const BmlSound *sound) {
    (void)user;
    samples_heard += sound->count;
}

/* The caller destroys it. */
static BmlMessage *parse_chunk(size_t audio_bytes, const char *timings) {
    char *audio = memory_allocate(audio_bytes);
    char *text = memory_allocate(base64_length(audio_bytes) + 1);
    bytes_to_base64(text, (BmlBytes){audio, audio_bytes});
    BmlMessage *chunk = parse("{'type':'chunk','relative':true,'audio':'%s',%s}", text, timings);
    free(text);
    free(audio);
    return chunk;
}

static void advance_to(BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(player_character(), time, &progress)) {
    }
}

START_TEST(a_stream_lasts_for_hours_in_flat_memory) {
    enum { SECONDS = 3 * 60 * 60, CHUNK_SECONDS = 5 };
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (int i = 0; i < SOUNDS_A_SECOND * CHUNK_SECONDS; i++) {
        fprintf(out, "%s{'value':'%s','start':%f}", i ? "," : "'phonemes':[", i % 2 ? "M" : "AA",
                (double)i / SOUNDS_A_SECOND);
    }
    fputc(']', out);
    char *phonemes = text_stream_close(&stream);
    BmlMessage *chunk = parse_chunk((size_t)BYTES_A_SECOND * CHUNK_SECONDS, phonemes);
    bml_character_listen(player_character(), (BmlListener){.on_sound = count_samples});
    send("{'type':'speech','stream':true,'sampleRate':%d}", SAMPLE_RATE);
    for (int second = 0; second < SECONDS; second += CHUNK_SECONDS) {
        advance_to(later(second - 1, 0) * BML_SECOND);
        ck_assert_int_eq(bml_character_perform(player_character(), chunk, 0).outcome, BML_DONE);
        ck_assert_uint_lt(bml_character_queue(player_character()).bytes,
                          (size_t)16 * BYTES_A_SECOND);
    }
    go(SECONDS - 1 + 0.5 / SOUNDS_A_SECOND);
    EXPECT_BETWEEN(weight("jawOpen"), 0.2, 1);
    advance_to(SECONDS * BML_SECOND);
    ck_assert_uint_eq(samples_heard, (size_t)SECONDS * SAMPLE_RATE);
    bml_message_destroy(chunk);
    free(phonemes);
}
END_TEST

/* Each late chunk has the block solved again, at a cost that goes with its cues. */
START_TEST(late_chunks_report_every_word_and_leave_no_cues_behind) {
    enum { CHUNKS = 3000 };
    BmlMessage *chunk = parse_chunk(BYTES_A_SECOND / 10, "'words':[{'value':'so','start':0.01}]");
    send("{'type':'speech','id':'s','stream':true,'sampleRate':%d,'reportWords':true}",
         SAMPLE_RATE);
    int words = 0;
    for (int i = 1; i <= CHUNKS; i++) {
        ck_assert_int_eq(bml_character_perform(player_character(), chunk, 0).outcome, BML_DONE);
        for (BmlProgress progress;
             bml_character_advance(player_character(), i * MILLISECONDS(300), &progress);) {
            words += strncmp(progress.sync, "so", strlen("so")) == 0;
        }
        ck_assert_int_eq(words, i);
        ck_assert_uint_le(TAILQ_FIRST(&player_character()->timeline.by_age)->script->cues.count, 3);
    }
    bml_message_destroy(chunk);
}
END_TEST

SUITE("streams", a_stream_lasts_for_hours_in_flat_memory,
      late_chunks_report_every_word_and_leave_no_cues_behind)
