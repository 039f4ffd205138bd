#include "cli/loading/load.h"

#include "base/xml/document.h"
#include "cli/io/files.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"
#include "cli/loading/avatars.h"
#include "server/audio/decoder.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

/* ---- Gestures ---- */

typedef struct {
    char *path, *name;
    BmlBytes text;
    bool is_added;
} GestureFile;

typedef ARRAY(GestureFile) GestureFiles;

static bool read_gesture_files(const char *folder, GestureFiles *files) {
    FileNames names = {0};
    bool are_read = file_list(folder, (const char *[]){".json", NULL}, &names);
    if (are_read && names.count == 0) {
        print_error("%s: warning: there is no NAME.json here, so no gesture is added", folder);
    }
    ARRAY_FOREACH(name, names) {
        char *path = memory_format("%s/%s", folder, *name);
        *strrchr(*name, '.') = '\0';
        GestureFile file = {path, *name, .text = file_read_or_explain(path)};
        are_read &= file.text.data != NULL;
        ARRAY_PUSH(*files, file);
    }
    free(names.items);
    return are_read;
}

/* Except on the last try, a file with any issue is left for later. */
static bool add_gesture(BmlContext *context, const GestureFile *file, bool is_last_try) {
    BmlMessage *message = bml_context_parse(context, file->text.data, file->text.length);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    bool is_tried = bml_message_is_valid(message) && (is_last_try || count == 0);
    bool is_added = is_tried && bml_context_add_gesture(context, file->name, message);
    if (is_added || is_last_try) {
        const char *severity = is_added ? "warning" : "error";
        print_issues(file->path, severity, issues, count);
        issues = bml_context_issues(context, &count);
        print_issues(file->path, severity, issues, is_tried ? count : 0);
    }
    bml_message_destroy(message);
    return is_added;
}

/* A gesture may name another that sorts after it, so passes are repeated until one adds nothing. */
static void add_clean_gestures(BmlContext *context, GestureFiles *files) {
    for (bool has_added = true; has_added;) {
        has_added = false;
        ARRAY_FOREACH(file, *files) {
            if (!file->is_added && add_gesture(context, file, false)) {
                file->is_added = has_added = true;
            }
        }
    }
}

/* Each NAME.json becomes the gesture NAME. Fails if any cannot be used. */
static bool load_gestures(BmlContext *context, const char *folder) {
    GestureFiles files = {0};
    bool are_read = read_gesture_files(folder, &files);
    if (are_read) {
        add_clean_gestures(context, &files);
    }
    bool are_added = are_read;
    ARRAY_FOREACH(file, files) {
        are_added &= are_read && (file->is_added || add_gesture(context, file, true));
        free(file->path);
        free(file->name);
        free((char *)file->text.data);
    }
    free(files.items);
    return are_added;
}

/* ---- Signs ---- */

/* Prints the context's issues, and returns how many there were. */
static size_t print_warnings(FILE *out, const char *path, const BmlContext *context) {
    size_t count = 0;
    const BmlIssue *issues = bml_context_issues(context, &count);
    for (size_t i = 0; i < count; i++) {
        print_issue(out, path, xml_issue_line(&issues[i]), "warning", issues[i]);
    }
    return count;
}

static bool add_sign_file(BmlContext *context, const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    BmlBytes bytes = file_read_or_explain(path);
    bool is_added = bytes.data && bml_context_add_signs(context, name, bytes);
    if (bytes.data) {
        print_warnings(stderr, path, context);
    }
    free((char *)bytes.data);
    free(path);
    return is_added;
}

/* A file that cannot be used is left out, with a warning. Fails if none can be used. */
static bool load_signs(BmlContext *context, const char *folder) {
    FileNames names = {0};
    if (!file_list(folder, (const char *[]){".sigml", ".xml", NULL}, &names)) {
        return false;
    }
    size_t count = names.count;
    size_t added = 0;
    ARRAY_FOREACH(name, names) {
        added += add_sign_file(context, folder, *name);
        free(*name);
    }
    free(names.items);
    if (added == 0) {
        print_error("%s: error: there is no NAME.sigml here that can be read", folder);
    } else if (added < count) {
        print_error("%s: warning: %zu of %zu files are left out", folder, count - added, count);
    }
    return added > 0;
}

void signs_check(BmlContext *context) {
    size_t count = 0;
    size_t clean = 0;
    for (const char *name; (name = bml_context_check_signs(context, count)); count++) {
        clean += print_warnings(stdout, name, context) == 0;
    }
    printf("signs: %zu of %zu files have no warning\n", clean, count);
}

/* ---- Rules of conversation ---- */

static bool load_conversation(BmlContext *context, const char *path) {
    BmlBytes bytes = file_read_or_explain(path);
    bool is_added = bytes.data && bml_context_add_conversation(context, bytes);
    size_t count = 0;
    const BmlIssue *issues = bml_context_issues(context, &count);
    print_issues(path, "error", issues, bytes.data ? count : 0);
    free((char *)bytes.data);
    return is_added;
}

/* ---- Everything but the pages ---- */

/* Loads the `given` files or folders, or else the `recorded` ones, and lists them in `kept`. */
static bool load_paths(BmlContext *context, bool (*load)(BmlContext *, const char *path),
                       const char *option, Strings given, Strings recorded, Strings *kept) {
    Strings paths = given.count > 0 ? given : recorded;
    bool loaded = true;
    ARRAY_FOREACH(path, paths) {
        ARRAY_PUSH(*kept, *path);
        loaded = loaded && load(context, *path);
    }
    if (!loaded && given.count == 0) {
        print_error("bmld: the recording was made with those %s; give them with --%s",
                    load == load_conversation ? "rules" : option, option);
    }
    return loaded;
}

static RunSettings settings_of(const Options *options, const RunSettings *recorded) {
    const RunSettings *given = &options->settings;
    RunSettings settings = {
        .fps = given->fps > 0 ? given->fps : recorded->fps,
        .character.seed = options->has_seed ? given->character.seed : recorded->character.seed,
        .character.no_idle = given->character.no_idle || recorded->character.no_idle,
        .life = given->life >= 0 ? given->life : recorded->life,
        .expressivity = given->expressivity >= 0 ? given->expressivity : recorded->expressivity,
    };
    settings.life *= !settings.character.no_idle;
    const cJSON *target = NULL;
    cJSON_ArrayForEach(target, recorded->targets) {
        settings_add_target(&settings.targets, target->string, target);
    }
    cJSON_ArrayForEach(target, given->targets) {
        settings_add_target(&settings.targets, target->string, target);
    }
    ARRAY_FOREACH(name, recorded->animations) {
        ARRAY_PUSH(settings.animations, *name);
    }
    return settings;
}

/* Messages may name the animations of the faces. */
static void create_context(Resources *resources, Limits limits) {
    Strings *animations = &resources->settings.animations;
    ARRAY_FOREACH(entry, resources->catalog.faces) {
        size_t count = 0;
        const char *const *names = bml_face_animations(entry->face, &count);
        for (size_t i = 0; i < count; i++) {
            ARRAY_PUSH(*animations, names[i]);
        }
    }
    resources->dialect =
        (BmlDialect){animations->items, animations->count, (size_t)limits.of[LIMIT_MESSAGE_BYTES],
                     (size_t)limits.of[LIMIT_NESTING], (size_t)limits.of[LIMIT_BEHAVIOURS]};
    resources->context = bml_context_create(&resources->dialect);
}

/* The daemon gets speech from its workers, and a recording has the speech in it. */
static void set_up_speech(Resources *resources, const Options *options, bool is_replay,
                          bool has_old_speech_rules) {
    bool works_here = !is_replay && options->command != COMMAND_SERVE;
    BmlVoiceWorker *worker = works_here ? answer_here : NULL;
    resources->voice_flags = options->voices;
    resources->voice_tools =
        works_here ? voice_tools_create(options->voices.items, options->voices.count) : NULL;
    bml_context_set_decoder(resources->context, &audio_decoder);
    bml_context_set_synthesizer(resources->context, worker, resources->voice_tools);
    if (has_old_speech_rules) {
        bml_context_use_old_speech_rules(resources->context);
    } else {
        bml_context_set_aligner(resources->context, worker, resources->voice_tools);
    }
}

/* Other processes read these: in ENGINE:NAME, the engine may be a program's path, and the name that
 * of a model, with its NAME.json beside it. */
static void protect_voices(const Options *options) {
    ARRAY_FOREACH(voice, options->voices) {
        char *name = memory_format("%s.json", *voice);
        char *colon = strchr(name, ':');
        protect_file(colon ? colon + 1 : NULL, "the voice's file");
        name[strlen(*voice)] = '\0';
        if (colon) {
            *colon = '\0';
            protect_file(colon + 1, "the voice's file");
        }
        protect_file(strchr(name, '/') ? name : NULL, "the voice's program");
        free(name);
    }
}

bool resources_load(const Options *options, const RunSettings *recorded, Resources *resources) {
    static const RunSettings defaults = {.fps = 60, .life = 1};
    /* The daemon that made a recording may have had higher limits. */
    Limits limits = recorded ? limits_highest() : options->server.limits;
    bool is_replay = recorded != NULL;
    recorded = recorded ? recorded : &defaults;
    *resources =
        (Resources){settings_of(options, recorded),
                    .private_folder = access_private_folder(&options->server.network.access)};
    bool loaded = avatars_load(resources, options, recorded) && faces_load(resources, options);
    create_context(resources, limits);
    BmlContext *context = resources->context;
    set_up_speech(resources, options, is_replay, recorded->has_old_speech_rules);
    protect_voices(options);
    if (is_replay) { /* its messages were carried out, whatever this bmld would say to them */
        bml_context_ignore_mistyped_keys(context);
    }
    /* A gesture may contain a sign, and a rule names gestures. */
    loaded = loaded &&
             load_paths(context, load_signs, "signs", options->settings.signs, recorded->signs,
                        &resources->settings.signs) &&
             load_paths(context, load_gestures, "gestures", options->settings.gestures,
                        recorded->gestures, &resources->settings.gestures) &&
             load_paths(context, load_conversation, "conversation", options->settings.conversation,
                        recorded->conversation, &resources->settings.conversation);
    return may_write(NULL) && loaded;
}

/* ---- Pages ---- */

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
