#include "cli/loading/avatars.h"

#include "base/path.h"
#include "base/vocabulary.h"
#include "cli/io/files.h"
#include "cli/io/print.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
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

/* ---- The files beside a model ----
 *
 * The model may be untrusted, and the daemon serves its files to others. So nothing outside its
 * folder is read, and only the files that it uses are served. */

typedef struct {
    char *path;  /* a real path, with a trailing slash; NULL if it cannot be found */
    Assets read; /* the files read so far, by their paths in the folder */
} ModelFolder;

static ModelFolder model_folder_create(const char *model_path) {
    char *given = memory_format("%.*s.", (int)(basename(model_path) - model_path), model_path);
    char *real = realpath(given, NULL);
    ModelFolder folder = {.path = real ? memory_format("%s/", strcmp(real, "/") == 0 ? "" : real)
                                       : NULL};
    free(real);
    free(given);
    return folder;
}

static void model_folder_clear(ModelFolder *folder) {
    free(folder->path);
    assets_clear(&folder->read);
}

/* Opening a pipe or a device could wait for ever. */
static bool may_read(const ModelFolder *folder, const char *real_path) {
    size_t length = strlen(folder->path);
    struct stat status;
    return strncmp(real_path, folder->path, length) == 0 && !path_is_hidden(real_path + length) &&
           stat(real_path, &status) == 0 && S_ISREG(status.st_mode);
}

/* `context` is the ModelFolder, which owns the bytes. */
static BmlBytes model_folder_fetch(void *context, const char *relative) {
    ModelFolder *folder = context;
    const Asset *known = assets_find(&folder->read, relative);
    if (known || !folder->path) {
        return known ? known->bytes : (BmlBytes){0};
    }
    char *path = memory_format("%s%s", folder->path, relative);
    char *real_path = realpath(path, NULL);
    BmlBytes bytes =
        real_path && may_read(folder, real_path) ? file_read(real_path) : (BmlBytes){0};
    if (bytes.data) {
        assets_add(&folder->read, memory_copy_text(relative), bytes);
    }
    free(real_path);
    free(path);
    return bytes;
}

/* ---- Avatars ---- */

static const char builtin_name[] = "builtin", builtin_path[] = "/character.glb";

static void print_avatar_issues(const BmlAvatar *avatar, BmlAvatarFile file, const char *path) {
    size_t count = 0;
    const BmlIssue *issues = bml_avatar_issues(avatar, file, &count);
    print_issues(path, bml_avatar_rig(avatar) ? "warning" : "error", issues, count);
}

/* Returns NULL after saying why. */
static BmlAvatar *read_avatar(ModelFolder *folder, BmlBytes model, AvatarFiles paths) {
    BmlAvatarFiles files = {model, .fetch = model_folder_fetch, .context = folder};
    if (paths.overrides && !(files.overrides = file_read_or_explain(paths.overrides)).data) {
        return NULL;
    }
    BmlAvatar *avatar = bml_avatar_read(&files);
    free((char *)files.overrides.data);
    print_avatar_issues(avatar, BML_IN_MODEL, paths.file);
    print_avatar_issues(avatar, BML_IN_OVERRIDES, paths.overrides);
    if (!bml_avatar_rig(avatar)) {
        bml_avatar_destroy(avatar);
        return NULL;
    }
    return avatar;
}

/* Moves the files that the avatar uses to `assets`, with `prefix` before their paths. */
static void publish(ModelFolder *folder, const BmlAvatar *avatar, const char *prefix,
                    Assets *assets) {
    ARRAY_FOREACH(file, folder->read) {
        BmlBytes bytes = {file->bytes.data, bml_avatar_file_length(avatar, file->path)};
        if (bytes.length > 0) {
            assets_add(assets, memory_format("%s%s", prefix, file->path), bytes);
            file->bytes = (BmlBytes){0};
        }
    }
}

static bool add_avatar(Resources *resources, AvatarFiles files) {
    BmlBytes model = file_read_or_explain(files.file);
    ModelFolder folder = model_folder_create(files.file);
    BmlAvatar *avatar = model.data ? read_avatar(&folder, model, files) : NULL;
    if (avatar) {
        char *prefix = memory_format("/avatars/%s%s/", resources->private_folder, files.name);
        char *served = memory_format("%s%s", prefix, basename(files.file));
        assets_add(&resources->assets, served, model);
        publish(&folder, avatar, prefix, &resources->assets);
        files.name = catalog_add(&resources->catalog, files.name, avatar, served);
        ARRAY_PUSH(resources->settings.avatars, files);
        free(prefix);
    } else {
        free((char *)model.data);
    }
    model_folder_clear(&folder);
    return avatar != NULL;
}

bool avatars_load(Resources *resources, const Options *options, const RunSettings *recorded) {
    ARRAY_FOREACH(option, options->avatars) {
        const char *path = NULL;
        char *name = name_split(option->argument, "avatar", &path);
        bool is_taken = strcmp(name, builtin_name) == 0 || catalog_find(&resources->catalog, name);
        bool loaded = name_check(name, is_taken, "avatar") &&
                      add_avatar(resources, (AvatarFiles){name, path, option->overrides});
        free(name);
        if (!loaded) {
            return false;
        }
    }
    ARRAY_FOREACH(files, recorded->avatars) {
        if (options->avatars.count == 0 && !add_avatar(resources, *files)) {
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
static void add_face(Resources *resources, const char *name, BmlFace *face, BmlBytes art) {
    char *path =
        art.data ? memory_format("/faces/%s%s.svg", resources->private_folder, name) : NULL;
    if (art.data) {
        art.data = memcpy(memory_allocate(art.length + 1), art.data, art.length);
        assets_add(&resources->assets, path, art);
    }
    catalog_add_face(&resources->catalog, name, face, path);
}

static void add_builtin_face(Resources *resources, const BuiltinFace *builtin) {
    if (!catalog_find_face(&resources->catalog, builtin->name)) {
        add_face(resources, builtin->name, bml_face_read(builtin->definition), builtin->art);
    }
}

/* The daemon serves this file, so an untrusted definition may name only an SVG in its folder. */
static BmlBytes fetch_art(const char *path, ModelFolder *folder, Report *errors) {
    if (!path) {
        return (BmlBytes){0};
    }
    const char *extension = strrchr(path, '.');
    bool is_svg = extension && strcasecmp(extension, ".svg") == 0;
    BmlBytes art = is_svg ? model_folder_fetch(folder, path) : (BmlBytes){0};
    if (!art.data) {
        report_add(errors, PATH_KEY(NULL, "art"),
                   "\"%s\" is not an .svg file that can be read in this file's folder or below it",
                   excerpt(path).text);
    }
    return art;
}

static bool add_face_file(Resources *resources, const char *name, const char *path) {
    BmlBytes definition = file_read(path);
    if (!definition.data) {
        bool may_be_name = errno == ENOENT && !strpbrk(path, "./");
        file_explain_failure(path);
        fputs(may_be_name ? "bmld: the built-in faces are emoji and pig\n" : "", stderr);
        return false;
    }
    BmlFace *face = bml_face_read(definition);
    free((char *)definition.data);
    ModelFolder folder = model_folder_create(path);
    size_t count = 0;
    const BmlIssue *issues = bml_face_errors(face, &count);
    Report errors = {0};
    report_copy(&errors, issues, count);
    BmlBytes art = fetch_art(bml_face_art(face), &folder, &errors);
    print_issues(path, "error", errors.issues.items, errors.issues.count);
    bool is_usable = errors.issues.count == 0;
    report_clear(&errors);
    if (is_usable) {
        add_face(resources, name, face, art);
    } else {
        bml_face_destroy(face);
    }
    model_folder_clear(&folder);
    return is_usable;
}

static bool load_face(Resources *resources, const char *argument) {
    for (size_t i = 0; i < COUNT_OF(builtin_faces); i++) {
        if (token_is(token_of(argument), builtin_faces[i].name)) {
            add_builtin_face(resources, &builtin_faces[i]);
            return true;
        }
    }
    const char *path = NULL;
    char *name = name_split(argument, "face", &path);
    bool loaded = name_check(name, catalog_find_face(&resources->catalog, name), "face") &&
                  add_face_file(resources, name, path);
    free(name);
    return loaded;
}

bool faces_load(Resources *resources, const Options *options) {
    ARRAY_FOREACH(argument, options->faces) {
        if (!load_face(resources, *argument)) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(builtin_faces); i++) {
        add_builtin_face(resources, &builtin_faces[i]);
    }
    return true;
}
