#include "cli/export/take.h"

void take_add(Take *take, const AvatarEntry *avatar_entry, const Snapshot *snapshot,
              const float *weights) {
    take->avatar_entry = take->avatar_entry ? take->avatar_entry : avatar_entry;
    take->changes_avatar_entry |= avatar_entry != take->avatar_entry;
    ARRAY_PUSH(take->frames, *snapshot);
    for (int i = 0; !take->changes_avatar_entry && i < bml_rig_weight_count(take_rig(take)); i++) {
        ARRAY_PUSH(take->weights, weights[i]);
    }
}

void take_clear(Take *take) {
    free(take->frames.items);
    free(take->weights.items);
}
