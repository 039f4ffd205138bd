/* Reads the input of a command: a sequence of messages, or a recording. */
#pragma once

#include "server/engine/recording.h"
#include "server/protocol/request.h"

/* A message, or another event of a recording. */
typedef struct {
    RecordedKind kind;
    Request *request; /* for RECORDED_MESSAGE */
    BmlBytes source;  /* of that request, within the input's text; empty in a recording */
    char *sentence;   /* for RECORDED_VOICED a chunk, and for RECORDED_UNVOICED the failure */
    uint64_t ticket;  /* of that sentence */
    size_t order;     /* within the file */
    size_t line;      /* where it begins */
    BmlTime time;     /* its `at`, or else that of the message before it */
} InputEntry;

typedef struct {
    const char *name; /* borrowed */
    FILE *file;
    BmlBytes text; /* its first line; or after input_read, all of it unless it is a recording */
    bool is_recording;
    RunSettings settings;      /* of a recording */
    cJSON *header;             /* owns their strings */
    ARRAY(InputEntry) entries; /* at first in the file's order */
} Input;

/* Opens `path`, or standard input for "-", and sees whether it is a recording. This and the next
 * return false after saying why on standard error. Clear the input either way. */
bool input_open(Input *input, const char *path);

/* Text that is not a message becomes a refused request. Of a recording, only the entries for
 * `character` are read. */
bool input_read(Input *input, const Resources *resources, const char *character);

/* Both of those, for a command that takes no recording. */
bool input_open_messages(Input *input, const char *path, const Resources *resources);
void input_clear(Input *input);

/* Entries of the same time keep their order in the file. */
void input_sort_by_time(Input *input);

/* Restores the file's order. */
void input_sort_by_place(Input *input);

/* Prints all of a message's errors or warnings, as a compiler would. */
void input_print_issues(FILE *out, const Input *input, const InputEntry *entry);
