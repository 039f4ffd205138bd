/* Warnings and errors, each with its place in the message. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

#include <stdarg.h>

/* One step of a JSON Pointer. Steps live on the stack, and become text only when something is
 * reported. NULL is the whole message. */
typedef struct Path {
    const struct Path *parent;
    const char *key; /* NULL for an array element */
    size_t index;
    const char *whole; /* a finished pointer, in place of the other members */
} Path;

#define PATH_KEY(from, name) (&(Path){.parent = (from), .key = (name)})
#define PATH_INDEX(from, number) (&(Path){.parent = (from), .index = (number)})

#define PATH_WHOLE(text) (&(Path){.whole = (text)})

/* The pointer as text, which the caller frees. */
char *path_text(const Path *path);

enum { MAX_LISTED_ISSUES = 100 };

/* A zeroed report is empty. */
typedef struct {
    ARRAY(BmlIssue) issues;

    /* These two are stored with each issue that is added. Whoever sets them resets them. */
    int category;        /* 0 to 255; its meaning is up to the caller */
    const char *subject; /* the id of what the issue is about, or NULL */
} Report;

/* Adds an issue. Past MAX_LISTED_ISSUES, one last issue says that the rest are left out. */
void report_add(Report *report, const Path *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, with `suffix` after the formatted text. */
void report_add_list(Report *report, const Path *path, const char *suffix, const char *format,
                     va_list arguments) __attribute__((format(printf, 4, 0)));

/* Adds copies of the issues, without their categories and subjects. */
void report_copy(Report *report, const BmlIssue *issues, size_t count);

/* Only for an issue that a Report holds. The subject is "" if it has none. */
int issue_category(const BmlIssue *issue);
const char *issue_subject(const BmlIssue *issue);

bool report_is_full(const Report *report);
void report_clear(Report *report);

/* The beginning of a user's UTF-8 text, cut between characters, for quoting in an issue. */
typedef struct {
    char text[72];
} Excerpt;

Excerpt excerpt(const char *text);
