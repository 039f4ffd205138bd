#include "cli/playback/replay.h"

#include "cli/loading/files.h"
#include "cli/print.h"

#include <string.h>

typedef struct {
    Input *input;
    const BmlContext *context;
    char *character;
    size_t line;
    bool is_named; /* the character, by any entry */
    char *other;   /* another character that is */
} Replay;

static void begin_complaint(const Replay *replay, const char *severity) {
    print_visibly(stderr, replay->input->name);
    fprintf(stderr, ":%zu: %s: ", replay->line, severity);
}

/* Subscriptions were other clients' affair, and a refused message changed nothing. */
static void take(Replay *replay, RecordedEntry entry) {
    Arrival arrival = {.order = replay->line, .line = replay->line, .arrival = entry.time};
    if (entry.character && strcmp(entry.character, replay->character) != 0) {
        replay->other = replay->other ? replay->other : memory_copy_text(entry.character);
        return;
    }
    if (entry.kind == RECORDED_MESSAGE || entry.kind >= RECORDED_VOICED) {
        arrival.message =
            entry.kind == RECORDED_UNVOICED
                ? message_create_refusal(entry.message)
                : message_parse(replay->context, entry.message, strlen(entry.message));
        arrival.message->ticket = entry.ticket;
    }
    arrival.kind = entry.kind;
    replay->is_named |= entry.character != NULL;
    if (entry.kind == RECORDED_REFUSED ||
        (arrival.message && bml_message_is_valid(arrival.message) &&
         !message_acts(arrival.message))) {
        bml_message_destroy(arrival.message);
    } else {
        ARRAY_PUSH(replay->input->arrivals, arrival);
    }
}

static bool read_line(Replay *replay, BmlBytes line) {
    RecordedEntry entry;
    cJSON *tree = recording_read_entry(line, &entry);
    if (tree) {
        take(replay, entry);
        cJSON_Delete(tree);
        return true;
    }
    if (strspn(line.data, " \t\r\n") == line.length) {
        return true;
    }
    bool is_cut_short = line.data[line.length - 1] != '\n';
    begin_complaint(replay, is_cut_short ? "warning" : "error");
    fputs(is_cut_short ? "the last line is cut short, and is left out\n"
                       : "this is not an entry of a recording\n",
          stderr);
    return is_cut_short;
}

static void warn_of_absence(const Replay *replay) {
    print_visibly(stderr, replay->input->name);
    fputs(": warning: nothing was sent to the character \"", stderr);
    print_visibly(stderr, replay->character);
    fputs("\"; for another, give --character, such as \"", stderr);
    print_visibly(stderr, replay->other);
    fputs("\"\n", stderr);
}

bool replay_read(Input *input, FILE *file, const BmlContext *context, const char *character) {
    Replay replay = {input, context, recording_spell(character), .line = 2};
    char *text = NULL;
    size_t capacity = 0;
    bool usable = true;
    for (ssize_t length = 0; usable && (length = getline(&text, &capacity, file)) > 0;
         replay.line++) {
        usable = read_line(&replay, (BmlBytes){text, (size_t)length});
    }
    if (usable && !feof(file)) {
        file_explain_failure(input->name);
        usable = false;
    }
    if (usable && !replay.is_named && replay.other) {
        warn_of_absence(&replay);
    }
    free(text);
    free(replay.character);
    free(replay.other);
    return usable;
}
