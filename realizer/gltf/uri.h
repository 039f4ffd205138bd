/* The buffers and images that a glTF keeps at URIs: in base64, or in files beside it. */
#pragma once

#include "libbml.h"

bool uri_is_data(const char *uri);

/* The caller frees the data, which is NULL unless the URI is base64. */
BmlBytes uri_decode_data(const char *uri);

typedef struct {
    char *path;     /* relative to the model's folder; owned */
    BmlBytes bytes; /* borrowed from the caller's `fetch` */
} GltfFile;

/* Returns NULL, or why the file cannot be used, as the rest of a sentence that begins with the URI.
 * The caller frees the file's path either way. */
const char *uri_fetch(const BmlAvatarFiles *files, const char *uri, GltfFile *file);

/* By the bytes' signature. NULL unless they are a PNG, JPEG, WebP, KTX2 or AVIF image. */
const char *image_media_type(BmlBytes bytes);
