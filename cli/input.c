#include "cli/input.h"

#include "bml/bounds.h"
#include "bml/json/syntax.h"
#include "bml/text.h"
#include "cli/files.h"
#include "cli/print.h"

#include <string.h>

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

static void split(const BmlDialect *dialect, Input *input, const char *text, const char *end) {
    TextPosition position = {1, 1};
    BmlTime arrival = 0;
    const char *next = skip_gap(text, &position);
    do {
        size_t length = (size_t)(message_end(next, end) - next);
        BmlMessage *message = message_parse_at(dialect, next, length, position);
        arrival = message->at.given ? message->at.time : arrival;
        Arrival entry = {message, input->arrivals.count, position.line, arrival};
        ARRAY_PUSH(input->arrivals, entry);
        position = text_position_after(position, next, length);
        next = skip_gap(next + length, &position);
    } while (next < end);
}

bool input_read(const BmlDialect *dialect, const char *path, Input *input) {
    bool is_standard = strcmp(path, "-") == 0;
    *input = (Input){.name = is_standard ? "standard input" : path};
    BmlBytes text = is_standard ? file_read_stream(stdin) : file_read(path);
    if (text.data) {
        split(dialect, input, text.data, text.data + text.length);
    } else {
        file_explain_failure(input->name);
    }
    free((char *)text.data);
    return input->arrivals.count > 0;
}

void input_clear(Input *input) {
    ARRAY_FOREACH(arrival, input->arrivals) {
        bml_message_destroy(arrival->message);
    }
    free(input->arrivals.items);
}

void input_print_issues(FILE *out, const Input *input, const Arrival *arrival) {
    const char *severity = bml_message_is_valid(arrival->message) ? "warning" : "error";
    ARRAY_FOREACH(issue, arrival->message->report.issues) {
        print_visibly(out, input->name);
        fprintf(out, ":%zu", arrival->line);
        print_issue(out, severity, *issue);
    }
}
