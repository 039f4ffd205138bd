/* Which character a path names. */
#pragma once

#define DEFAULT_CHARACTER "default"

/* For a decoded `path` without its query: the name, which points into it or is static, or NULL. */
const char *route_character(const char *path);

/* What to tell someone whose path names none. */
extern const char route_advice[];
