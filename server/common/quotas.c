#include "server/common/quotas.h"

#include "server/common/log.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

enum { GUARANTEED_BYTES = 64 * 1024 };

bool quotas_has_room(const Quotas *quotas, size_t used, size_t more) {
    int64_t left = quotas->limits.of[LIMIT_MEMORY_BYTES] -
                   metric_read(&quotas->metrics, METRIC_HELD_BYTES) - (int64_t)more;
    return used + more <= GUARANTEED_BYTES || (int64_t)(used + more) <= left;
}

void quotas_account(Quotas *quotas, size_t before, size_t after) {
    if (after != before) {
        metric_add(&quotas->metrics, METRIC_HELD_BYTES, (int64_t)after - (int64_t)before);
    }
}

ErrorText quotas_refuse(Quotas *quotas, Limit limit, const char *character) {
    assert(limit <= LIMIT_CONNECTIONS);
    const LimitRow *row = &limit_rows[limit];
    ErrorText cause;
    snprintf(cause.text, sizeof cause.text, "%s is past the limit of %" PRId64 " %s (--%s)",
             row->subject, quotas->limits.of[limit], row->unit, row->flag);
    atomic_fetch_add(&quotas->metrics.refusals[limit], 1);
    log_event("refused", "limit=%s character=%s", row->flag, log_quote(character).text);
    return cause;
}
