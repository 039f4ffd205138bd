/* Random holds that can be found at any instant, without replaying those before.
 *
 * Holds of different lengths, drawn one by one, would have to be drawn from the beginning. So they
 * are dealt from a deck that has each in proportion to its odds, and is reshuffled when it runs
 * out. Every deck lasts as long, which finds the deck; it is cut into hands of known lengths, which
 * finds the hand; and only that hand is dealt.
 */
#pragma once

#include "realizer/face2d/definition/definition.h"

/* 5,040 cards in all, which most small odds divide exactly. */
enum { DECK_HANDS = 70, HAND_CARDS = 72 };

typedef struct {
    BmlTime length;
    const Beat *hold;
} Card;

typedef struct Deck {
    Card cards[DECK_HANDS * HAND_CARDS];
    BmlTime hand_lengths[DECK_HANDS];
    BmlTime length;
} Deck;

/* `holds` must outlive the deck, and each must take some time. The caller frees the result. */
Deck *deck_create(const Beats *holds);

typedef struct {
    const Beat *hold;
    BmlTime start;
} Deal;

/* The hold that is running at `time`, both counted from the first hold's start. */
Deal deck_deal(const Deck *deck, uint64_t seed, BmlTime time);
