/* Prints users' text with its control characters escaped, so that it cannot control the terminal or
 * fake a line of output. */
#pragma once

#include "libbml.h"

#include <stdio.h>

void print_visibly(FILE *out, const char *text);

/* Prints one line on standard error, escaped in the same way, and adds the newline. */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "PLACE:LINE: SEVERITY: POINTER: cause", without the line if that is 0. */
void print_issue(FILE *out, const char *place, size_t line, const char *severity, BmlIssue issue);

/* Prints a line for each issue of the file at `path`, on standard error. */
void print_issues(const char *path, const char *severity, const BmlIssue *issues, size_t count);

/* Flushes standard output. Returns false after saying why, once, if any write to it has failed. */
bool print_finish(void);
