#include "server/common/log.h"

#include "server/common/limits.h"
#include "server/common/uptime.h"

#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { LINES_PER_SECOND = 20, NANOSECONDS_PER_MILLISECOND = 1000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TokenBucket bucket;
static unsigned long dropped;

Quoted log_quote(const char *text) {
    Quoted quoted;
    char *out = quoted.text;
    const char *last = quoted.text + sizeof quoted.text - sizeof "\\xFF\"";
    *out++ = '"';
    for (const unsigned char *byte = (const unsigned char *)text; *byte && out <= last; byte++) {
        if (*byte == '"' || *byte == '\\') {
            *out++ = '\\';
        }
        out += sprintf(out, *byte >= ' ' && *byte <= '~' ? "%c" : "\\x%02X", *byte);
    }
    sprintf(out, "\"");
    return quoted;
}

/* A pipe that is ready takes a line of up to PIPE_BUF bytes whole, without blocking. */
static bool is_ready(void) {
    struct pollfd descriptor = {.fd = STDERR_FILENO, .events = POLLOUT};
    return poll(&descriptor, 1, 0) == 1 && descriptor.revents == POLLOUT;
}

static bool write_line(const char *event, const char *details) {
    struct timespec now;
    char date[sizeof "2000-01-01T00:00:00"];
    char gap[sizeof " lines_dropped=18446744073709551615"] = "";
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){0}));
    if (dropped > 0) {
        snprintf(gap, sizeof gap, " lines_dropped=%lu", dropped);
    }
    return dprintf(STDERR_FILENO, "time=%s.%03ldZ event=%s %s%s\n", date,
                   now.tv_nsec / NANOSECONDS_PER_MILLISECOND, event, details, gap) > 0;
}

void log_event(const char *event, const char *format, ...) {
    char details[PIPE_BUF / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(details, sizeof details, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&lock);
    bool written = token_bucket_take(&bucket, 1, LINES_PER_SECOND, uptime()) && is_ready() &&
                   write_line(event, details);
    dropped = written ? 0 : dropped + 1;
    pthread_mutex_unlock(&lock);
}
