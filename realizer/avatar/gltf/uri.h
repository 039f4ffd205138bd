/* The two kinds of URI that a glTF may keep a resource at. The caller frees the results. */
#pragma once

#include "libbml.h"

bool uri_is_data(const char *uri);

/* The data is NULL unless the URI is base64. */
BmlBytes uri_decode_data(const char *uri);

/* The decoded relative path, without "." steps. NULL if it leads out of the model's folder: the
 * daemon serves these files, so a model must not be able to name any file that it likes. */
char *uri_to_path(const char *uri);
