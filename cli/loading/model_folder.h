/* Reads the files beside a model. The model may be untrusted, and the daemon serves its files to
 * others. So nothing outside its folder is read, and only the files that it uses are served. */
#pragma once

#include "libbml.h"
#include "server/network/assets.h"

typedef struct {
    char *folder; /* a real path, with a trailing slash; NULL if it cannot be found */
    Assets read;  /* the files read so far, by their paths in the folder */
} ModelFolder;

ModelFolder model_folder_create(const char *model_path);
void model_folder_clear(ModelFolder *model_folder);

/* BmlAvatarFiles' `fetch`. `context` is the ModelFolder, which owns the bytes. */
BmlBytes model_folder_fetch(void *context, const char *relative);

/* Hands the files of an accepted avatar over to `assets`, with `prefix` before their paths. */
void model_folder_publish(ModelFolder *model_folder, const BmlAvatar *avatar, const char *prefix,
                          Assets *assets);
