#include "cli/io/print.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdarg.h>

void print_visibly(FILE *out, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool is_high_control = byte[0] == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0;
        byte += is_high_control;
        fprintf(out, is_high_control || iscntrl(*byte) ? "\\u%04x" : "%c", *byte);
    }
}

void print_error(const char *format, ...) {
    TextStream stream;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(text_stream_open(&stream), format, arguments);
    va_end(arguments);
    char *line = text_stream_close(&stream);
    print_visibly(stderr, line);
    fputc('\n', stderr);
    free(line);
}

void print_issue(FILE *out, const char *place, size_t line, const char *severity, BmlIssue issue) {
    print_visibly(out, place);
    if (line > 0) {
        fprintf(out, ":%zu", line);
    }
    fprintf(out, ": %s: ", severity);
    print_visibly(out, issue.path);
    fputs(*issue.path ? ": " : "", out);
    print_visibly(out, issue.message);
    fputc('\n', out);
}

void print_issues(const char *path, const char *severity, const BmlIssue *issues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_issue(stderr, path, 0, severity, issues[i]);
    }
}

bool print_finish(void) {
    bool is_written = fflush(stdout) == 0 && !ferror(stdout);
    if (!is_written) {
        perror("bmld: cannot write standard output");
        clearerr(stdout);
    }
    return is_written;
}
