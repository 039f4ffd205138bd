/* Which character a path names. */
#pragma once

#include <stdbool.h>

#define DEFAULT_CHARACTER "default"

/* Whether `name` can stand in a path, for a character or an avatar. */
bool route_is_name(const char *name);

/* For a decoded `path` without its query: the name, which points into it or is static, or NULL. */
const char *route_character(const char *path);

/* What to tell someone whose path names none. */
extern const char route_advice[];
