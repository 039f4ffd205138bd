#include "server/common/quotas.h"

#include "server/common/log.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

enum { GUARANTEED_BYTES = 64 * 1024 };

Limits quotas;

bool quotas_has_room(size_t used, size_t more) {
    int64_t left = quotas.of[LIMIT_MEMORY_BYTES] - metric_read(METRIC_HELD_BYTES) - (int64_t)more;
    return used + more <= GUARANTEED_BYTES || (int64_t)(used + more) <= left;
}

void quotas_account(size_t *used, size_t bytes) {
    if (bytes != *used) {
        metric_add(METRIC_HELD_BYTES, (int64_t)bytes - (int64_t)*used);
        *used = bytes;
    }
}

ErrorText quotas_refuse(Limit limit, const char *character) {
    assert(limit <= LIMIT_CONNECTIONS);
    const LimitRow *row = &limit_rows[limit];
    ErrorText cause;
    snprintf(cause.text, sizeof cause.text, "%s is past the limit of %" PRId64 " %s (--%s)",
             row->subject, quotas.of[limit], row->unit, row->flag);
    metrics_note_refusal(limit);
    log_event("refused", "limit=%s character=%s", row->flag, log_quote(character).text);
    return cause;
}
