/* A rule's random holds, sampled at any time without replaying the earlier ones.
 *
 * The bag has each hold in proportion to its weight, and is shuffled again when it runs out. Every
 * round of the bag lasts as long, so a division finds the round. The bag is split into groups of
 * known lengths, so a short walk finds the group, and only that group's items are shuffled.
 */
#pragma once

#include "realizer/face2d/definition.h"

typedef struct ShuffleBag ShuffleBag;

/* `holds` must outlive the bag, and each must take some time. The caller frees the result. */
ShuffleBag *shuffle_bag_create(const Keyframes *holds);

typedef struct {
    const Keyframe *hold;
    BmlTime start;
} RunningHold;

/* The hold that is running at `time`. Both times count from the first hold's start. */
RunningHold shuffle_bag_at(const ShuffleBag *bag, uint64_t seed, BmlTime time);
