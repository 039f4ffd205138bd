/* A file, read-only, in memory. */
#pragma once

#include "libbml.h"

/* Is empty if the file cannot be read. */
BmlBytes file_map(const char *folder, const char *name);
void file_unmap(BmlBytes bytes);
