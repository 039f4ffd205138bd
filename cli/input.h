/* A file of messages, one after another. */
#pragma once

#include "bml/message.h"

#include <stdio.h>

typedef struct {
    BmlMessage *message;
    size_t order;    /* among the file's messages */
    size_t line;     /* where it begins */
    BmlTime arrival; /* its `at`, or else that of the message before it */
} Arrival;

typedef struct {
    const char *name;        /* borrowed */
    ARRAY(Arrival) arrivals; /* in the file's order; never empty */
} Input;

/* Reads `path`, or standard input for "-". Text that is not a message becomes an invalid one.
 * Returns false, after saying why on standard error, if the file cannot be read. */
bool input_read(const BmlDialect *dialect, const char *path, Input *input);
void input_clear(Input *input);

/* Prints all of a message's errors or warnings, as a compiler would. */
void input_print_issues(FILE *out, const Input *input, const Arrival *arrival);
