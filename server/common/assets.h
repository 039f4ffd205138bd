/* The files that the daemon serves. They are read before it listens, so no request can reach the
 * disk, and a model always matches the rig that was made from it. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    char *path; /* decoded, with its leading slash */
    const char *media_type;
    BmlBytes bytes;
    bool is_page;
    bool
        is_from_user; /* an avatar's or a face's, in a subfolder; the daemon's own are at the top */
} Asset;

typedef ARRAY(Asset) Assets;

/* Takes over `path` and `bytes`, which must both come from malloc. */
void assets_add(Assets *assets, char *path, BmlBytes bytes);
void assets_clear(Assets *assets);

/* The asset at a decoded path, or NULL. "/" means the index page. */
const Asset *assets_find(const Assets *assets, const char *path);

/* The same for a request's path, in which libwebsockets has turned every plus into a space. */
const Asset *assets_find_requested(const Assets *assets, const char *path);
