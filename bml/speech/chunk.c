#include "bml/speech/chunk.h"

#include <string.h>

void chunk_clear(Chunk *chunk) {
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            free(timed->text);
        }
        free(chunk->tiers[tier].items);
    }
    ARRAY_FOREACH(warning, chunk->warnings) {
        free(*warning);
    }
    free(chunk->warnings.items);
    free(chunk->say);
    free((char *)chunk->audio.bytes.data);
    *chunk = (Chunk){0};
}

size_t chunk_bytes(const Chunk *chunk) {
    size_t bytes = chunk->audio.bytes.length + (chunk->say ? strlen(chunk->say) : 0);
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            bytes += sizeof *timed + strlen(timed->text);
        }
    }
    return bytes;
}

bool chunk_has_timings(const Chunk *chunk) {
    size_t count = 0;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        count += chunk->tiers[tier].count;
    }
    return count > 0;
}
