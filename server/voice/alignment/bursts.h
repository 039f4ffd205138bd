/* Bursts of loud static, as damaged audio has. They hide the speech, and would spoil its level and
 * its mean spectrum. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Silences each block of `block_length` samples that is static, and sets its `is_muted`. */
void bursts_mute(float *samples, size_t block_length, size_t block_count, bool *is_muted);
