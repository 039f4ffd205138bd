#include "server/common/assets.h"

#include <string.h>

static const char *media_type_of(const char *path) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".json", "application/json"},
        {".wasm", "application/wasm"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},
        {".webp", "image/webp"},
        {".ktx2", "image/ktx2"},
        {".gltf", "model/gltf+json"},
        {".glb", "model/gltf-binary"},
        {".vrm", "model/gltf-binary"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++) {
        if (strcasecmp(extension, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

void assets_add(Assets *assets, char *path, BmlBytes bytes) {
    const char *type = media_type_of(path);
    ARRAY_PUSH(*assets, (Asset){path, type, bytes, .is_page = strstr(type, "text/html") != NULL,
                                .is_from_user = strchr(path + 1, '/') != NULL});
}

void assets_clear(Assets *assets) {
    ARRAY_FOREACH(asset, *assets) {
        free(asset->path);
        free((char *)asset->bytes.data);
    }
    free(assets->items);
}

const Asset *assets_find(const Assets *assets, const char *path) {
    path = strcmp(path, "/") == 0 ? "/index.html" : path;
    ARRAY_FOREACH(asset, *assets) {
        if (strcmp(asset->path, path) == 0) {
            return asset;
        }
    }
    return NULL;
}

static bool is_same_but_for_plus(const char *path, const char *requested) {
    while (*path && (*path == *requested || (*path == '+' && *requested == ' '))) {
        path++;
        requested++;
    }
    return *path == *requested;
}

const Asset *assets_find_requested(const Assets *assets, const char *path) {
    const Asset *found = assets_find(assets, path);
    ARRAY_FOREACH(asset, *assets) {
        found = !found && is_same_but_for_plus(asset->path, path) ? asset : found;
    }
    return found;
}
