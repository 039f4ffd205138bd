#include "server/protocol/route.h"

#include "base/limits.h"

#include <ctype.h>
#include <string.h>

_Static_assert(MAX_NAME_BYTES == 64, "the error names the limit");
const char route_not_found[] =
    "no such path; use / or /characters/NAME, with a name of 1 to 64 bytes "
    "and no slash or control character in it";

bool route_is_name(const char *name) {
    for (const char *letter = name; *letter; letter++) {
        if (*letter == '/' || iscntrl((unsigned char)*letter)) {
            return false;
        }
    }
    return *name && strlen(name) <= MAX_NAME_BYTES;
}

const char *route_character(const char *path) {
    static const char prefix[] = "/characters/";
    if (strcmp(path, "/") == 0) {
        return DEFAULT_CHARACTER;
    }
    bool has_prefix = strncmp(path, prefix, strlen(prefix)) == 0;
    return has_prefix && route_is_name(path + strlen(prefix)) ? path + strlen(prefix) : NULL;
}
