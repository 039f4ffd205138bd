#include "bml/speech/clip.h"

#include <string.h>

void clip_clear(Clip *clip) {
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, clip->tiers[tier]) {
            free(timed->text);
        }
        free(clip->tiers[tier].items);
    }
    free((char *)clip->audio.data);
    *clip = (Clip){0};
}

size_t clip_bytes(const Clip *clip) {
    size_t bytes = clip->audio.length;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, clip->tiers[tier]) {
            bytes += sizeof *timed + strlen(timed->text);
        }
    }
    return bytes;
}

bool clip_has_timings(const Clip *clip) {
    size_t count = 0;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        count += clip->tiers[tier].count;
    }
    return count > 0;
}
