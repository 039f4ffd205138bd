#include "cli/playback/input.h"

#include "base/json/syntax.h"
#include "base/text.h"
#include "bml/xml/document.h"
#include "bml/xml/encoding.h"
#include "cli/loading/files.h"
#include "cli/playback/replay.h"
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
static const char *after_brackets(const char *next, const char *end, size_t max_nesting) {
    for (int depth = 0; next < end && depth <= (int)max_nesting; next++) {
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
static const char *json_end(const char *start, const char *end, size_t max_nesting) {
    const char *closed = opens(*start) ? after_brackets(start, end, max_nesting) : NULL;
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

/* A document that is broken, or past the limit, takes all that follows with it. */
static size_t message_length(const BmlDialect *dialect, const char *start, const char *end) {
    size_t rest = (size_t)(end - start);
    if (!xml_begins((BmlBytes){start, rest})) {
        return (size_t)(json_end(start, end, dialect->max_nesting) - start);
    }
    size_t longest = rest <= dialect->max_bytes ? rest : dialect->max_bytes + 1;
    size_t length = xml_document_length((BmlBytes){start, longest});
    return length < longest ? length : rest;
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

static void split(const BmlContext *context, Input *input, const char *text, const char *end) {
    TextPosition position = {1, 1};
    BmlTime arrival = 0;
    const char *next = skip_gap(text, &position);
    do {
        size_t length = message_length(&context->dialect, next, end);
        BmlMessage *message = message_parse_at(context, next, length, position);
        arrival = message->at.given ? message->at.time : arrival;
        Arrival entry = {RECORDED_MESSAGE, message, input->arrivals.count + 1, position.line,
                         arrival};
        ARRAY_PUSH(input->arrivals, entry);
        position = text_position_after(position, next, length);
        next = skip_gap(next + length, &position);
    } while (next < end);
}

/* XML that cannot be decoded stays as it is, and becomes a message that says why. */
static BmlBytes in_utf8(BmlBytes bytes) {
    BmlBytes text = xml_begins(bytes) ? xml_decode_quietly(bytes) : (BmlBytes){0};
    if (text.data) {
        free((char *)bytes.data);
    }
    return text.data ? text : bytes;
}

bool input_open(Input *input, const char *path) {
    bool is_standard = strcmp(path, "-") == 0;
    *input = (Input){is_standard ? "standard input" : path,
                     .file = is_standard ? stdin : fopen(path, "rb")};
    if (!input->file) {
        file_explain_failure(input->name);
        return false;
    }
    input->head = file_read_line(input->file);
    SetupOutcome outcome = recording_read_setup(input->head, &input->setup);
    input->is_recording = outcome == SETUP_READ;
    if (outcome == SETUP_FROM_LATER || outcome == SETUP_DAMAGED) {
        print_visibly(stderr, input->name);
        fprintf(stderr, ":1: error: this recording %s; this bmld reads up to version %d\n",
                outcome == SETUP_DAMAGED ? "has a damaged first line" : "is from a later bmld",
                RECORDING_VERSION);
    }
    return outcome == SETUP_READ || outcome == SETUP_ABSENT;
}

bool input_read(Input *input, const BmlContext *context, const char *character) {
    if (input->is_recording) {
        return replay_read(input, input->file, context, character);
    }
    BmlBytes text = in_utf8(file_read_rest(input->file, input->head));
    if (text.data) {
        split(context, input, text.data, text.data + text.length);
    } else {
        file_explain_failure(input->name);
    }
    free((char *)text.data);
    return text.data != NULL;
}

static int compare_arrivals(const void *first, const void *second) {
    const Arrival *a = first;
    const Arrival *b = second;
    return a->arrival != b->arrival ? COMPARE(a->arrival, b->arrival) : COMPARE(a->order, b->order);
}

void input_sort(Input *input) {
    qsort(input->arrivals.items, input->arrivals.count, sizeof(Arrival), compare_arrivals);
}

void input_clear(Input *input) {
    ARRAY_FOREACH(arrival, input->arrivals) {
        bml_message_destroy(arrival->message);
    }
    free(input->arrivals.items);
    free((char *)input->head.data);
    setup_clear(&input->setup);
    if (input->file && input->file != stdin) {
        fclose(input->file);
    }
}

void input_print_issues(FILE *out, const Input *input, const Arrival *arrival) {
    const char *severity = bml_message_is_valid(arrival->message) ? "warning" : "error";
    ARRAY_FOREACH(issue, arrival->message->report.issues) {
        print_visibly(out, input->name);
        fprintf(out, ":%zu", xml_issue_line(issue) ? xml_issue_line(issue) : arrival->line);
        print_issue(out, severity, *issue);
    }
}
