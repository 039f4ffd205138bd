#include "server/common/quotas.h"

#include "server/common/log.h"

#include <inttypes.h>
#include <stdio.h>

enum { ASSURED_BYTES = 64 * 1024 };

bool quotas_has_room(const Quotas *quotas, size_t held, size_t more) {
    int64_t left = quotas->limits.of[LIMIT_MEMORY_BYTES] -
                   metric_read(&quotas->metrics, METRIC_HELD_BYTES) - (int64_t)more;
    return held + more <= ASSURED_BYTES || (int64_t)(held + more) <= left;
}

void quotas_account(Quotas *quotas, size_t before, size_t after) {
    if (after != before) {
        metric_add(&quotas->metrics, METRIC_HELD_BYTES, (int64_t)after - (int64_t)before);
    }
}

Cause quotas_refuse(Quotas *quotas, Limit limit, const char *character) {
    const LimitRow *row = &limit_rows[limit];
    Cause cause;
    snprintf(cause.text, sizeof cause.text, "%s is past the limit of %" PRId64 " %s (--%s)",
             row->subject, quotas->limits.of[limit], row->unit, row->flag);
    atomic_fetch_add(&quotas->metrics.refusals[limit], 1);
    log_event("refused", "limit=%s character=%s", row->flag, log_quote(character).text);
    return cause;
}
