/* Reads the input of a command: a sequence of messages, or a recording. */
#pragma once

#include "cli/loading/replay.h"

typedef struct {
    const char *name; /* borrowed */
    FILE *file;
    BmlBytes text; /* its first line; or after input_read, all of it unless it is a recording */
    bool is_recording;
    RunSettings settings;      /* of a recording */
    cJSON *header;             /* owns their strings */
    Replay *replay;            /* its entries */
    ARRAY(InputEntry) entries; /* of a script; at first in the file's order */
    size_t popped;             /* how many of those input_pop has moved past */
} Input;

/* Opens `path`, or standard input for "-", and sees whether it is a recording. This and the next
 * return false after saying why on standard error. Clear the input either way. */
bool input_open(Input *input, const char *path);

/* Text that is not a message becomes a refused request. Of a recording, only the entries for
 * `character` are read, and only as they are needed. */
bool input_read(Input *input, const Resources *resources, const char *character);

/* Both of those, for a command that takes no recording. */
bool input_open_messages(Input *input, const char *path, const Resources *resources);
void input_clear(Input *input);

/* Protects the script at `path`, and if it is a recording, the files that its header names. */
void input_protect(const char *path);

/* For either kind of input, as in replay.h. */
const InputEntry *input_peek(const Input *input);
void input_pop(Input *input);
bool input_has_content(const Input *input);
bool input_has_failed(const Input *input);

/* Of a script. Entries of the same time keep their order in the file. */
void input_sort_by_time(Input *input);

/* Restores the file's order. */
void input_sort_by_place(Input *input);

/* Prints all of a message's errors or warnings, as a compiler would. */
void input_print_issues(FILE *out, const Input *input, const InputEntry *entry);
