/* The limits in force, and the usage that is counted against them. Any thread may use them. */
#pragma once

#include "server/common/metrics.h"

typedef struct {
    Limits limits;
    Metrics metrics;
} Quotas;

/* Whether a queue, message or client that uses `used` bytes may allocate `more`. Each is guaranteed
 * 64 KiB, and beyond that may use no more than it leaves free (the dynamic threshold of Choudhury
 * and Hahne, 1998). */
bool quotas_has_room(const Quotas *quotas, size_t used, size_t more);

/* Records that something's usage has changed from `before` bytes to `after`. */
void quotas_account(Quotas *quotas, size_t before, size_t after);

typedef struct {
    char text[200];
} ErrorText;

/* Counts and logs a refusal on `character`, and returns the error for the client. */
ErrorText quotas_refuse(Quotas *quotas, Limit limit, const char *character);
