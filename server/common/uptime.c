#include "server/common/uptime.h"

enum { NANOSECONDS_PER_MICROSECOND = 1000 };

static BmlTime epoch;

void uptime_start(void) {
    epoch += uptime();
}

BmlTime uptime(void) {
    return (BmlTime)(uv_hrtime() / NANOSECONDS_PER_MICROSECOND) - epoch;
}

BmlTime uptime_of_loop(const uv_loop_t *loop) {
    return (BmlTime)uv_now(loop) * BML_MILLISECOND - epoch;
}
