#include "server/voice/alignment/bursts.h"

#include <math.h>
#include <string.h>

typedef enum { BLOCK_QUIET, BLOCK_LOUD, BLOCK_STATIC } BlockKind;

/* Static is white noise that is louder than an "s" could be without clipping. */
static BlockKind kind_of(const float *samples, size_t length) {
    const float loud_voice_level = 5000;
    const float loud_hiss_level = 1000;
    const float static_level = 12000;
    const float white_correlation = 0.3F; /* of each sample with the last */
    const float voiced_correlation = 0.8F;
    float squares = 0;
    float products = 0;
    for (size_t i = 0; i < length; i++) {
        squares += samples[i] * samples[i];
        products += i > 0 ? samples[i] * samples[i - 1] : 0;
    }
    float level = sqrtf(squares / (float)length);
    if (level > static_level && fabsf(products) < white_correlation * squares) {
        return BLOCK_STATIC;
    }
    bool is_voiced = products > voiced_correlation * squares;
    return level > (is_voiced ? loud_voice_level : loud_hiss_level) ? BLOCK_LOUD : BLOCK_QUIET;
}

/* A burst lasts for as long as the sound stays loud, and its edges may be in the blocks beside it.
 */
void bursts_mute(float *samples, size_t block_length, size_t block_count, bool *is_muted) {
    for (size_t first = 0, end = 0; first < block_count; first = ++end) {
        bool has_static = false;
        for (BlockKind kind = BLOCK_QUIET;
             end < block_count && (kind = kind_of(samples + end * block_length, block_length));
             end++) {
            has_static |= kind == BLOCK_STATIC;
        }
        for (size_t i = first > 0 ? first - 1 : 0; has_static && i <= end && i < block_count; i++) {
            is_muted[i] = true;
            memset(samples + i * block_length, 0, block_length * sizeof *samples);
        }
    }
}
