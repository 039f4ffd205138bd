#include "cli/export/format.h"

#include "base/memory.h"

#include <string.h>

static const FileFormat file_formats[] = {
    {"jsonl", CONTENT_LINES, false}, {"wav", CONTENT_SOUND, false}, {"glb", CONTENT_BODY, true},
    {"vrma", CONTENT_BODY, false},   {"bvh", CONTENT_BODY, false},  {"csv", CONTENT_FACE, false},
};

int length_before_extension(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot ? (int)(dot - path) : (int)strlen(path);
}

const char *extension_of(const char *path) {
    const char *end = path + length_before_extension(path);
    return *end ? end + 1 : end;
}

const FileFormat *file_format_named(const char *extension) {
    for (const FileFormat *format = file_formats; format < file_formats + COUNT_OF(file_formats);
         format++) {
        if (strcasecmp(extension, format->extension) == 0) {
            return format;
        }
    }
    return NULL;
}

const FileFormat *file_format_of(const char *path) {
    const FileFormat *format = path ? file_format_named(extension_of(path)) : NULL;
    return format ? format : file_formats;
}
