#include "realizer/avatar/gltf/uri.h"

#include "base/base64.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>

bool uri_is_data(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

BmlBytes uri_decode_data(const char *uri) {
    static const char marker[] = ";base64,";
    const char *text = strstr(uri, marker);
    return text ? bytes_from_base64(text + strlen(marker), &(size_t){0}) : (BmlBytes){0};
}

/* Windows exporters write backslashes, and browsers read them as slashes. */
static char *unescaped(const char *uri) {
    char *text = memory_allocate(strlen(uri) + 1);
    for (char *out = text; *uri; uri++, out++) {
        *out = *uri;
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *out = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
        if (*out == '\\') {
            *out = '/';
        }
    }
    return text;
}

char *uri_to_path(const char *uri) {
    char *text = unescaped(uri);
    char *path = memory_allocate(strlen(text) + 1);
    char *out = path;
    bool stays_inside = text[0] != '/' && text[strcspn(text, ":/")] != ':';
    char *rest = NULL;
    for (char *step = strtok_r(text, "/", &rest); step; step = strtok_r(NULL, "/", &rest)) {
        stays_inside &= strcmp(step, "..") != 0;
        if (strcmp(step, ".") != 0) {
            out = stpcpy(stpcpy(out, out == path ? "" : "/"), step);
        }
    }
    free(text);
    if (!stays_inside) {
        free(path);
        return NULL;
    }
    return path;
}
