/* A file of messages, one after another, or a recording. */
#pragma once

#include "server/protocol/request.h"
#include "server/server.h"

#include <stdio.h>

typedef struct {
    RecordedKind kind;
    Request *request; /* for RECORDED_MESSAGE */
    BmlBytes source;  /* of that request, within the input's text; empty in a recording */
    char *sentence;   /* for RECORDED_VOICED a chunk, and for RECORDED_UNVOICED the failure */
    uint64_t ticket;  /* of that sentence */
    size_t order;     /* within the file */
    size_t line;      /* where it begins */
    BmlTime time;     /* its `at`, or else that of the message before it */
} Arrival;

typedef struct {
    const char *name; /* borrowed */
    FILE *file;
    BmlBytes text; /* what has been read: its first line, or after input_read all but a recording */
    bool is_recording;
    Setup setup;             /* of a recording */
    ARRAY(Arrival) arrivals; /* at first in the file's order */
} Input;

/* Opens `path`, or standard input for "-", and sees whether it is a recording. This and the next
 * return false after saying why on standard error. Clear the input either way. */
bool input_open(Input *input, const char *path);

/* Text that is not a message becomes an invalid one. Of a recording, only `character`'s are read.
 */
bool input_read(Input *input, const Resources *resources, const char *character);
void input_clear(Input *input);

/* By time, and then as they stand in the file. */
void input_sort(Input *input);

/* Prints all of a message's errors or warnings, as a compiler would. */
void input_print_issues(FILE *out, const Input *input, const Arrival *arrival);
