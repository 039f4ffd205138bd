#include "base/json/lookup.h"

#include <string.h>

Lookup lookup_of(const char *wanted) {
    return (Lookup){wanted, {.token = token_of(wanted)}, NONE};
}

void lookup_offer(Lookup *lookup, const char *name, int value) {
    if (name && token_is(lookup->nearest.token, name)) {
        lookup->found =
            lookup->found == NONE || strcmp(name, lookup->wanted) == 0 ? value : lookup->found;
    } else if (name && lookup->found == NONE) {
        nearest_offer(&lookup->nearest, name);
    }
}

bool lookup_succeeded(const Lookup *lookup, Value value, const char *noun) {
    const char *nearest = lookup->nearest.name;
    return lookup->found != NONE ||
           reader_refuse(value.reader, value.path, "there is no %s \"%s\"%s%s%s", noun,
                         excerpt(lookup->wanted).text, nearest ? "; the nearest is \"" : "",
                         nearest ? excerpt(nearest).text : "", nearest ? "\"" : "");
}
