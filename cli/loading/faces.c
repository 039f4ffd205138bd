#include "cli/loading/faces.h"

#include "base/report.h"
#include "base/vocabulary.h"
#include "cli/io/files.h"
#include "cli/io/print.h"
#include "cli/loading/model_folder.h"
#include "cli/loading/naming.h"

#include <errno.h>
#include <string.h>

/* The build turns each file of faces/ into a list of its bytes. */
static const unsigned char emoji_definition[] = {
#include "faces/emoji.json.inc"
};
static const unsigned char emoji_art[] = {
#include "faces/emoji.svg.inc"
};
static const unsigned char pig_definition[] = {
#include "faces/pig.json.inc"
};
static const unsigned char pig_art[] = {
#include "faces/pig.svg.inc"
};

#define BYTES(array)                                                                               \
    { (const char *)(array), sizeof(array) }

typedef struct {
    const char *name;
    BmlBytes definition, art;
} Builtin;

static const Builtin builtins[] = {
    {"emoji", BYTES(emoji_definition), BYTES(emoji_art)},
    {"pig", BYTES(pig_definition), BYTES(pig_art)},
};

/* Takes over `face`, and copies `art`, if there is any. */
static void publish(Resources *resources, const char *folder, const char *name, BmlFace *face,
                    BmlBytes art) {
    char *path = art.data ? memory_format("/faces/%s%s.svg", folder, name) : NULL;
    if (art.data) {
        art.data = memcpy(memory_allocate(art.length + 1), art.data, art.length);
        assets_add(&resources->assets, path, art);
    }
    catalog_add_face(&resources->catalog, name, face, path);
}

static void add_builtin(Resources *resources, const char *folder, const Builtin *builtin) {
    if (!catalog_find_face(&resources->catalog, builtin->name)) {
        publish(resources, folder, builtin->name, bml_face_read(builtin->definition), builtin->art);
    }
}

/* The daemon serves this file, so a stranger's definition must not be able to name just any. */
static BmlBytes fetch_art(const char *path, ModelFolder *model_folder, Report *errors) {
    if (!path) {
        return (BmlBytes){0};
    }
    const char *extension = strrchr(path, '.');
    bool is_svg = extension && strcasecmp(extension, ".svg") == 0;
    BmlBytes art = is_svg ? model_folder_fetch(model_folder, path) : (BmlBytes){0};
    if (!art.data) {
        report_add(errors, PATH_KEY(NULL, "art"),
                   "\"%s\" is not an .svg file that can be read in this file's folder or below it",
                   excerpt(path).text);
    }
    return art;
}

static bool add_file(Resources *resources, const char *folder, const char *name, const char *path) {
    BmlBytes definition = file_read(path);
    if (!definition.data) {
        bool may_be_name = errno == ENOENT && !strpbrk(path, "./");
        file_explain_failure(path);
        fputs(may_be_name ? "bmld: the built-in faces are emoji and pig\n" : "", stderr);
        return false;
    }
    BmlFace *face = bml_face_read(definition);
    free((char *)definition.data);
    ModelFolder model_folder = model_folder_create(path);
    size_t count = 0;
    const BmlIssue *issues = bml_face_errors(face, &count);
    Report errors = {0};
    for (size_t i = 0; i < count; i++) {
        report_add(&errors, PATH_WHOLE(issues[i].path), "%s", issues[i].message);
    }
    BmlBytes art = fetch_art(bml_face_art(face), &model_folder, &errors);
    ARRAY_FOREACH(error, errors.issues) {
        print_visibly(stderr, path);
        print_issue(stderr, "error", *error);
    }
    bool is_usable = errors.issues.count == 0;
    report_clear(&errors);
    if (is_usable) {
        publish(resources, folder, name, face, art);
    } else {
        bml_face_destroy(face);
    }
    model_folder_clear(&model_folder);
    return is_usable;
}

static bool load(Resources *resources, const char *folder, const char *argument) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (token_is(token_of(argument), builtins[i].name)) {
            add_builtin(resources, folder, &builtins[i]);
            return true;
        }
    }
    const char *path = NULL;
    char *name = name_split(argument, "face", &path);
    bool loaded = name_check(name, catalog_find_face(&resources->catalog, name), "face") &&
                  add_file(resources, folder, name, path);
    free(name);
    return loaded;
}

bool faces_load(Resources *resources, const char *folder, const Options *options) {
    ARRAY_FOREACH(argument, options->faces) {
        if (!load(resources, folder, *argument)) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        add_builtin(resources, folder, &builtins[i]);
    }
    return true;
}
