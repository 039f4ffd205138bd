/* One line an event on standard error, as logfmt. Any thread may write one.
 *
 * A log must not become the way to hurt the daemon. So lines are dropped, and counted in the next
 * one, when they come too quickly or when nobody reads them. */
#pragma once

/* `format` gives the event's own keys and values. */
void log_event(const char *event, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The beginning of a client's text, in quotes, with all but printable ASCII escaped. */
typedef struct {
    char text[400];
} Quoted;

Quoted log_quote(const char *text);
