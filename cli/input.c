#include "cli/input.h"

#include "bml/bounds.h"
#include "bml/json/syntax.h"
#include "bml/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MAX_FILE_BYTES = 256 * 1024 * 1024, CHUNK_BYTES = 64 * 1024 };

/* Returns NUL-terminated text that the caller frees, or NULL with errno set. */
static char *read_all(FILE *file, size_t *length) {
    char *text = NULL;
    FILE *copy = memory_checked(open_memstream(&text, length));
    char chunk[CHUNK_BYTES];
    size_t total = 0;
    for (size_t count = 0;
         total <= MAX_FILE_BYTES && (count = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        total += fwrite(chunk, 1, count, copy);
    }
    int error = total > MAX_FILE_BYTES ? EFBIG : errno;
    fclose(copy);
    if (ferror(file) || total > MAX_FILE_BYTES) {
        free(text);
        errno = error;
        return NULL;
    }
    return text;
}

/* ---- Finding where each message ends, without trusting it to be JSON ---- */

static bool opens(char letter) {
    return letter == '{' || letter == '[';
}

static const char *line_end(const char *next, const char *end) {
    while (next < end && *next != '\n') {
        next++;
    }
    return next;
}

/* From an opening quote to its closing one, or to the end of the line if it has none. */
static const char *string_end(const char *next, const char *end) {
    for (next++; next < end && *next != '"' && *next != '\n'; next++) {
        next += *next == '\\' && next + 1 < end;
    }
    return next;
}

/* Just past the bracket that closes the one at `next`, or NULL. */
static const char *after_brackets(const char *next, const char *end) {
    for (int depth = 0; next < end && depth <= MAX_NESTING; next++) {
        if (*next == '"') {
            next = string_end(next, end);
        } else if (next[0] == '/' && next[1] == '/') {
            next = line_end(next, end);
        }
        depth += opens(*next) - (*next == '}' || *next == ']');
        if (depth == 0) {
            return next + 1;
        }
    }
    return NULL;
}

/* After a broken message, the next one begins with a bracket at the start of a line. In a message
 * that is spread over lines, such a bracket may be one of its own, so there is no telling. */
static const char *message_end(const char *start, const char *end) {
    const char *closed = opens(*start) ? after_brackets(start, end) : NULL;
    if (closed) {
        return closed;
    }
    const char *next = line_end(start, end);
    if (opens(*start) && start + 1 + strspn(start + 1, " \t\r") == next) {
        return end;
    }
    while (next < end && !opens(next[1])) {
        next = line_end(next + 1, end);
    }
    return next;
}

/* Files joined with `cat` may each have a byte-order mark. */
static const char *skip_gap(const char *next, TextPosition *position) {
    for (;;) {
        size_t spaces = strspn(next, " \t\r\n");
        *position = text_position_after(*position, next, spaces);
        next += spaces;
        if (strncmp(next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) != 0) {
            return next;
        }
        next += strlen(BYTE_ORDER_MARK);
    }
}

static void split(Input *input, const char *text, const char *end) {
    TextPosition position = {1, 1};
    BmlTime arrival = 0;
    const char *next = skip_gap(text, &position);
    do {
        size_t length = (size_t)(message_end(next, end) - next);
        BmlMessage *message = message_parse_at(next, length, position);
        arrival = message->at.given ? message->at.time : arrival;
        Arrival entry = {message, input->arrivals.count, position.line, arrival};
        ARRAY_PUSH(input->arrivals, entry);
        position = text_position_after(position, next, length);
        next = skip_gap(next + length, &position);
    } while (next < end);
}

bool input_read(const char *path, Input *input) {
    bool is_standard = strcmp(path, "-") == 0;
    *input = (Input){.name = is_standard ? "standard input" : path};
    FILE *file = is_standard ? stdin : fopen(path, "rb");
    size_t length = 0;
    char *text = file ? read_all(file, &length) : NULL;
    if (text) {
        split(input, text, text + length);
    } else {
        _Static_assert(MAX_FILE_BYTES == 256 << 20, "the message below names the limit");
        fprintf(stderr, "bmld: cannot read %s: %s\n", input->name,
                errno == EFBIG ? "it is past the limit of 256 MiB" : strerror(errno));
    }
    if (file && !is_standard) {
        fclose(file);
    }
    free(text);
    return input->arrivals.count > 0;
}

void input_clear(Input *input) {
    ARRAY_FOREACH(arrival, input->arrivals) {
        bml_message_destroy(arrival->message);
    }
    free(input->arrivals.items);
}

/* Issues quote the user's text, which must not steer the terminal or start a line of its own. */
static void print_visibly(FILE *out, const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool is_high_control = byte[0] == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0;
        byte += is_high_control;
        fprintf(out, is_high_control || iscntrl(*byte) ? "\\u%04x" : "%c", *byte);
    }
}

void input_print_issue(FILE *out, const Input *input, const Arrival *arrival, const char *severity,
                       BmlIssue issue) {
    print_visibly(out, input->name);
    fprintf(out, ":%zu: %s: ", arrival->line, severity);
    print_visibly(out, issue.path);
    fputs(*issue.path ? ": " : "", out);
    print_visibly(out, issue.message);
    fputc('\n', out);
}

void input_print_issues(FILE *out, const Input *input, const Arrival *arrival) {
    const char *severity = bml_message_is_valid(arrival->message) ? "warning" : "error";
    ARRAY_FOREACH(issue, arrival->message->report.issues) {
        input_print_issue(out, input, arrival, severity, *issue);
    }
}
