/* A rule's random holds, sampled at any time without replaying the earlier ones.
 *
 * The bag has each hold in proportion to its weight, and is shuffled again when it runs out. Every
 * round of the bag lasts as long, so a division finds the round. The bag is split into groups of
 * known lengths, so a short walk finds the group, and only that group's items are shuffled. */
#include "base/clock.h"
#include "base/math/random.h"
#include "realizer/face2d/definition.h"

#include <assert.h>

/* 5,040 items, which most small odds divide exactly. */
enum { BAG_GROUPS = 70, GROUP_ITEMS = 72, BAG_ITEMS = BAG_GROUPS * GROUP_ITEMS };

typedef struct {
    BmlTime length;
    const Keyframe *hold;
} BagItem;

struct ShuffleBag {
    BagItem items[BAG_ITEMS];
    BmlTime group_lengths[BAG_GROUPS];
    BmlTime length;
};

/* One step of Fisher and Yates's shuffle: a number from `first` up to, but not including, `end`. */
static int draw(uint64_t seed, int first, int end) {
    return first + (int)((hash_mix(seed + (uint64_t)first) >> 32) % (uint32_t)(end - first));
}

/* `share` runs from 0 to 1 over the hold's items. */
static BmlTime length_at(const Keyframe *hold, double share) {
    if (hold->ticks_between > 0) {
        share = fmin(floor(share * (hold->ticks_between + 1)) / hold->ticks_between, 1);
    }
    return hold->shortest + time_scaled(hold->longest - hold->shortest, share);
}

static void fill(BagItem *items, const Keyframes *holds) {
    double total = 0;
    ARRAY_FOREACH(hold, *holds) {
        total += hold->weight;
    }
    const Keyframe *hold = holds->items;
    double before = 0;
    for (int i = 0; i < BAG_ITEMS; i++) {
        double place = total * (i + 0.5) / BAG_ITEMS;
        while (place >= before + hold->weight) {
            before += hold++->weight;
        }
        items[i] = (BagItem){length_at(hold, (place - before) / hold->weight), hold};
    }
}

ShuffleBag *shuffle_bag_create(const Keyframes *holds) {
    assert(holds->count > 0);
    ShuffleBag *bag = memory_allocate(sizeof *bag);
    fill(bag->items, holds);
    for (int i = 0; i < BAG_ITEMS; i++) {
        BagItem *drawn = &bag->items[draw(0, i, BAG_ITEMS)];
        BagItem item = *drawn;
        *drawn = bag->items[i];
        bag->items[i] = item;
        bag->group_lengths[i / GROUP_ITEMS] += item.length;
        bag->length += item.length;
    }
    return bag;
}

/* Walks `count` lengths in a shuffled order, subtracting each from `time`. Returns the index of the
 * first that is longer than what is left. */
static int find(const BmlTime *lengths, int count, uint64_t seed, BmlTime *time) {
    _Static_assert(BAG_GROUPS <= GROUP_ITEMS, "the order has room for either");
    int order[GROUP_ITEMS];
    for (int i = 0; i < GROUP_ITEMS; i++) {
        order[i] = i;
    }
    for (int i = 0;; i++) {
        assert(i < count);
        int *drawn = &order[draw(seed, i, count)];
        if (*time < lengths[*drawn]) {
            return *drawn;
        }
        *time -= lengths[*drawn];
        *drawn = order[i];
    }
}

const Keyframe *shuffle_bag_at(const ShuffleBag *bag, uint64_t seed, BmlTime time, BmlTime *start) {
    assert(time >= 0 && bag->length > 0);
    uint64_t round_seed = hash_mix(hash_mix(seed) ^ (uint64_t)(time / bag->length));
    BmlTime left = time % bag->length;
    int group = find(bag->group_lengths, BAG_GROUPS, round_seed, &left);
    const BagItem *items = &bag->items[(size_t)group * GROUP_ITEMS];
    BmlTime lengths[GROUP_ITEMS];
    for (int i = 0; i < GROUP_ITEMS; i++) {
        lengths[i] = items[i].length;
    }
    int item = find(lengths, GROUP_ITEMS, hash_mix(~round_seed + (uint64_t)group), &left);
    *start = time - left;
    return items[item].hold;
}
