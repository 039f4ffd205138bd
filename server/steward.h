/* Keeps the daemon within its limits, and keeps count. Any thread may use it. */
#pragma once

#include "server/journal/metrics.h"

typedef struct {
    Limits limits;
    Metrics metrics;
} Steward;

/* Whether one who holds `held` bytes may hold `more`. Each holder may have a little whatever the
 * others do, and beyond that no more than would be left for the rest (Choudhury and Hahne, 1998).
 */
bool steward_has_room(const Steward *steward, size_t held, size_t more);

/* Notes that a holder's bytes have changed. */
void steward_account(Steward *steward, size_t before, size_t after);

typedef struct {
    char text[200];
} Cause;

/* Counts and logs a refusal for the sake of `character`, and returns what to tell the client. */
Cause steward_refuse(Steward *steward, Limit limit, const char *character);
