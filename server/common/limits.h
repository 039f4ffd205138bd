/* What a client may cost. One row gives a limit's flag, its default and its refusal. */
#pragma once

#include "libbml.h"

typedef enum {
    LIMIT_MESSAGE_BYTES,
    LIMIT_NESTING,
    LIMIT_BEHAVIOURS, /* the last of those that the parser keeps, and that files have too */
    LIMIT_QUEUE,
    LIMIT_HORIZON,
    LIMIT_RATE,
    LIMIT_UNREAD_BYTES,
    LIMIT_MEMORY_BYTES,
    LIMIT_CHARACTERS,
    LIMIT_CONNECTIONS, /* the last of those that refuse anything */
    LIMIT_SILENCE,
    LIMIT_UNUSED,
    LIMIT_UNUSED_SHIFTED,
    LIMIT_COUNT,
    LIMIT_NONE, /* for one that has been passed, if none has */
} Limit;

typedef struct {
    const char *flag;
    int64_t usual, most;
    const char *unit;    /* follows the number, in help and in a refusal */
    const char *subject; /* what is past it, in a refusal */
} LimitRow;

extern const LimitRow limit_rows[LIMIT_COUNT];

typedef struct {
    int64_t of[LIMIT_COUNT];
} Limits;

Limits limits_usual(void);

/* Each as high as it may be set. */
Limits limits_highest(void);

/* Those that the parser keeps. */
BmlDialect limits_dialect(const Limits *limits);

/* A token bucket, as the time up to which its income has been spent. Zeroed, it is full. */
typedef struct {
    double spent_until_seconds;
} Allowance;

/* How much of its income an allowance can save up. */
enum { BURST_SECONDS = 10 };

/* Takes `count` from an income of `a_second`. Returns false, taking none, if it is used up. */
bool allowance_take(Allowance *allowance, double count, double a_second, BmlTime now);
