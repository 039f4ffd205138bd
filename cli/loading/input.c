#include "cli/loading/input.h"

#include "base/json/brackets.h"
#include "base/json/syntax.h"
#include "base/text.h"
#include "base/xml/document.h"
#include "cli/io/files.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"

#include <string.h>

/* ---- Splitting a script into messages ---- */

/* An XML document that is broken, or past the size limit, takes all that follows. */
static size_t message_length(const BmlDialect *dialect, const char *start, const char *end,
                             size_t column) {
    size_t rest = (size_t)(end - start);
    if (!xml_begins((BmlBytes){start, rest})) {
        return json_message_length((BmlBytes){start, rest}, column, dialect->max_nesting);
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
        BmlBytes source = {next, message_length(&resources->dialect, next, end, position.column)};
        Request *request = request_parse(resources->context, source, position);
        time = request->envelope.at == BML_NEVER ? time : request->envelope.at;
        InputEntry entry = {RECORDED_MESSAGE,      request,
                            .source = source,      .order = input->entries.count + 1,
                            .line = position.line, .time = time};
        ARRAY_PUSH(input->entries, entry);
        position = text_position_after(position, next, source.length);
        next = skip_gap(next + source.length, &position);
    } while (next < end);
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
        input->replay = replay_create(input->file, input->name, resources->context, character);
        return !replay_has_failed(input->replay);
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

void input_protect(const char *path) {
    protect_script(path);
    Input input = {.file = fopen(path, "rb")};
    if (input.file) {
        input.text = file_read_line(input.file);
        recording_read_header(input.text, &input.settings, &input.header);
    }
    ARRAY_FOREACH(avatar, input.settings.avatars) {
        protect_file(avatar->file, "the input");
        protect_file(avatar->overrides, "the input");
    }
    ARRAY_FOREACH(rules, input.settings.conversation) {
        protect_file(*rules, "the input");
    }
    input_clear(&input);
}

const InputEntry *input_peek(const Input *input) {
    if (input->replay) {
        return replay_peek(input->replay);
    }
    return input_has_content(input) ? &input->entries.items[input->popped] : NULL;
}

void input_pop(Input *input) {
    if (input->replay) {
        replay_pop(input->replay);
    } else {
        input->popped++;
    }
}

bool input_has_content(const Input *input) {
    return input->replay ? replay_has_content(input->replay) : input->popped < input->entries.count;
}

bool input_has_failed(const Input *input) {
    return input->replay && replay_has_failed(input->replay);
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
        entry_clear(entry);
    }
    replay_destroy(input->replay);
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
        size_t line = *issue->path ? xml_issue_line(issue) : json_issue_line(issue);
        print_issue(out, input->name, line && !input->is_recording ? line : entry->line, severity,
                    *issue);
    }
}
