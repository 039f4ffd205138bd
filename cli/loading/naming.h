/* The names that avatars and faces go by. */
#pragma once

#include <stdbool.h>

/* Splits "NAME=FILE", unless a file is called just that. A FILE alone is named after its stem, or
 * else `fallback`. `path` points into `argument`, and the caller frees the result. */
char *name_split(const char *argument, const char *fallback, const char **path);

/* Whether `name` may be used. If not, it says why on standard error. `option` is without dashes. */
bool name_check(const char *name, bool is_taken, const char *option);
