/* The log: one logfmt line for each event, on standard error. Any thread may write to it.
 *
 * Logging never blocks. Lines are dropped when they come too quickly or nobody reads them, and the
 * next line gives their count. */
#pragma once

/* `format` gives the event's own keys and values. */
void log_event(const char *event, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The beginning of a client's text, in quotes, with all but printable ASCII escaped. */
typedef struct {
    char text[400];
} Quoted;

Quoted log_quote(const char *text);
