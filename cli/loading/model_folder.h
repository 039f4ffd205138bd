/* The files beside a model. A model may be a stranger's and the daemon serves it to others, so
 * nothing outside its folder is read, and only what it is made of is served. */
#pragma once

#include "libbml_export.h"
#include "server/network/assets.h"

typedef struct {
    char *folder; /* with no links in it, and a last slash; NULL if it cannot be found */
    Assets read;  /* by their paths in the folder */
} ModelFolder;

ModelFolder model_folder_create(const char *model_path);
void model_folder_clear(ModelFolder *model_folder);

/* For BmlAvatarFiles, with the shelf as its context. The shelf owns the bytes. */
BmlBytes model_folder_fetch(void *context, const char *relative);

/* Hands the files of an accepted avatar over to `assets`, with `prefix` before their paths. */
void model_folder_publish(ModelFolder *model_folder, const BmlAvatar *avatar, const char *prefix,
                          Assets *assets);
