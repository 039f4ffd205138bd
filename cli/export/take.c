#include "cli/export/take.h"

void take_add(Take *take, const Costume *costume, const Snapshot *snapshot, const float *weights) {
    take->costume = take->costume ? take->costume : costume;
    take->changes_costume |= costume != take->costume;
    ARRAY_PUSH(take->frames, *snapshot);
    for (int i = 0; !take->changes_costume && i < bml_rig_weight_count(take_rig(take)); i++) {
        ARRAY_PUSH(take->weights, weights[i]);
    }
}

void take_clear(Take *take) {
    free(take->frames.items);
    free(take->weights.items);
}
