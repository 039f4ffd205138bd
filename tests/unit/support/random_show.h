/* Seeded random performances: all kinds of behaviour, at awkward times, interrupting each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SHOW_MESSAGES = 8, SHOW_MESSAGE_BYTES = 4096 };

typedef struct {
    struct {
        double arrival; /* seconds, in order */
        char text[SHOW_MESSAGE_BYTES];
    } messages[SHOW_MESSAGES];
    double length; /* seconds until a little after the last arrival */
} Show;

/* One in four is a conversation: streams, references, targets and named gestures.
 * Block i has the id "b<i>". Without `shifts`, the character ends where it began. */
void show_invent(Show *show, uint64_t seed, bool shifts);

/* How many shows a property is tried on: `usual`, or $SHOWS for a longer search. */
uint64_t show_count(uint64_t usual);

/* Uniform from 0 to 1; advances `state`. */
double random_share(uint64_t *state);
