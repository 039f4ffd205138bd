/* A file that appears whole or not at all. It is written under a temporary name and then renamed,
 * and a fatal signal removes the temporary file. Devices and pipes are written to directly. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path; /* borrowed */
    char *target;     /* where the path's links lead; NULL if it is written directly */
    char *temporary;
    bool replaces_data; /* keeping it would replace a file that is not empty */
} Output;

/* Whether both paths lead to one file or pipe, or would once it is made. NULL is standard output.
 */
bool outputs_are_one(const char *path, const char *other);

/* A NULL path is standard output. This and the next two return false after saying why on standard
 * error. At most two may be open at a time. */
bool output_open(Output *output, const char *path);

/* Closes the file, and checks that all of it was written. */
bool output_close(Output *output);

/* Puts a closed file in its place, where it is protected from later outputs. */
bool output_keep(Output *output);

/* Says, by errno, why it cannot be written. Returns false. */
bool output_explain_failure(const Output *output);

/* Leaves the path as it was, unless the output was kept. Takes a zeroed output too. */
void output_clear(Output *output);
