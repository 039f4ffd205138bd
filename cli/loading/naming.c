#include "cli/loading/naming.h"

#include "base/json/syntax.h"
#include "cli/io/print.h"
#include "server/network/exchange.h"
#include "server/protocol/route.h"

#include <string.h>
#include <unistd.h>

static bool is_valid_name(const char *name) {
    return route_is_name(name) && text_is_utf8(name);
}

char *name_split(const char *argument, const char *fallback, const char **path) {
    size_t length = strcspn(argument, "=/");
    if (argument[length] == '=' && access(argument, F_OK) != 0) {
        *path = argument + length + 1;
        return memory_format("%.*s", (int)length, argument);
    }
    *path = argument;
    const char *stem = basename(argument);
    const char *extension = strrchr(stem, '.');
    char *name = memory_format("%.*s", (int)(extension ? extension - stem : INT_MAX), stem);
    if (!is_valid_name(name)) {
        free(name);
        name = memory_copy_text(fallback);
    }
    return name;
}

bool name_check(const char *name, bool is_taken, const char *option) {
    if (is_valid_name(name) && !is_taken) {
        return true;
    }
    fprintf(stderr, "bmld: the %s name \"", option);
    print_visibly(stderr, name);
    fprintf(stderr, "\" is %s; give one of up to %d bytes with --%s NAME=FILE\n",
            is_valid_name(name) ? "taken" : "not valid", MAX_NAME_BYTES, option);
    return false;
}
