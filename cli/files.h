/* Reading whole files. */
#pragma once

#include "libbml.h"

#include <stdio.h>

/* The caller frees the data, which is followed by a NUL. On failure it is NULL, and errno is set.
 */
BmlBytes file_read(const char *path);
BmlBytes file_read_stream(FILE *file);

/* Says on standard error why the last read failed. */
void file_explain_failure(const char *name);
