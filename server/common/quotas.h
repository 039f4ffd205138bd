/* The limits in force in this process, and the usage counted against them, for any thread. */
#pragma once

#include "server/common/metrics.h"

/* Set before there are threads. */
extern Limits quotas;

/* Whether a queue, message or client that uses `used` bytes may allocate `more`. Each is guaranteed
 * 64 KiB, and beyond that may use no more than it leaves free (the dynamic threshold of Choudhury
 * and Hahne, 1998). */
bool quotas_has_room(size_t used, size_t more);

/* Sets something's `used` bytes, and counts the change. */
void quotas_account(size_t *used, size_t bytes);

typedef struct {
    char text[200];
} ErrorText;

/* Counts and logs a refusal on `character`, and returns the error for the client. */
ErrorText quotas_refuse(Limit limit, const char *character);
