/* Keeps the daemon within its limits, and keeps count. Any thread may use it. */
#pragma once

#include "server/common/metrics.h"

typedef struct {
    Limits limits;
    Metrics metrics;
} Quotas;

/* Whether one who holds `held` bytes may hold `more`. Each holder may have a little whatever the
 * others do, and beyond that no more than would be left for the rest (Choudhury and Hahne, 1998).
 */
bool quotas_has_room(const Quotas *quotas, size_t held, size_t more);

/* Notes that a holder's bytes have changed. */
void quotas_account(Quotas *quotas, size_t before, size_t after);

typedef struct {
    char text[200];
} Cause;

/* Counts and logs a refusal for the sake of `character`, and returns what to tell the client. */
Cause quotas_refuse(Quotas *quotas, Limit limit, const char *character);
