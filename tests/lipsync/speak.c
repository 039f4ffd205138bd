/* speak VOICE TEXT [PITCH] prints a line of JSON with the sample rate and the phonemes, as a speech
 * behaviour takes them, and then the samples. */
#include "tests/lipsync/voices.h"

#include <err.h>
#include <stdio.h>

int main(int count, char **arguments) {
    if (count < 3) {
        errx(2, "usage: speak VOICE TEXT [PITCH]");
    }
    float pitch = count > 3 ? strtof(arguments[3], NULL) : 1;
    Utterance utterance =
        utterance_synthesize((VoiceSettings){arguments[1], 1, pitch}, arguments[2]);
    printf("{\"sampleRate\":%d,\"phonemes\":[", utterance.sample_rate);
    const char *separator = "";
    ARRAY_FOREACH(phoneme, utterance.phonemes) {
        if (phoneme->end_seconds > phoneme->start_seconds) {
            printf("%s{\"value\":\"", separator);
            for (const char *letter = phoneme->name; *letter; letter++) {
                printf("%s%c", *letter == '"' || *letter == '\\' ? "\\" : "", *letter);
            }
            printf("\",\"start\":%.5f,\"end\":%.5f}", phoneme->start_seconds, phoneme->end_seconds);
            separator = ",";
        }
    }
    puts("]}");
    fwrite(utterance.samples.items, sizeof(int16_t), utterance.samples.count, stdout);
    utterance_clear(&utterance);
    return 0;
}
