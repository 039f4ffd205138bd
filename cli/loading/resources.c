#include "cli/loading/resources.h"

#include "cli/io/files.h"
#include "cli/loading/avatars.h"
#include "cli/loading/dictionaries.h"
#include "server/voice/worker.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

static void collect_animations(Resources *resources, const RunSettings *recorded) {
    RunSettings *settings = &resources->settings;
    ARRAY_FOREACH(name, recorded->animations) {
        ARRAY_PUSH(settings->animations, memory_copy_text(*name));
    }
    ARRAY_FOREACH(entry, resources->catalog.faces) {
        size_t count = 0;
        const char *const *names = bml_face_animations(entry->face, &count);
        for (size_t i = 0; i < count; i++) {
            ARRAY_PUSH(settings->animations, memory_copy_text(names[i]));
        }
    }
    resources->dialect.animations = (const char *const *)settings->animations.items;
    resources->dialect.animation_count = settings->animations.count;
}

/* Loads the `given` folders, or else the `recorded` ones, and lists them in `kept`. */
static bool load_folders(BmlContext *context, bool (*load)(BmlContext *, const char *folder),
                         const char *option, Strings given, Paths recorded, Paths *kept) {
    bool loaded = true;
    for (size_t i = 0; loaded && i < (given.count ? given.count : recorded.count); i++) {
        const char *folder = given.count ? given.items[i] : recorded.items[i];
        ARRAY_PUSH(*kept, file_absolute_path(folder));
        loaded = load(context, folder);
    }
    if (!loaded && !given.count) {
        fprintf(stderr, "bmld: the recording was made with those %s; give them with --%s\n", option,
                option);
    }
    return loaded;
}

/* Signs come first, since a gesture may contain one. */
static bool load_dictionaries(Resources *resources, const Options *options,
                              const RunSettings *recorded) {
    return load_folders(resources->context, signs_load, "signs", options->signs, recorded->signs,
                        &resources->settings.signs) &&
           load_folders(resources->context, gestures_load, "gestures", options->gestures,
                        recorded->gestures, &resources->settings.gestures);
}

static void add_targets(RunSettings *settings, const cJSON *targets) {
    const cJSON *target = NULL;
    cJSON_ArrayForEach(target, targets) {
        settings_add_target(&settings->targets, target->string, target);
    }
}

bool resources_load(const Options *options, const RunSettings *recorded, Resources *resources) {
    static const RunSettings defaults = {.fps = 60, .life = 1};
    /* The daemon that made a recording may have had higher limits. */
    Limits limits = recorded ? limits_highest() : options->server.limits;
    /* The daemon gets speech from its worker process, and a recording has the speech in it. */
    bool synthesizes_here = !recorded && options->command != COMMAND_SERVE;
    recorded = recorded ? recorded : &defaults;
    *resources =
        (Resources){.settings = {
                        .fps = options->fps > 0 ? options->fps : recorded->fps,
                        .character = {options->has_seed ? options->seed : recorded->character.seed,
                                      options->no_idle || recorded->character.no_idle},
                    }};
    resources->settings.life = options->life >= 0 ? options->life : recorded->life;
    resources->settings.life *= !resources->settings.character.no_idle;
    resources->dialect = limits_dialect(&limits);
    add_targets(&resources->settings, recorded->targets);
    add_targets(&resources->settings, options->targets);
    char *folder = access_private_folder(&options->server.network.access);
    bool loaded = avatars_load(resources, folder, options, recorded) &&
                  faces_load(resources, folder, options);
    free(folder);
    collect_animations(resources, recorded);
    resources->context = bml_context_create(&resources->dialect);
    bml_context_set_synthesizer(resources->context,
                                synthesizes_here ? worker_synthesize_here : NULL, NULL);
    return loaded && load_dictionaries(resources, options, recorded);
}

static bool add_page(Assets *assets, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read_or_explain(path);
    if (bytes.data) {
        assets_add(assets, memory_format("/%s", name), bytes);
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
    settings_clear(&resources->settings);
    bml_context_destroy(resources->context);
    catalog_clear(&resources->catalog);
    assets_clear(&resources->assets);
}
