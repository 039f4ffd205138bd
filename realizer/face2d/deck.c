#include "realizer/face2d/deck.h"

#include "base/clock.h"
#include "base/math/random.h"

enum { DECK_CARDS = DECK_HANDS * HAND_CARDS };

/* One step of Fisher and Yates's shuffle: a number from `first` up to, but not including, `end`. */
static int draw(uint64_t seed, int first, int end) {
    return first + (int)((hash_mix(seed + (uint64_t)first) >> 32) % (uint32_t)(end - first));
}

/* `share` runs from 0 to 1 over the hold's cards. */
static BmlTime length_at(const Beat *hold, double share) {
    if (hold->ticks_between > 0) {
        share = fmin(floor(share * (hold->ticks_between + 1)) / hold->ticks_between, 1);
    }
    return hold->shortest + time_scaled(hold->longest - hold->shortest, share);
}

static void fill(Card *cards, const Beats *holds) {
    double total = 0;
    ARRAY_FOREACH(hold, *holds) {
        total += hold->weight;
    }
    const Beat *hold = holds->items;
    double before = 0;
    for (int i = 0; i < DECK_CARDS; i++) {
        double place = total * (i + 0.5) / DECK_CARDS;
        while (place >= before + hold->weight) {
            before += hold++->weight;
        }
        cards[i] = (Card){length_at(hold, (place - before) / hold->weight), hold};
    }
}

Deck *deck_create(const Beats *holds) {
    Deck *deck = memory_allocate(sizeof *deck);
    fill(deck->cards, holds);
    for (int i = 0; i < DECK_CARDS; i++) {
        Card *drawn = &deck->cards[draw(0, i, DECK_CARDS)];
        Card card = *drawn;
        *drawn = deck->cards[i];
        deck->cards[i] = card;
        deck->hand_lengths[i / HAND_CARDS] += card.length;
        deck->length += card.length;
    }
    return deck;
}

/* Goes through `count` lengths in a shuffled order, taking each from `time` until one outlasts it.
 * Returns that one's index. */
static int find(const BmlTime *lengths, int count, uint64_t seed, BmlTime *time) {
    _Static_assert(DECK_HANDS <= HAND_CARDS, "the order has room for either");
    int order[HAND_CARDS];
    for (int i = 0; i < HAND_CARDS; i++) {
        order[i] = i;
    }
    for (int i = 0;; i++) {
        int *drawn = &order[draw(seed, i, count)];
        if (*time < lengths[*drawn]) {
            return *drawn;
        }
        *time -= lengths[*drawn];
        *drawn = order[i];
    }
}

Deal deck_deal(const Deck *deck, uint64_t seed, BmlTime time) {
    uint64_t deck_seed = hash_mix(hash_mix(seed) ^ (uint64_t)(time / deck->length));
    BmlTime left = time % deck->length;
    int hand = find(deck->hand_lengths, DECK_HANDS, deck_seed, &left);
    const Card *cards = &deck->cards[(size_t)hand * HAND_CARDS];
    BmlTime lengths[HAND_CARDS];
    for (int i = 0; i < HAND_CARDS; i++) {
        lengths[i] = cards[i].length;
    }
    int card = find(lengths, HAND_CARDS, hash_mix(~deck_seed + (uint64_t)hand), &left);
    return (Deal){cards[card].hold, time - left};
}
