#include "base/report.h"

#include "base/decimal.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

static const char ellipsis[] = "...";

Excerpt excerpt(const char *text) {
    Excerpt result;
    size_t length = strnlen(text, sizeof result.text - sizeof ellipsis);
    while (length > 0 && continues_character(text[length])) {
        length--;
    }
    stpcpy(mempcpy(result.text, text, length), text[length] ? ellipsis : "");
    return result;
}

/* The most bytes that write_path can need, with the NUL. */
static size_t path_size(const Path *path) {
    if (!path || path->whole) {
        return (path ? strlen(path->whole) : 0) + 1;
    }
    return path_size(path->parent) +
           (path->key ? 1 + 2 * strnlen(path->key, sizeof(Excerpt)) + sizeof ellipsis
                      : sizeof "/" LONGEST_WHOLE);
}

/* As a JSON Pointer (RFC 6901). Returns the end. */
static char *write_path(char *out, const Path *path) {
    if (!path || path->whole) {
        return stpcpy(out, path ? path->whole : "");
    }
    out = stpcpy(write_path(out, path->parent), "/");
    if (!path->key) {
        return write_fixed(out, (int64_t)path->index, 1);
    }
    Excerpt key = excerpt(path->key);
    for (const char *letter = key.text; *letter; letter++) {
        if (*letter == '~' || *letter == '/') {
            out = stpcpy(out, *letter == '~' ? "~0" : "~1");
        } else {
            *out++ = *letter;
        }
    }
    return out;
}

char *path_text(const Path *path) {
    char *text = memory_checked(malloc(path_size(path))); /* much faster than calloc */
    *write_path(text, path) = '\0';
    return text;
}

bool report_is_full(const Report *report) {
    return report->issues.count > MAX_LISTED_ISSUES;
}

void report_add_list(Report *report, const Path *path, const char *suffix, const char *format,
                     va_list arguments) {
    if (report_is_full(report)) {
        return;
    }
    /* One allocation holds the path, a NUL, the message, a NUL, the category and the subject. */
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    if (report->issues.count < MAX_LISTED_ISSUES) {
        char *pointer = path_text(path);
        fwrite(pointer, 1, strlen(pointer) + 1, out);
        free(pointer);
        vfprintf(out, format, arguments);
        fputs(suffix, out);
    } else {
        fprintf(out, "%conly the first %d issues are listed", '\0', MAX_LISTED_ISSUES);
    }
    fprintf(out, "%c%c%s", '\0', (char)report->category, report->subject ? report->subject : "");
    const char *pointer = text_stream_close(&stream);
    ARRAY_PUSH(report->issues, (BmlIssue){pointer, pointer + strlen(pointer) + 1});
}

void report_copy(Report *report, const BmlIssue *issues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        report_add(report, PATH_WHOLE(issues[i].path), "%s", issues[i].message);
    }
}

int issue_category(const BmlIssue *issue) {
    return (unsigned char)issue->message[strlen(issue->message) + 1];
}

const char *issue_subject(const BmlIssue *issue) {
    return issue->message + strlen(issue->message) + 2;
}

void report_add(Report *report, const Path *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_add_list(report, path, "", format, arguments);
    va_end(arguments);
}

void report_clear(Report *report) {
    ARRAY_FOREACH(issue, report->issues) {
        free((char *)issue->path);
    }
    free(report->issues.items);
    *report = (Report){0};
}
