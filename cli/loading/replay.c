#include "cli/loading/replay.h"

#include "cli/io/files.h"
#include "cli/io/print.h"

#include <string.h>

/* How far to read ahead. Entries are sorted within that, since the `stopped` of a character that
 * was slowed comes after the daemon's, with an earlier time. */
enum { WINDOW_ENTRIES = 256, WINDOW_BYTES = 1 << 20 };

struct Replay {
    FILE *file;
    const char *name;
    const BmlContext *context;
    char *character;
    size_t line;   /* the last that was read */
    bool is_named; /* some entry names `character` */
    char *other;   /* the first other character that an entry names, or NULL */
    bool has_ended, has_failed;

    ARRAY(InputEntry) window;
    size_t content_count, content_bytes; /* of the window's entries that have content */
    BmlTime now;                         /* of the last entry that was popped */
};

static void insert(Replay *replay, InputEntry entry) {
    if (entry.time < replay->now) {
        print_error("%s:%zu: warning: this entry is far out of order, and is played late",
                    replay->name, entry.line);
        entry.time = replay->now;
    }
    ARRAY_PUSH(replay->window, entry);
    InputEntry *place = &replay->window.items[replay->window.count - 1];
    for (; place > replay->window.items && place[-1].time > entry.time; place--) {
        *place = place[-1];
    }
    *place = entry;
    replay->content_count += entry_has_content(&entry);
    replay->content_bytes += entry.source.length;
}

/* Leaves out refused messages, and those that do not change the character. */
static void add_recorded(Replay *replay, RecordedEntry recorded) {
    InputEntry entry = {recorded.kind, .ticket = recorded.ticket, .line = replay->line,
                        .time = recorded.time};
    if (recorded.character && strcmp(recorded.character, replay->character) != 0) {
        replay->other = replay->other ? replay->other : memory_copy_text(recorded.character);
        return;
    }
    replay->is_named |= recorded.character != NULL;
    if (recorded.kind == RECORDED_MESSAGE) {
        entry.source.length = strlen(recorded.message);
        entry.request =
            request_parse(replay->context, (BmlBytes){recorded.message, entry.source.length},
                          (TextPosition){1, 1});
    } else if (recorded.ticket) {
        entry.source.length = strlen(recorded.message);
        entry.sentence = memory_copy_text(recorded.message);
    }
    if (recorded.kind == RECORDED_REFUSED || (entry.request && !entry.request->is_refused &&
                                              !request_changes_character(entry.request))) {
        entry_clear(&entry);
    } else {
        insert(replay, entry);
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
    print_error("%s:%zu: %s", replay->name, replay->line,
                is_cut_short ? "warning: the last line is cut short, and is left out"
                             : "error: this is not an entry of a recording");
    return is_cut_short;
}

static void reach_end(Replay *replay) {
    replay->has_ended = true;
    replay->has_failed = !feof(replay->file);
    if (replay->has_failed) {
        file_explain_failure(replay->name);
    } else if (!replay->is_named && replay->other) {
        print_error("%s: warning: nothing was sent to the character \"%s\"; for another, give "
                    "--character, such as \"%s\"",
                    replay->name, replay->character, replay->other);
    }
}

/* Unless the recording has ended, this leaves an entry with content in the window. */
static void fill_window(Replay *replay) {
    char *text = NULL;
    size_t capacity = 0;
    while (!replay->has_ended && !replay->has_failed && replay->content_count < WINDOW_ENTRIES &&
           replay->content_bytes < WINDOW_BYTES) {
        ssize_t length = getline(&text, &capacity, replay->file);
        replay->line++;
        if (length > 0) {
            replay->has_failed = !read_line(replay, (BmlBytes){text, (size_t)length});
        } else {
            reach_end(replay);
        }
    }
    free(text);
}

Replay *replay_create(FILE *file, const char *name, const BmlContext *context,
                      const char *character) {
    Replay *replay = memory_allocate(sizeof *replay);
    *replay = (Replay){file, name, context, recording_encode_name(character), .line = 1};
    fill_window(replay);
    return replay;
}

void replay_destroy(Replay *replay) {
    if (replay) {
        ARRAY_FOREACH(entry, replay->window) {
            entry_clear(entry);
        }
        free(replay->window.items);
        free(replay->character);
        free(replay->other);
        free(replay);
    }
}

const InputEntry *replay_peek(const Replay *replay) {
    return replay->window.count > 0 && !replay->has_failed ? replay->window.items : NULL;
}

void replay_pop(Replay *replay) {
    InputEntry *first = replay->window.items;
    replay->now = first->time;
    replay->content_count -= entry_has_content(first);
    replay->content_bytes -= first->source.length;
    entry_clear(first);
    memmove(first, first + 1, --replay->window.count * sizeof *first);
    fill_window(replay);
}

bool replay_has_content(const Replay *replay) {
    return replay->content_count > 0;
}

bool replay_has_failed(const Replay *replay) {
    return replay->has_failed;
}
