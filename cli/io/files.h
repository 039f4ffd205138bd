/* Reads whole files, and lists folders. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

#include <stdio.h>

/* The caller frees the data, which a NUL follows. On failure it is NULL, and errno is set. The file
 * is protected from this process's outputs. */
BmlBytes file_read(const char *path);

/* The same for a stream, of which `head` has been read already and is copied. */
BmlBytes file_read_rest(FILE *file, BmlBytes head);

/* The next line with its newline, or the first 64 KiB of it. The caller frees the data. */
BmlBytes file_read_line(FILE *file);

typedef ARRAY(char *) FileNames;

/* Whether `name` is not hidden, and has one of `extensions`, in any letter case. Each of those has
 * its dot, and the list ends with NULL. */
bool file_is_listed(const char *name, const char *const *extensions);

/* Those names in `folder`, sorted. Returns false after saying why on standard error. The caller
 * frees each name, and the array. */
bool file_list(const char *folder, const char *const *extensions, FileNames *names);

/* file_read, which says why on standard error if it fails. */
BmlBytes file_read_or_explain(const char *path);

/* Says on standard error, from errno, why a read failed. */
void file_explain_failure(const char *name);
