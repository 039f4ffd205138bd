/* Reading whole files. */
#pragma once

#include "libbml.h"

#include <stdio.h>

/* The caller frees the data, which is followed by a NUL. On failure it is NULL, and errno is set.
 */
BmlBytes file_read(const char *path);

/* The same for a stream, of which `head` has been read already and is copied. */
BmlBytes file_read_rest(FILE *file, BmlBytes head);

/* The next line with its newline, or the first 64 KiB of it. The caller frees the data. */
BmlBytes file_read_line(FILE *file);

/* Whether a folder's entry has the extension, in any letter case, and is not hidden. */
bool file_is_listed(const char *name, const char *extension);

/* Says on standard error why the last read failed. */
void file_explain_failure(const char *name);
