/* Finds the character that a URL path names. */
#pragma once

#include <stdbool.h>

#define DEFAULT_CHARACTER "default"

/* Whether `name` is a valid name for a character, an avatar or a face. */
bool route_is_name(const char *name);

/* `path` is decoded, and has no query. Returns NULL if it names no character. The name points into
 * `path`, or is static. */
const char *route_character(const char *path);

/* The error for a path that names no character. */
extern const char route_not_found[];
