/* What `bmld render` can write. */
#pragma once

#include <stdbool.h>

typedef enum { CONTENT_LINES, CONTENT_SOUND, CONTENT_FACE, CONTENT_BODY } Content;

typedef struct FileFormat {
    const char *extension; /* without its dot */
    Content content;
    bool needs_model;
} FileFormat;

#define FILE_FORMAT_NAMES "jsonl, glb, vrma, bvh, csv or wav"

/* In any letter case. NULL if none has that extension. */
const FileFormat *file_format_named(const char *extension);

/* By the path's extension. JSON Lines for any other, and for NULL. */
const FileFormat *file_format_of(const char *path);

/* False, after saying what to use, if the path ends like a known format that bmld does not write.
 */
bool file_ending_is_written(const char *path);

/* The same for an option, without its dashes, that writes only the format with that `extension`. */
bool file_ending_fits(const char *path, const char *option, const char *extension);

/* What follows the last dot of a path's last step, or "". */
const char *extension_of(const char *path);

/* The length of a path without its extension and the dot. */
int length_before_extension(const char *path);
