#include "cli/export/format.h"

#include "base/memory.h"
#include "cli/io/print.h"

#include <string.h>

static const FileFormat file_formats[] = {
    {"jsonl", CONTENT_LINES, false}, {"wav", CONTENT_SOUND, false}, {"glb", CONTENT_BODY, true},
    {"vrma", CONTENT_BODY, false},   {"bvh", CONTENT_BODY, false},  {"csv", CONTENT_FACE, false},
};

/* Formats that someone may ask for and bmld does not write. A space follows each ending. */
// clang-format off
static const struct {
    const char *endings, *advice;
} other_formats[] = {
    {"gltf ", "use .glb, which is glTF in one file"},
    {"vrm ", "use .vrma for an animation that any VRM can play, or .glb for the animated model"},
    {"fbx dae usd usda usdc usdz abc blend obj ply stl x3d wrl 3ds max ma mb c4d pmx pmd smd uasset unitypackage ",
     "use .glb, which Blender can convert"},
    {"anim vmd vpd c3d trc amc asf htr ", "use .bvh, .vrma or .glb"},
    {"mp3 ogg oga opus flac aac m4a aif aiff caf au wma mid midi ", "use .wav, which ffmpeg can convert"},
    {"mp4 m4v mov webm mkv avi wmv flv mpg mpeg ogv gif apng png jpg jpeg webp avif bmp tif tiff exr svg ",
     "use .glb, which Blender can render as pictures or video"},
    {"tsv xls xlsx ods parquet npy npz h5 ", "use .csv or .jsonl"},
    {"xml bml sigml yaml yml html htm pdf srt vtt ", "use " FILE_FORMAT_NAMES},
    {"gz tgz bz2 xz zst zip 7z tar ", "pipe its standard output to a compressor"},
};
// clang-format on

int length_before_extension(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot ? (int)(dot - path) : (int)strlen(path);
}

const char *extension_of(const char *path) {
    const char *end = path + length_before_extension(path);
    return *end ? end + 1 : end;
}

const FileFormat *file_format_named(const char *extension) {
    for (const FileFormat *format = file_formats; format < file_formats + COUNT_OF(file_formats);
         format++) {
        if (strcasecmp(extension, format->extension) == 0) {
            return format;
        }
    }
    return NULL;
}

const FileFormat *file_format_of(const char *path) {
    const FileFormat *format = path ? file_format_named(extension_of(path)) : NULL;
    return format ? format : file_formats;
}

/* What to use in place of a format that bmld does not write. NULL for any other ending. */
static const char *advice_for(const char *ending) {
    for (size_t i = 0; i < COUNT_OF(other_formats); i++) {
        for (const char *next = other_formats[i].endings; *next; next = strchr(next, ' ') + 1) {
            if (strcspn(next, " ") == strlen(ending) &&
                strncasecmp(next, ending, strlen(ending)) == 0) {
                return other_formats[i].advice;
            }
        }
    }
    return NULL;
}

bool file_ending_is_written(const char *path) {
    const char *advice = advice_for(extension_of(path));
    if (advice) {
        print_error("bmld: cannot write %s: .%s is not exported; %s", path, extension_of(path),
                    advice);
    }
    return !advice;
}

bool file_ending_fits(const char *path, const char *option, const char *extension) {
    const char *ending = extension_of(path);
    bool fits =
        strcasecmp(ending, extension) == 0 || (!advice_for(ending) && !file_format_named(ending));
    if (!fits) {
        print_error("bmld: cannot write %s: --%s does not write .%s; use .%s", path, option, ending,
                    extension);
    }
    return fits;
}
