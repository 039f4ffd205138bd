#include "cli/loading/avatars.h"

#include "base/vocabulary.h"
#include "cli/io/files.h"
#include "cli/io/print.h"
#include "cli/loading/model_folder.h"
#include "server/protocol/route.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* ---- Names ---- */

static bool is_valid_name(const char *name) {
    return route_is_name(name) && text_is_utf8(name);
}

/* Splits "NAME=FILE", unless a file has exactly that name. A FILE alone is named after its stem, or
 * else `fallback`. `path` points into `argument`, and the caller frees the result. */
static char *name_split(const char *argument, const char *fallback, const char **path) {
    size_t length = strcspn(argument, "=/");
    if (argument[length] == '=' && access(argument, F_OK) != 0) {
        *path = argument + length + 1;
        return memory_format("%.*s", (int)length, argument);
    }
    *path = argument;
    const char *stem = basename(argument);
    const char *extension = strrchr(stem, '.');
    char *name = memory_format("%.*s", (int)(extension ? extension - stem : INT_MAX), stem);
    if (!is_valid_name(name)) {
        free(name);
        name = memory_copy_text(fallback);
    }
    return name;
}

/* Whether `name` may be used. If not, says why on standard error. `option` is without dashes. */
static bool name_check(const char *name, bool is_taken, const char *option) {
    if (is_valid_name(name) && !is_taken) {
        return true;
    }
    print_error("bmld: the %s name \"%s\" is %s; give one of up to %d bytes with --%s NAME=FILE",
                option, name, is_valid_name(name) ? "taken" : "not valid", MAX_NAME_BYTES, option);
    return false;
}

/* ---- Avatars ---- */

static const char builtin_name[] = "builtin", builtin_path[] = "/character.glb";

static void print_avatar_issues(const BmlAvatar *avatar, BmlAvatarFile file, const char *path) {
    size_t count = 0;
    const BmlIssue *issues = bml_avatar_issues(avatar, file, &count);
    print_issues(path, bml_avatar_rig(avatar) ? "warning" : "error", issues, count);
}

static BmlAvatar *read_avatar(ModelFolder *model_folder, BmlBytes model, const char *path,
                              const char *overrides_path) {
    BmlAvatarFiles files = {model, .fetch = model_folder_fetch, .context = model_folder};
    if (overrides_path && !(files.overrides = file_read_or_explain(overrides_path)).data) {
        return NULL;
    }
    BmlAvatar *avatar = bml_avatar_read(&files);
    free((char *)files.overrides.data);
    print_avatar_issues(avatar, BML_IN_MODEL, path);
    print_avatar_issues(avatar, BML_IN_OVERRIDES, overrides_path);
    if (!bml_avatar_rig(avatar)) {
        bml_avatar_destroy(avatar);
        return NULL;
    }
    return avatar;
}

static bool add_avatar(Resources *resources, const char *folder, const char *name, const char *path,
                       const char *overrides_path) {
    BmlBytes model = file_read_or_explain(path);
    if (!model.data) {
        return false;
    }
    ModelFolder model_folder = model_folder_create(path);
    BmlAvatar *avatar = read_avatar(&model_folder, model, path, overrides_path);
    if (avatar) {
        char *prefix = memory_format("/avatars/%s%s/", folder, name);
        char *served = memory_format("%s%s", prefix, basename(path));
        assets_add(&resources->assets, served, model);
        model_folder_publish(&model_folder, avatar, prefix, &resources->assets);
        catalog_add(&resources->catalog, name, avatar, served);
        ARRAY_PUSH(resources->settings.avatars,
                   (AvatarFiles){memory_copy_text(name), file_absolute_path(path),
                                 file_absolute_path(overrides_path)});
        free(prefix);
    } else {
        free((char *)model.data);
    }
    model_folder_clear(&model_folder);
    return avatar != NULL;
}

static bool load_avatar(Resources *resources, const char *folder, AvatarOption option) {
    const char *path = NULL;
    char *name = name_split(option.argument, "avatar", &path);
    bool is_taken = strcmp(name, builtin_name) == 0 || catalog_find(&resources->catalog, name);
    bool loaded = name_check(name, is_taken, "avatar") &&
                  add_avatar(resources, folder, name, path, option.overrides);
    free(name);
    return loaded;
}

bool avatars_load(Resources *resources, const char *folder, const Options *options,
                  const RunSettings *recorded) {
    ARRAY_FOREACH(option, options->avatars) {
        if (!load_avatar(resources, folder, *option)) {
            return false;
        }
    }
    ARRAY_FOREACH(files, recorded->avatars) {
        if (options->avatars.count == 0 &&
            !add_avatar(resources, folder, files->name, files->file, files->overrides)) {
            fputs("bmld: the recording was made with that avatar; give it with --avatar\n", stderr);
            return false;
        }
    }
    catalog_add(&resources->catalog, builtin_name, bml_avatar_create_human(), builtin_path);
    return true;
}

/* ---- 2D faces ---- */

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
} BuiltinFace;

static const BuiltinFace builtin_faces[] = {
    {"emoji", BYTES(emoji_definition), BYTES(emoji_art)},
    {"pig", BYTES(pig_definition), BYTES(pig_art)},
};

/* Takes over `face`, and copies `art`, if there is any. */
static void add_face(Resources *resources, const char *folder, const char *name, BmlFace *face,
                     BmlBytes art) {
    char *path = art.data ? memory_format("/faces/%s%s.svg", folder, name) : NULL;
    if (art.data) {
        art.data = memcpy(memory_allocate(art.length + 1), art.data, art.length);
        assets_add(&resources->assets, path, art);
    }
    catalog_add_face(&resources->catalog, name, face, path);
}

static void add_builtin_face(Resources *resources, const char *folder, const BuiltinFace *builtin) {
    if (!catalog_find_face(&resources->catalog, builtin->name)) {
        add_face(resources, folder, builtin->name, bml_face_read(builtin->definition),
                 builtin->art);
    }
}

/* The daemon serves this file, so an untrusted definition may name only an SVG in its folder. */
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

static bool add_face_file(Resources *resources, const char *folder, const char *name,
                          const char *path) {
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
    print_issues(path, "error", errors.issues.items, errors.issues.count);
    bool is_usable = errors.issues.count == 0;
    report_clear(&errors);
    if (is_usable) {
        add_face(resources, folder, name, face, art);
    } else {
        bml_face_destroy(face);
    }
    model_folder_clear(&model_folder);
    return is_usable;
}

static bool load_face(Resources *resources, const char *folder, const char *argument) {
    for (size_t i = 0; i < COUNT_OF(builtin_faces); i++) {
        if (token_is(token_of(argument), builtin_faces[i].name)) {
            add_builtin_face(resources, folder, &builtin_faces[i]);
            return true;
        }
    }
    const char *path = NULL;
    char *name = name_split(argument, "face", &path);
    bool loaded = name_check(name, catalog_find_face(&resources->catalog, name), "face") &&
                  add_face_file(resources, folder, name, path);
    free(name);
    return loaded;
}

bool faces_load(Resources *resources, const char *folder, const Options *options) {
    ARRAY_FOREACH(argument, options->faces) {
        if (!load_face(resources, folder, *argument)) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(builtin_faces); i++) {
        add_builtin_face(resources, folder, &builtin_faces[i]);
    }
    return true;
}
