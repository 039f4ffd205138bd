#include "realizer/export/gltf/builder.h"

#include <endian.h>
#include <string.h>

enum {
    MAX_BINARY_MEBIBYTES = 1024,
    MAX_BINARY_BYTES = MAX_BINARY_MEBIBYTES << 20,
    WORD_BYTES = 4,
    HEADERS_BYTES = 7 * WORD_BYTES, /* the file's, and those of its two chunks */
    GLB_VERSION = 2,
};

static size_t padded(size_t length) {
    return (length + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES;
}

void json_set(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, value)) {
        cJSON_Delete(value);
    }
}

cJSON *json_list(cJSON *object, const char *key) {
    if (!cJSON_IsArray(member(object, key))) {
        json_set(object, key, cJSON_CreateArray());
    }
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

size_t builder_add_bytes(Builder *builder, BmlBytes bytes) {
    size_t start = builder->length;
    builder->is_too_large |= start + bytes.length > MAX_BINARY_BYTES;
    if (!builder->is_too_large && bytes.length > 0) {
        builder->length += padded(bytes.length);
        builder->binary = memory_checked(realloc(builder->binary, builder->length));
        memset(mempcpy(builder->binary + start, bytes.data, bytes.length), 0,
               padded(bytes.length) - bytes.length);
    }
    return start;
}

int builder_append(Builder *builder, const char *list, cJSON *item) {
    cJSON *items = json_list(builder->root, list);
    cJSON_AddItemToArray(items, item);
    return cJSON_GetArraySize(items) - 1;
}

int builder_add_view(Builder *builder, BmlBytes bytes) {
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)builder_add_bytes(builder, bytes));
    cJSON_AddNumberToObject(view, "byteLength", (double)bytes.length);
    return builder_append(builder, "bufferViews", view);
}

static void write_word(FILE *out, size_t value) {
    fwrite(&(uint32_t){htole32((uint32_t)value)}, WORD_BYTES, 1, out);
}

static void write_file(const Builder *builder, FILE *out) {
    char *json = memory_checked(cJSON_PrintUnformatted(builder->root));
    size_t json_bytes = padded(strlen(json));
    fputs("glTF", out);
    write_word(out, GLB_VERSION);
    write_word(out, HEADERS_BYTES + json_bytes + builder->length);
    write_word(out, json_bytes);
    fprintf(out, "JSON%-*s", (int)json_bytes, json);
    write_word(out, builder->length);
    fwrite("BIN", WORD_BYTES, 1, out);
    fwrite(builder->binary, 1, builder->length, out);
    free(json);
}

void builder_finish(Builder *builder, FILE *out, Report *errors) {
    cJSON *buffer = cJSON_CreateObject();
    cJSON_AddNumberToObject(buffer, "byteLength", (double)builder->length);
    cJSON_InsertItemInArray(json_list(builder->root, "buffers"), 0, buffer);
    if (builder->is_too_large) {
        report_add(errors, NULL, "the file would be past the limit of %d MiB",
                   MAX_BINARY_MEBIBYTES);
    } else {
        write_file(builder, out);
    }
    free(builder->binary);
}
