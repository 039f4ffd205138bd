#include "server/common/limits.h"

#include "base/clock.h"
#include "base/limits.h"

#include <assert.h>

#define MEBIBYTES(count) (INT64_C(count) << 20)
#define HOURS(count) (INT64_C(count) * 3600)

// clang-format off
const LimitRow limit_rows[LIMIT_COUNT] = {
    [LIMIT_MESSAGE_BYTES] =  {"max-message-bytes", BML_DEFAULT_MAX_BYTES, MEBIBYTES(256), "bytes in a message", "the message"},
    [LIMIT_NESTING] =        {"max-nesting", MAX_NESTING, 256, "levels of nesting", "the message"},
    [LIMIT_BEHAVIOURS] =     {"max-behaviours", BML_DEFAULT_MAX_BEHAVIOURS, 10000000, "behaviours in a block", "the block"},
    [LIMIT_QUEUE] =          {"max-queue", 50000, 1000000000, "blocks running or queued on a character", "the queue"},
    [LIMIT_HORIZON] =        {"max-horizon", HOURS(72), HOURS(1000000), "seconds from now to a block's end", "the block"},
    [LIMIT_RATE] =           {"max-rate", 2000, 1000000000, "messages a second on a connection, or by POST to a character", "the message rate"},
    [LIMIT_UNREAD_BYTES] =   {"max-unread-bytes", MEBIBYTES(32), MEBIBYTES(1000000), "bytes of replies unread by a client", "the backlog"},
    [LIMIT_MEMORY_BYTES] =   {"max-memory-bytes", MEBIBYTES(256), MEBIBYTES(1000000000), "bytes shared by messages, queues and unread replies; none may take more than it leaves", "the memory that this needs"},
    [LIMIT_CHARACTERS] =     {"max-characters", 20000, 10000000, "characters in use", "the daemon"},
    [LIMIT_CONNECTIONS] =    {"max-connections", 16384, 1000000, "connections", "the daemon"},
    [LIMIT_SILENCE] =        {"max-silence", 310, UINT16_MAX, .unit = "seconds for a peer to send anything or answer a ping"},
    [LIMIT_UNUSED] =         {"max-unused", 30, HOURS(1000000), .unit = "seconds that an unused character is kept"},
    [LIMIT_UNUSED_SHIFTED] = {"max-unused-shifted", HOURS(24), HOURS(1000000), .unit = "the same, if it has had a shift, a config or another avatar"},
};
// clang-format on

Limits limits_default(void) {
    Limits limits;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        limits.of[limit] = limit_rows[limit].default_value;
    }
    return limits;
}

Limits limits_highest(void) {
    Limits limits;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        limits.of[limit] = limit_rows[limit].maximum;
    }
    return limits;
}

bool token_bucket_take(TokenBucket *bucket, double count, double per_second, BmlTime now) {
    assert(count > 0 && per_second > 0);
    double seconds = time_to_seconds(now);
    double spent_until = fmax(bucket->spent_until_seconds, seconds);
    if (spent_until >= seconds + BURST_SECONDS) {
        return false;
    }
    bucket->spent_until_seconds = spent_until + count / per_second;
    return true;
}
