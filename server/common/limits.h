/* The limits on what a client may use. One row gives a limit's flag, its default and its error. */
#pragma once

#include "libbml.h"

typedef enum {
    LIMIT_MESSAGE_BYTES,
    LIMIT_NESTING,
    LIMIT_BEHAVIOURS, /* the parser applies those up to here, so they hold for files too */
    LIMIT_QUEUE,
    LIMIT_HORIZON,
    LIMIT_RATE,
    LIMIT_UNREAD_BYTES,
    LIMIT_MEMORY_BYTES,
    LIMIT_CHARACTERS,
    LIMIT_CONNECTIONS, /* those up to here cause refusals; the rest are timeouts */
    LIMIT_SILENCE,
    LIMIT_UNUSED,
    LIMIT_UNUSED_SHIFTED,
    LIMIT_COUNT,
    LIMIT_NONE, /* no limit is exceeded */
} Limit;

typedef struct {
    const char *flag;
    int64_t default_value, maximum;
    const char *unit;    /* follows the number, in help and in a refusal */
    const char *subject; /* what exceeds the limit, in a refusal */
} LimitRow;

extern const LimitRow limit_rows[LIMIT_COUNT];

typedef struct {
    int64_t of[LIMIT_COUNT];
} Limits;

Limits limits_default(void);

/* Each as high as it may be set. */
Limits limits_highest(void);

/* A rate limiter, stored as the time up to which its tokens are spent. Zeroed, it is full. */
typedef struct {
    double spent_until_seconds;
} TokenBucket;

/* A bucket holds this many seconds of tokens. */
enum { BURST_SECONDS = 10 };

/* Takes `count` tokens, and may go into debt. Returns false, and takes none, if the bucket is
 * empty. */
bool token_bucket_take(TokenBucket *bucket, double count, double per_second, BmlTime now);
