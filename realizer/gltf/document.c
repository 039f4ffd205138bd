#include "realizer/gltf/document.h"

#include "base/base64.h"
#include "base/json/syntax.h"
#include "base/path.h"

#include <ctype.h>
#include <endian.h>
#include <math.h>
#include <string.h>

enum {
    MAX_JSON_VALUES = 4000000, /* cJSON takes about a hundred bytes for each */
    MAX_LIST_ITEMS = 250000,
    MAX_RESOURCES = 4096,
    MAX_KEYS = 256, /* cJSON finds a key by linear search, and many nodes may share an object */
    MAX_VALUES_READ = 60000000, /* enough for a million vertices and two million triangles */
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
    gltf->budget -= amount < gltf->budget ? amount : gltf->budget;
    return gltf->budget > 0;
}

void *gltf_allocate(Gltf *gltf, int count, size_t item_size) {
    return pool_add(&gltf->pool, memory_allocate_array((size_t)count, item_size));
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
                   const GltfList *list) {
    const cJSON *value = member(object, key);
    int index = index_below(value, list->count);
    if (value && index == NONE) {
        gltf_fail(gltf, PATH_KEY(path, key), "this is not the index of one of the file's %d %s",
                  list->count, list->name);
    }
    return index;
}

const cJSON *meshopt_extension(const cJSON *object) {
    const cJSON *extensions = member(object, "extensions");
    const cJSON *ratified = member(extensions, "KHR_meshopt_compression");
    return ratified ? ratified : member(extensions, "EXT_meshopt_compression");
}

int morph_count_of(const cJSON *mesh) {
    return cJSON_GetArraySize(member(cJSON_GetArrayItem(member(mesh, "primitives"), 0), "targets"));
}

/* glTF has no place for the names. Most exporters put them in the mesh's extras, Unity's in the
 * primitive's, and FBX2glTF on each target's accessor. */
const char **morph_names_of(Gltf *gltf, int mesh, int count) {
    const cJSON *json = gltf->meshes.items[mesh];
    const cJSON *primitive = cJSON_GetArrayItem(member(json, "primitives"), 0);
    const cJSON *listed = member(member(json, "extras"), "targetNames");
    listed = listed ? listed : member(member(primitive, "extras"), "targetNames");
    const cJSON *item = cJSON_GetArrayItem(listed ? listed : member(primitive, "targets"), 0);
    const char **names = gltf_allocate(gltf, count, sizeof *names);
    for (int index = 0; item && index < count; index++, item = item->next) {
        int accessor = index_below(member(item, "POSITION"), gltf->accessors.count);
        names[index] = accessor == NONE ? cJSON_GetStringValue(item)
                                        : text_member(gltf->accessors.items[accessor], "name");
    }
    return names;
}

/* ---- GLB or JSON ---- */

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, GLB_VERSION = 2 };

static bool begins_with(BmlBytes bytes, const char *prefix) {
    return bytes.length >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static BmlBytes after(BmlBytes bytes, size_t count) {
    return (BmlBytes){bytes.data + count, bytes.length - count};
}

static size_t word_at(const char *bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static bool take_chunk(Gltf *gltf, BmlBytes *rest, const char *type, BmlBytes *chunk) {
    if (rest->length < CHUNK_HEADER_BYTES || !begins_with(after(*rest, sizeof(uint32_t)), type)) {
        return true;
    }
    size_t length = word_at(rest->data);
    *rest = after(*rest, CHUNK_HEADER_BYTES);
    if (length > rest->length) {
        return gltf_fail(gltf, NULL, "the GLB is damaged: its %s chunk runs past its end", type);
    }
    *chunk = (BmlBytes){rest->data, length};
    *rest = after(*rest, length);
    return true;
}

static bool split_glb(Gltf *gltf, BmlBytes file, BmlBytes *json) {
    if (file.length < HEADER_BYTES) {
        return gltf_fail(gltf, NULL, "the file is truncated: it ends within the GLB header");
    }
    size_t version = word_at(file.data + sizeof(uint32_t));
    size_t length = word_at(file.data + 2 * sizeof(uint32_t));
    if (version != GLB_VERSION) {
        return gltf_fail(gltf, NULL, "this is GLB version %zu; export it as glTF 2.0", version);
    }
    if (length > file.length) {
        return gltf_fail(gltf, NULL, "the file is truncated: it has %zu of its %zu bytes",
                         file.length, length);
    }
    BmlBytes rest = after(file, HEADER_BYTES);
    if (!take_chunk(gltf, &rest, "JSON", json) ||
        !take_chunk(gltf, &rest, "BIN", &gltf->binary_chunk)) {
        return false;
    }
    while (json->length > 0 && json->data[json->length - 1] == '\0') {
        json->length--; /* some exporters pad with zeros where they should with spaces */
    }
    return json->data || gltf_fail(gltf, NULL, "the GLB is damaged: it has no JSON chunk");
}

static const char *what_it_is_instead(BmlBytes file) {
    static const char *const signatures[][2] = {
        {"Kaydara FBX", "an FBX file; convert it to GLB"},
        {"; FBX", "an FBX file; convert it to GLB"},
        {"BLENDER", "a Blender file; export it as GLB"},
        {"PK\3\4", "a ZIP archive or a VRoid project; unpack it, or export a VRM"},
        {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
        {"<", "a web page or XML; if it is a download, fetch the raw file"},
        {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
        {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (begins_with(file, signatures[i][0])) {
            return signatures[i][1];
        }
    }
    return file.length ? "not a GLB, glTF or VRM file" : "an empty file";
}

static bool find_json(Gltf *gltf, BmlBytes file, BmlBytes *json) {
    if (begins_with(file, "glTF")) {
        return split_glb(gltf, file, json);
    }
    BmlBytes text =
        begins_with(file, BYTE_ORDER_MARK) ? after(file, strlen(BYTE_ORDER_MARK)) : file;
    while (text.length > 0 && isspace((unsigned char)text.data[0])) {
        text = after(text, 1);
    }
    *json = file;
    return begins_with(text, "{") || gltf_fail(gltf, NULL, "this is %s", what_it_is_instead(text));
}

/* ---- Files at URIs ---- */

static bool is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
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
static char *uri_to_path(Gltf *gltf, const char *uri) {
    char *text = pool_add(&gltf->pool, unescaped(uri));
    char *path = pool_add(&gltf->pool, memory_allocate(strlen(text) + 1));
    char *out = path;
    bool stays_inside = text[0] != '/' && text[strcspn(text, ":/")] != ':';
    char *rest = NULL;
    for (char *step = strtok_r(text, "/", &rest); step; step = strtok_r(NULL, "/", &rest)) {
        stays_inside &= strcmp(step, "..") != 0;
        if (strcmp(step, ".") != 0) {
            out = stpcpy(stpcpy(out, out == path ? "" : "/"), step);
        }
    }
    return stays_inside ? path : NULL;
}

const char *gltf_fetch(Gltf *gltf, const char *uri, GltfFile *file) {
    static const char marker[] = ";base64,";
    const BmlAvatarFiles *files = gltf->files;
    if (is_data_uri(uri)) {
        const char *text = strstr(uri, marker);
        *file = (GltfFile){NULL, text ? bytes_from_base64(text + strlen(marker), &(size_t){0})
                                      : (BmlBytes){0}};
        return pool_add(&gltf->pool, (char *)file->bytes.data) ? NULL : "is not base64";
    }
    *file = (GltfFile){.path = uri_to_path(gltf, uri)};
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
        size_t offset = types[i].offset;
        if (bytes.length > offset && begins_with(after(bytes, offset), types[i].signature)) {
            return types[i].type;
        }
    }
    return NULL;
}

/* ---- Opening ---- */

/* Extras and the file's top-level extensions are searched only once, so they may have more. */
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

static bool index_list(Gltf *gltf, GltfList *list, const char *name, int most) {
    const cJSON *array = member(gltf->root, name);
    int count = cJSON_GetArraySize(array);
    list->name = name;
    if ((array && !cJSON_IsArray(array)) || count > most) {
        return gltf_fail(gltf, PATH_KEY(NULL, name), "expected an array of up to %d items", most);
    }
    list->items = gltf_allocate(gltf, count, sizeof(const cJSON *));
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

static bool load_buffer(Gltf *gltf, int index) {
    const cJSON *buffer = gltf->buffers.items[index];
    const Path *path = PATH_OF(gltf->buffers, index);
    const char *uri = text_member(buffer, "uri");
    GltfFile file = {.bytes = index == 0 ? gltf->binary_chunk : (BmlBytes){0}};
    if (cJSON_IsTrue(member(meshopt_extension(buffer), "fallback")) || (!uri && !file.bytes.data)) {
        return true;
    }
    const char *fault = uri ? gltf_fetch(gltf, uri, &file) : NULL;
    if (fault) {
        return gltf_fail(gltf, PATH_KEY(path, "uri"), "\"%s\" %s", excerpt(uri).text, fault);
    }
    size_t declared = size_member(buffer, "byteLength");
    if (file.bytes.length < declared) {
        return gltf_fail(gltf, path, "the buffer is truncated: it has %zu of its %zu bytes",
                         file.bytes.length, declared);
    }
    if (file.path) {
        file.bytes.length = declared;
        ARRAY_PUSH(gltf->external_files, file);
    }
    gltf->buffer_bytes[index] = file.bytes;
    return true;
}

/* bmld draws no image, but the client that draws the model will ask for each. */
static void fetch_image(Gltf *gltf, int index) {
    const char *uri = text_member(gltf->images.items[index], "uri");
    if (!uri || is_data_uri(uri)) {
        return;
    }
    GltfFile file;
    const char *fault = gltf_fetch(gltf, uri, &file);
    if (!fault && image_media_type(file.bytes)) {
        ARRAY_PUSH(gltf->external_files, file);
        return;
    }
    report_add(
        gltf->report, PATH_KEY(PATH_OF(gltf->images, index), "uri"), "\"%s\" %s", excerpt(uri).text,
        fault ? fault : "is not a PNG, JPEG, WebP, KTX2 or AVIF image, and so is not served");
}

bool gltf_open(Gltf *gltf, const BmlAvatarFiles *files, Report *report) {
    *gltf = (Gltf){files, .report = report, .budget = MAX_VALUES_READ};
    BmlBytes json = {0};
    if (!find_json(gltf, files->model, &json) || !parse(gltf, json) ||
        !has_few_keys(gltf, gltf->root, NULL) || !index_lists(gltf)) {
        return false;
    }
    gltf->buffer_bytes = gltf_allocate(gltf, gltf->buffers.count, sizeof(BmlBytes));
    gltf->view_bytes = gltf_allocate(gltf, gltf->views.count, sizeof(BmlBytes));
    for (int i = 0; i < gltf->buffers.count; i++) {
        if (!load_buffer(gltf, i)) {
            return false;
        }
    }
    for (int i = 0; files->fetch && i < gltf->images.count; i++) {
        fetch_image(gltf, i);
    }
    return true;
}

void gltf_close(Gltf *gltf) {
    free(gltf->external_files.items);
    pool_clear(&gltf->pool);
    cJSON_Delete(gltf->root);
}
