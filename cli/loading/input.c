#include "cli/loading/input.h"

#include "base/json/syntax.h"
#include "base/text.h"
#include "base/xml/document.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <string.h>

/* ---- Finding where each message ends, without trusting it to be JSON ---- */

static bool opens(char letter) {
    return letter == '{' || letter == '[';
}

static const char *line_end(const char *next, const char *end) {
    const char *newline = memchr(next, '\n', (size_t)(end - next));
    return newline ? newline : end;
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

/* After a broken message, the next is taken to begin at a bracket that starts a line. If the broken
 * one is spread over lines, such a bracket may be its own, so it takes all that follows. */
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

/* An XML document that is broken, or past the size limit, takes all that follows. */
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

static void split(const Resources *resources, Input *input, const char *text, const char *end) {
    TextPosition position = {1, 1};
    BmlTime time = 0;
    const char *next = skip_gap(text, &position);
    do {
        BmlBytes source = {next, message_length(&resources->dialect, next, end)};
        Request *request = request_parse(resources->context, source, position);
        time = request->envelope.at == BML_NEVER ? time : request->envelope.at;
        ARRAY_PUSH(input->entries, (InputEntry){RECORDED_MESSAGE, request, .source = source,
                                                .order = input->entries.count + 1,
                                                .line = position.line, .time = time});
        position = text_position_after(position, next, source.length);
        next = skip_gap(next + source.length, &position);
    } while (next < end);
}

/* ---- Recordings, which are read a line at a time and so may be of any size ---- */

typedef struct {
    Input *input;
    const BmlContext *context;
    char *character;
    size_t line;
    bool is_named; /* some entry names `character` */
    char *other;   /* the first other character that an entry names, or NULL */
} Replay;

/* Leaves out refused messages, and those that do not change the character. */
static void add_recorded(Replay *replay, RecordedEntry recorded) {
    InputEntry entry = {recorded.kind, .ticket = recorded.ticket, .order = replay->line,
                        .line = replay->line, .time = recorded.time};
    if (recorded.character && strcmp(recorded.character, replay->character) != 0) {
        replay->other = replay->other ? replay->other : memory_copy_text(recorded.character);
        return;
    }
    replay->is_named |= recorded.character != NULL;
    if (recorded.kind == RECORDED_MESSAGE) {
        entry.request =
            request_parse(replay->context, (BmlBytes){recorded.message, strlen(recorded.message)},
                          (TextPosition){1, 1});
    } else if (recorded.ticket) {
        entry.sentence = memory_copy_text(recorded.message);
    }
    if (recorded.kind == RECORDED_REFUSED || (entry.request && !entry.request->is_refused &&
                                              !request_changes_character(entry.request))) {
        request_destroy(entry.request);
    } else {
        ARRAY_PUSH(replay->input->entries, entry);
    }
}

static bool read_line(Replay *replay, BmlBytes line) {
    RecordedEntry recorded;
    cJSON *tree = recording_read_entry(line, &recorded);
    if (tree) {
        add_recorded(replay, recorded);
        cJSON_Delete(tree);
        return true;
    }
    if (strspn(line.data, " \t\r\n") == line.length) {
        return true;
    }
    bool is_cut_short = line.data[line.length - 1] != '\n';
    print_error("%s:%zu: %s", replay->input->name, replay->line,
                is_cut_short ? "warning: the last line is cut short, and is left out"
                             : "error: this is not an entry of a recording");
    return is_cut_short;
}

static bool replay_read(Input *input, const BmlContext *context, const char *character) {
    Replay replay = {input, context, recording_encode_name(character), .line = 2};
    char *text = NULL;
    size_t capacity = 0;
    bool usable = true;
    for (ssize_t length = 0; usable && (length = getline(&text, &capacity, input->file)) > 0;
         replay.line++) {
        usable = read_line(&replay, (BmlBytes){text, (size_t)length});
    }
    if (usable && !feof(input->file)) {
        file_explain_failure(input->name);
        usable = false;
    }
    if (usable && !replay.is_named && replay.other) {
        print_error("%s: warning: nothing was sent to the character \"%s\"; for another, give "
                    "--character, such as \"%s\"",
                    input->name, replay.character, replay.other);
    }
    free(text);
    free(replay.character);
    free(replay.other);
    return usable;
}

/* ---- Either kind of file ---- */

bool input_open(Input *input, const char *path) {
    bool is_standard = strcmp(path, "-") == 0;
    *input = (Input){is_standard ? "standard input" : path,
                     .file = is_standard ? stdin : fopen(path, "rb")};
    if (!input->file) {
        file_explain_failure(input->name);
        return false;
    }
    input->text = file_read_line(input->file);
    HeaderOutcome outcome = recording_read_header(input->text, &input->settings, &input->header);
    input->is_recording = outcome == HEADER_READ;
    if (outcome == HEADER_TOO_NEW || outcome == HEADER_DAMAGED) {
        print_error("%s:1: error: this recording %s; this bmld reads up to version %d", input->name,
                    outcome == HEADER_DAMAGED ? "has a damaged first line" : "is from a later bmld",
                    RECORDING_VERSION);
    }
    return outcome == HEADER_READ || outcome == HEADER_ABSENT;
}

bool input_read(Input *input, const Resources *resources, const char *character) {
    if (input->is_recording) {
        return replay_read(input, resources->context, character);
    }
    BmlBytes text = file_read_rest(input->file, input->text);
    if (!text.data) {
        file_explain_failure(input->name);
        return false;
    }
    BmlBytes decoded = xml_begins(text) ? xml_decode_quietly(text) : (BmlBytes){0};
    if (decoded.data) { /* XML that cannot be decoded becomes a message that says why */
        free((char *)text.data);
        text = decoded;
    }
    free((char *)input->text.data);
    input->text = text;
    split(resources, input, text.data, text.data + text.length);
    return true;
}

static int compare_places(const void *first, const void *second) {
    return COMPARE(((const InputEntry *)first)->order, ((const InputEntry *)second)->order);
}

static int compare_times(const void *first, const void *second) {
    const InputEntry *a = first;
    const InputEntry *b = second;
    return a->time != b->time ? COMPARE(a->time, b->time) : compare_places(a, b);
}

void input_sort_by_time(Input *input) {
    qsort(input->entries.items, input->entries.count, sizeof(InputEntry), compare_times);
}

void input_sort_by_place(Input *input) {
    qsort(input->entries.items, input->entries.count, sizeof(InputEntry), compare_places);
}

bool input_open_messages(Input *input, const char *path, const Resources *resources) {
    bool is_open = input_open(input, path);
    if (is_open && input->is_recording) {
        print_error("%s: error: this is a recording, which is JSON already; bmld render plays it",
                    input->name);
    }
    return is_open && !input->is_recording && input_read(input, resources, NULL);
}

void input_clear(Input *input) {
    ARRAY_FOREACH(entry, input->entries) {
        request_destroy(entry->request);
        free(entry->sentence);
    }
    free(input->entries.items);
    free((char *)input->text.data);
    settings_clear(&input->settings);
    cJSON_Delete(input->header);
    if (input->file && input->file != stdin) {
        fclose(input->file);
    }
}

void input_print_issues(FILE *out, const Input *input, const InputEntry *entry) {
    const char *severity = entry->request->is_refused ? "error" : "warning";
    ARRAY_FOREACH(issue, entry->request->issues.issues) {
        size_t line = xml_issue_line(issue);
        print_issue(out, input->name, line ? line : entry->line, severity, *issue);
    }
}
