#include "realizer/gltf/uri.h"

#include "base/base64.h"
#include "base/memory.h"
#include "base/path.h"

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

/* The decoded relative path, without "." steps. NULL if it leads out of the model's folder: the
 * daemon serves these files, so a model must not be able to name any file that it likes. */
static char *uri_to_path(const char *uri) {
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

const char *uri_fetch(const BmlAvatarFiles *files, const char *uri, GltfFile *file) {
    *file = (GltfFile){.path = uri_to_path(uri)};
    if (!file->path) {
        return "is outside the model's folder; move it inside, or export a GLB";
    }
    if (path_is_hidden(file->path)) {
        return "is hidden, and so is not served; give it a name that begins with no dot";
    }
    file->bytes = files->fetch ? files->fetch(files->context, file->path) : (BmlBytes){0};
    return file->bytes.data
               ? NULL
               : "cannot be read; it belongs beside the model, as a file and not a link "
                 "to elsewhere";
}

const char *image_media_type(BmlBytes bytes) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } types[] = {
        {0, "\x89PNG\r\n\x1A\n", "image/png"}, {0, "\xFF\xD8\xFF", "image/jpeg"},
        {8, "WEBPVP8", "image/webp"},          {0, "\xABKTX 20\xBB", "image/ktx2"},
        {4, "ftypavif", "image/avif"},         {4, "ftypavis", "image/avif"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t length = strlen(types[i].signature);
        if (bytes.length >= types[i].offset + length &&
            memcmp(bytes.data + types[i].offset, types[i].signature, length) == 0) {
            return types[i].type;
        }
    }
    return NULL;
}
