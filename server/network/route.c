#include "server/network/route.h"

#include "server/exchange.h"

#include <ctype.h>
#include <string.h>

_Static_assert(MAX_NAME_BYTES == 64, "the advice names the limit");
const char route_advice[] = "no such path; use / or /characters/NAME, with a name of 1 to 64 bytes "
                            "and no slash or control character in it";

const char *route_character(const char *path) {
    static const char prefix[] = "/characters/";
    if (strcmp(path, "/") == 0) {
        return DEFAULT_CHARACTER;
    }
    if (strncmp(path, prefix, strlen(prefix)) != 0) {
        return NULL;
    }
    const char *name = path + strlen(prefix);
    for (const char *letter = name; *letter; letter++) {
        if (*letter == '/' || iscntrl((unsigned char)*letter)) {
            return NULL;
        }
    }
    return *name && strlen(name) <= MAX_NAME_BYTES ? name : NULL;
}
