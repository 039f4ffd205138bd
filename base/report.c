#include "base/report.h"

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
    snprintf(result.text, sizeof result.text, "%.*s%s", (int)length, text,
             text[length] ? ellipsis : "");
    return result;
}

/* RFC 6901. */
static void print_path(FILE *out, const Path *path) {
    if (!path) {
        return;
    }
    if (path->whole) {
        fputs(path->whole, out);
        return;
    }
    print_path(out, path->parent);
    if (!path->key) {
        fprintf(out, "/%zu", path->index);
        return;
    }
    fputc('/', out);
    Excerpt key = excerpt(path->key);
    for (const char *letter = key.text; *letter; letter++) {
        if (*letter == '~' || *letter == '/') {
            fputs(*letter == '~' ? "~0" : "~1", out);
        } else {
            fputc(*letter, out);
        }
    }
}

char *path_text(const Path *path) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&text, &size));
    print_path(out, path);
    fclose(out);
    return memory_checked(text);
}

bool report_is_full(const Report *report) {
    return report->issues.count > MAX_LISTED_ISSUES;
}

void report_add_list(Report *report, const Path *path, const char *suffix, const char *format,
                     va_list arguments) {
    if (report_is_full(report)) {
        return;
    }
    /* One allocation holds it all: the path, a NUL, the message, a NUL, the fault, the subject. */
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&text, &size));
    if (report->issues.count < MAX_LISTED_ISSUES) {
        print_path(out, path);
        fputc('\0', out);
        vfprintf(out, format, arguments);
        fputs(suffix, out);
    } else {
        fprintf(out, "%conly the first %d issues are listed", '\0', MAX_LISTED_ISSUES);
    }
    fprintf(out, "%c%c%s", '\0', (char)report->category, report->subject ? report->subject : "");
    fclose(out);
    const char *pointer = memory_checked(text);
    ARRAY_PUSH(report->issues, (BmlIssue){pointer, pointer + strlen(pointer) + 1});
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
