/* Relative paths of files. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* Whether any step of the path begins with a dot, as in ".ssh", ".env" and "..". */
static inline bool path_is_hidden(const char *path) {
    return path[0] == '.' || strstr(path, "/.");
}
