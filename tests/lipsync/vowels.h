/* Long vowels, as in singing or hesitating, which the synthesizers never make. A network that had
 * not heard any would take them for a hum. */
#pragma once

#include "tests/lipsync/dice.h"
#include "tests/lipsync/voices.h"

Take vowels_hold(Dice *dice);
