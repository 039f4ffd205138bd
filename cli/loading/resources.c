#include "cli/loading/resources.h"

#include "cli/io/files.h"
#include "cli/io/print.h"
#include "cli/loading/faces.h"
#include "cli/loading/gestures.h"
#include "cli/loading/model_folder.h"
#include "cli/loading/naming.h"
#include "cli/loading/signs.h"
#include "server/voice/worker.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

static const char builtin_name[] = "builtin", builtin_path[] = "/character.glb";

static void print_issues(const BmlAvatar *avatar, BmlAvatarFile file, const char *path) {
    size_t count = 0;
    const BmlIssue *issues = bml_avatar_issues(avatar, file, &count);
    for (size_t i = 0; i < count; i++) {
        print_visibly(stderr, path);
        print_issue(stderr, bml_avatar_rig(avatar) ? "warning" : "error", issues[i]);
    }
}

static BmlAvatar *read_avatar(ModelFolder *model_folder, BmlBytes model, const char *path,
                              const char *overrides_path) {
    BmlAvatarFiles files = {model, .fetch = model_folder_fetch, .context = model_folder};
    if (overrides_path && !(files.overrides = file_read(overrides_path)).data) {
        file_explain_failure(overrides_path);
        return NULL;
    }
    BmlAvatar *avatar = bml_avatar_read(&files);
    free((char *)files.overrides.data);
    print_issues(avatar, BML_IN_MODEL, path);
    print_issues(avatar, BML_IN_OVERRIDES, overrides_path);
    if (!bml_avatar_rig(avatar)) {
        bml_avatar_destroy(avatar);
        return NULL;
    }
    return avatar;
}

/* Links are kept, since a model's other files are looked for beside the name that was given. */
static char *absolute(const char *path) {
    char *folder = path && *path != '/' ? getcwd(NULL, 0) : NULL;
    char *whole = folder ? memory_format("%s/%s", folder, path) : memory_copy_text(path);
    free(folder);
    return whole;
}

static bool add_avatar(Resources *resources, const char *folder, const char *name, const char *path,
                       const char *overrides_path) {
    BmlBytes model = file_read(path);
    if (!model.data) {
        file_explain_failure(path);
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
        ARRAY_PUSH(resources->setup.avatars,
                   (AvatarFiles){memory_copy_text(name), absolute(path), absolute(overrides_path)});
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

static bool load_avatars(Resources *resources, const char *folder, const Options *options,
                         const Setup *recorded) {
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

static void learn_animations(Resources *resources, const Setup *recorded) {
    Setup *setup = &resources->setup;
    ARRAY_FOREACH(name, recorded->animations) {
        ARRAY_PUSH(setup->animations, memory_copy_text(*name));
    }
    ARRAY_FOREACH(face_entry, resources->catalog.faces) {
        size_t count = 0;
        const char *const *names = bml_face_animations(face_entry->face, &count);
        for (size_t i = 0; i < count; i++) {
            ARRAY_PUSH(setup->animations, memory_copy_text(names[i]));
        }
    }
    resources->dialect.animations = (const char *const *)setup->animations.items;
    resources->dialect.animation_count = setup->animations.count;
}

/* The folders of --gestures or --signs, or else those of the recording. */
typedef struct {
    const char *option;
    bool (*load)(BmlContext *, const char *folder);
    const Folders *given;
    const Paths *recorded;
    Paths *kept;
} Library;

static bool load_library(Resources *resources, Library library) {
    size_t given = library.given->count;
    bool loaded = true;
    for (size_t i = 0; loaded && i < (given ? given : library.recorded->count); i++) {
        const char *folder = given ? library.given->items[i] : library.recorded->items[i];
        ARRAY_PUSH(*library.kept, absolute(folder));
        loaded = library.load(resources->context, folder);
    }
    if (!loaded && !given) {
        fprintf(stderr, "bmld: the recording was made with those %s; give them with --%s\n",
                library.option, library.option);
    }
    return loaded;
}

/* A gesture may hold a sign. */
static bool load_libraries(Resources *resources, const Options *options, const Setup *recorded) {
    Setup *setup = &resources->setup;
    return load_library(resources, (Library){"signs", signs_load, &options->signs, &recorded->signs,
                                             &setup->signs}) &&
           load_library(resources, (Library){"gestures", gestures_load, &options->gestures,
                                             &recorded->gestures, &setup->gestures});
}

static void add_targets(Setup *setup, const cJSON *targets) {
    const cJSON *target = NULL;
    cJSON_ArrayForEach(target, targets) {
        setup_add_target(&setup->targets, target->string, target);
    }
}

bool resources_load(const Options *options, const Setup *recorded, Resources *resources) {
    static const Setup usual = {.fps = 60, .life = 1};
    /* What a daemon accepted was within its limits, whatever they were. */
    Limits limits = recorded ? limits_highest() : options->server.limits;
    bool is_replay = recorded != NULL; /* which has the voice's audio in it */
    recorded = recorded ? recorded : &usual;
    *resources =
        (Resources){.setup = {
                        .fps = options->fps > 0 ? options->fps : recorded->fps,
                        .character = {options->has_seed ? options->seed : recorded->character.seed,
                                      options->no_idle || recorded->character.no_idle},
                    }};
    resources->setup.life = options->life >= 0 ? options->life : recorded->life;
    resources->setup.life *= !resources->setup.character.no_idle;
    resources->dialect = limits_dialect(&limits);
    add_targets(&resources->setup, recorded->targets);
    add_targets(&resources->setup, options->targets);
    char *folder = access_private_folder(&options->server.network.access);
    bool loaded = load_avatars(resources, folder, options, recorded) &&
                  faces_load(resources, folder, options);
    free(folder);
    learn_animations(resources, recorded);
    resources->context = bml_context_create(&resources->dialect);
    bml_context_set_synthesizer(resources->context, is_replay ? NULL : worker_synthesize_here,
                                NULL);
    return loaded && load_libraries(resources, options, recorded);
}

static bool add_page(Assets *assets, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read(path);
    if (bytes.data) {
        assets_add(assets, memory_format("/%s", name), bytes);
    } else {
        file_explain_failure(path);
    }
    free(path);
    return bytes.data != NULL;
}

static char *path_from_program(const char *path) {
    char program[PATH_MAX] = "";
    uv_exepath(program, &(size_t){sizeof program});
    return memory_format("%.*s%s", (int)(basename(program) - program), program, path);
}

/* Where `meson install` puts them, or else beside the program, as in a build folder. */
static char *find_pages(void) {
    char *installed = path_from_program(BMLD_INSTALLED_PAGES);
    if (access(installed, F_OK) == 0) {
        return installed;
    }
    free(installed);
    return path_from_program("web");
}

bool resources_add_pages(Resources *resources) {
    char *folder = find_pages();
    DIR *listing = opendir(folder);
    bool added = true;
    for (struct dirent *entry = NULL; added && listing && (entry = readdir(listing));) {
        if (entry->d_type != DT_DIR && entry->d_name[0] != '.') {
            added = add_page(&resources->assets, folder, entry->d_name);
        }
    }
    if (listing) {
        closedir(listing);
    }
    free(folder);
    return added;
}

void resources_clear(Resources *resources) {
    setup_clear(&resources->setup);
    bml_context_destroy(resources->context);
    catalog_clear(&resources->catalog);
    assets_clear(&resources->assets);
}
