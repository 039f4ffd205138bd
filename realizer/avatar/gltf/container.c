#include "realizer/avatar/gltf/container.h"

#include "base/text.h"

#include <ctype.h>
#include <endian.h>
#include <string.h>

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

static bool split_glb(Gltf *gltf, BmlBytes file, Container *container) {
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
    BmlBytes *json = &container->json;
    if (!take_chunk(gltf, &rest, "JSON", json) ||
        !take_chunk(gltf, &rest, "BIN", &container->binary)) {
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

bool container_split(Gltf *gltf, BmlBytes file, Container *container) {
    *container = (Container){0};
    if (begins_with(file, "glTF")) {
        return split_glb(gltf, file, container);
    }
    BmlBytes text =
        begins_with(file, BYTE_ORDER_MARK) ? after(file, strlen(BYTE_ORDER_MARK)) : file;
    while (text.length > 0 && isspace((unsigned char)text.data[0])) {
        text = after(text, 1);
    }
    container->json = file;
    return begins_with(text, "{") || gltf_fail(gltf, NULL, "this is %s", what_it_is_instead(text));
}
