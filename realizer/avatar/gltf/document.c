#include "realizer/avatar/gltf/document.h"

#include "base/json/syntax.h"
#include "base/path.h"
#include "realizer/avatar/gltf/container.h"
#include "realizer/avatar/gltf/uri.h"
#include "realizer/avatar/gltf/view.h"

#include <math.h>
#include <string.h>

enum {
    MAX_JSON_VALUES = 4000000, /* cJSON takes about a hundred bytes for each */
    MAX_LIST_ITEMS = 250000,
    MAX_RESOURCES = 4096,
    MAX_KEYS = 256,        /* a key is found by a walk, and many nodes may share one object */
    MAX_EFFORT = 60000000, /* enough for a million vertices and two million triangles */
};

bool gltf_fail(Gltf *gltf, const Path *path, const char *format, ...) {
    if (!gltf->has_failed) {
        gltf->has_failed = true;
        report_clear(gltf->report);
        va_list arguments;
        va_start(arguments, format);
        report_add_list(gltf->report, path, "", format, arguments);
        va_end(arguments);
    }
    return false;
}

bool gltf_spend(Gltf *gltf, size_t amount) {
    gltf->effort_left -= amount < gltf->effort_left ? amount : gltf->effort_left;
    return gltf->effort_left > 0;
}

bool member_is(const cJSON *object, const char *key, const char *text) {
    const char *value = text_member(object, key);
    return value && strcmp(value, text) == 0;
}

float number_member(const cJSON *object, const char *key, float fallback) {
    double number = cJSON_GetNumberValue(member(object, key));
    return fabs(number) < 1e30 ? (float)number : fallback;
}

static bool is_whole_below(double number, double limit) {
    return number >= 0 && number < limit && number == floor(number);
}

uint64_t size_member(const cJSON *object, const char *key) {
    const cJSON *value = member(object, key);
    double number = value ? cJSON_GetNumberValue(value) : 0;
    return is_whole_below(number, INT32_MAX) ? (uint64_t)number : INT32_MAX;
}

int index_below(const cJSON *value, int count) {
    return is_whole_below(cJSON_GetNumberValue(value), count) ? value->valueint : NONE;
}

int gltf_reference(Gltf *gltf, const cJSON *object, const Path *path, const char *key,
                   const List *list) {
    const cJSON *value = member(object, key);
    int index = index_below(value, list->count);
    if (value && index == NONE) {
        gltf_fail(gltf, PATH_KEY(path, key), "this is not the index of one of the file's %d %s",
                  list->count, list->name);
    }
    return index;
}

/* ---- Opening ---- */

/* Extras and the file's own extensions are read only once, and may rightly have more. */
static bool has_few_keys(Gltf *gltf, const cJSON *value, const Path *path) {
    size_t count = 0;
    for (const cJSON *item = value->child; item; item = item->next, count++) {
        const char *key = item->string;
        if (key && count == MAX_KEYS) {
            return gltf_fail(gltf, path, "the object is past the limit of %d keys", MAX_KEYS);
        }
        bool is_exempt =
            key && (strcmp(key, "extras") == 0 || (!path && strcmp(key, "extensions") == 0));
        if (item->child && !is_exempt &&
            !has_few_keys(gltf, item, &(Path){path, key, .index = count})) {
            return false;
        }
    }
    return true;
}

static bool parse(Gltf *gltf, BmlBytes json) {
    size_t commas = 0;
    for (size_t i = 0; i < json.length; i++) {
        commas += json.data[i] == ',';
    }
    if (commas > MAX_JSON_VALUES) {
        return gltf_fail(gltf, NULL, "its JSON is past the limit of %d values", MAX_JSON_VALUES);
    }
    gltf->root = json_parse_file(json, gltf->report);
    if (!gltf->root) {
        gltf->has_failed = true;
        return false;
    }
    const char *version = text_member(member(gltf->root, "asset"), "version");
    if (!version) {
        return gltf_fail(gltf, NULL, "this JSON is not glTF: it has no asset.version");
    }
    return version[0] == '2' ||
           gltf_fail(gltf, NULL, "this is glTF %s; export it as glTF 2.0", excerpt(version).text);
}

static bool index_list(Gltf *gltf, List *list, const char *name, int most) {
    const cJSON *array = member(gltf->root, name);
    int count = cJSON_GetArraySize(array);
    list->name = name;
    if ((array && !cJSON_IsArray(array)) || count > most) {
        return gltf_fail(gltf, PATH_KEY(NULL, name), "expected an array of up to %d items", most);
    }
    list->items = memory_allocate_array((size_t)count, sizeof(const cJSON *));
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, array) {
        list->items[list->count++] = item;
    }
    return true;
}

static bool index_lists(Gltf *gltf) {
    return index_list(gltf, &gltf->scenes, "scenes", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->nodes, "nodes", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->skins, "skins", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->meshes, "meshes", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->accessors, "accessors", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->views, "bufferViews", MAX_LIST_ITEMS) &&
           index_list(gltf, &gltf->buffers, "buffers", MAX_RESOURCES) &&
           index_list(gltf, &gltf->images, "images", MAX_RESOURCES);
}

/* Returns why a resource cannot be had, or NULL. */
static const char *fetch(const BmlAvatarFiles *files, const char *uri, BmlBytes *bytes) {
    char *path = uri_to_path(uri);
    if (!path) {
        return "is outside the model's folder; move it inside, or export a GLB";
    }
    if (path_is_hidden(path)) {
        free(path);
        return "is hidden, and so is not served; give it a name that begins with no dot";
    }
    *bytes = files->fetch ? files->fetch(files->context, path) : (BmlBytes){0};
    free(path);
    return bytes->data ? NULL
                       : "cannot be read; it belongs beside the model, as a file and not a link "
                         "to elsewhere";
}

static void keep_resource(Gltf *gltf, const char *uri, size_t length) {
    ARRAY_PUSH(gltf->resources, (Resource){uri_to_path(uri), length});
}

void gltf_resources_clear(GltfResources *resources) {
    ARRAY_FOREACH(resource, *resources) {
        free(resource->path);
    }
    free(resources->items);
}

static bool load_buffer(Gltf *gltf, const BmlAvatarFiles *files, int index, BmlBytes chunk) {
    const cJSON *buffer = gltf->buffers.items[index];
    const Path *path = PATH_OF(gltf->buffers, index);
    const char *uri = text_member(buffer, "uri");
    BmlBytes *bytes = &gltf->buffer_bytes[index];
    if (cJSON_IsTrue(member(meshopt_extension(buffer), "fallback")) || (!uri && !chunk.data)) {
        return true;
    }
    const char *fault = NULL;
    if (!uri) {
        *bytes = chunk;
    } else if (uri_is_data(uri)) {
        *bytes = uri_decode_data(uri);
        ARRAY_PUSH(gltf->decoded, (char *)bytes->data);
        fault = bytes->data ? NULL : "is not base64";
    } else {
        fault = fetch(files, uri, bytes);
    }
    if (fault) {
        return gltf_fail(gltf, PATH_KEY(path, "uri"), "\"%s\" %s", excerpt(uri).text, fault);
    }
    uint64_t declared = size_member(buffer, "byteLength");
    if (bytes->length < declared) {
        return gltf_fail(gltf, path, "the buffer is truncated: it has %zu of its %zu bytes",
                         bytes->length, (size_t)declared);
    }
    if (uri && !uri_is_data(uri)) {
        bytes->length = declared;
        keep_resource(gltf, uri, declared);
    }
    return true;
}

static bool is_image(BmlBytes bytes) {
    static const struct {
        size_t offset;
        const char *text;
    } signatures[] = {
        {0, "\x89PNG\r\n\x1A\n"}, {0, "\xFF\xD8\xFF"}, {8, "WEBPVP8"},
        {0, "\xABKTX 20\xBB"},    {4, "ftypavif"},     {4, "ftypavis"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t length = strlen(signatures[i].text);
        if (bytes.length >= signatures[i].offset + length &&
            memcmp(bytes.data + signatures[i].offset, signatures[i].text, length) == 0) {
            return true;
        }
    }
    return false;
}

/* bmld draws no image, but whoever draws the model will ask for them. */
static void fetch_image(Gltf *gltf, const BmlAvatarFiles *files, int index) {
    const char *uri = text_member(gltf->images.items[index], "uri");
    if (!uri || uri_is_data(uri)) {
        return;
    }
    BmlBytes bytes = {0};
    const char *fault = fetch(files, uri, &bytes);
    if (!fault && is_image(bytes)) {
        keep_resource(gltf, uri, bytes.length);
        return;
    }
    report_add(
        gltf->report, PATH_KEY(PATH_OF(gltf->images, index), "uri"), "\"%s\" %s", excerpt(uri).text,
        fault ? fault : "is not a PNG, JPEG, WebP, KTX2 or AVIF image, and so is not served");
}

bool gltf_open(Gltf *gltf, const BmlAvatarFiles *files, Report *report) {
    *gltf = (Gltf){.report = report, .effort_left = MAX_EFFORT};
    Container container;
    if (!container_split(gltf, files->model, &container) || !parse(gltf, container.json) ||
        !has_few_keys(gltf, gltf->root, NULL) || !index_lists(gltf)) {
        return false;
    }
    gltf->buffer_bytes = memory_allocate_array((size_t)gltf->buffers.count, sizeof(BmlBytes));
    gltf->view_bytes = memory_allocate_array((size_t)gltf->views.count, sizeof(BmlBytes));
    for (int i = 0; i < gltf->buffers.count; i++) {
        if (!load_buffer(gltf, files, i, i == 0 ? container.binary : (BmlBytes){0})) {
            return false;
        }
    }
    for (int i = 0; files->fetch && i < gltf->images.count; i++) {
        fetch_image(gltf, files, i);
    }
    return true;
}

void gltf_close(Gltf *gltf) {
    const List *lists[] = {&gltf->scenes,    &gltf->nodes, &gltf->skins,   &gltf->meshes,
                           &gltf->accessors, &gltf->views, &gltf->buffers, &gltf->images};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->items);
    }
    ARRAY_FOREACH(bytes, gltf->decoded) {
        free(*bytes);
    }
    free(gltf->decoded.items);
    gltf_resources_clear(&gltf->resources);
    free(gltf->buffer_bytes);
    free(gltf->view_bytes);
    cJSON_Delete(gltf->root);
}
