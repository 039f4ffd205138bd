/* The files that no output of this process may replace: all that it reads, and what it has written.
 * A file is known by its device and inode, so no spelling of a path and no link gets round this. */
#pragma once

#include <stdbool.h>

/* `role` is static, such as "the script". Anything but a regular file is passed over. */
void protect_file(const char *path, const char *role);

/* The same for an operand, where "-" is standard input. */
void protect_script(const char *operand);

/* Whether the file at `path`, or for NULL standard output, is none of those. If it is one, this
 * says so on standard error. */
bool may_write(const char *path);

void protected_clear(void);
