#include "cli/export/capture.h"

#include "base/clock.h"
#include "base/json/syntax.h"

#include <errno.h>
#include <string.h>

static BmlTake *take_of(Capture *capture) {
    if (!capture->take) {
        const Resources *resources = capture->resources;
        capture->entry = capture->entry ? capture->entry : resources->catalog.avatars.items;
        capture->take = bml_take_create(capture->entry->avatar, resources->settings.fps);
    }
    return capture->take;
}

void capture_add_frame(Capture *capture, const AvatarEntry *entry, const BmlCharacter *character,
                       BmlTime time) {
    capture->entry = capture->entry ? capture->entry : entry;
    capture->changes_avatar |= entry != capture->entry;
    capture->frame_count++;
    bml_take_add_frame(take_of(capture), character, time);
}

void capture_add_sound(Capture *capture, const BmlSound *sound) {
    bml_take_add_sound(take_of(capture), sound);
}

void capture_clear(Capture *capture) {
    bml_take_destroy(capture->take);
}

/* ---- Writing ---- */

/* A file beside the model, as it was when the rig was made. */
static BmlBytes fetch(void *context, const char *relative) {
    const Capture *capture = context;
    const char *model = capture->entry->path;
    char *path = memory_format("%.*s%s", (int)(basename(model) - model), model, relative);
    const Asset *asset = assets_find(&capture->resources->assets, path);
    free(path);
    return asset ? asset->bytes : (BmlBytes){0};
}

/* An animation is named after its file. The caller frees the result. */
static char *title_of(const char *path) {
    const char *name = path ? basename(path) : "";
    return *name && text_is_utf8(name) ? memory_format("%.*s", length_before_extension(name), name)
                                       : memory_copy_text("bmld");
}

/* Takes over `options`. Errors of the stream are left for output_close. */
static bool write_take(Capture *capture, const char *format, const BmlAvatarFiles *model,
                       cJSON *options, FILE *out) {
    char *text = json_print_and_delete(options);
    BmlBytes file = bml_take_export(take_of(capture), format, model, text);
    free(text);
    if (!file.data) {
        return false;
    }
    fwrite(file.data, 1, file.length, out);
    free((char *)file.data);
    return true;
}

bool capture_write_sound(Capture *capture, BmlTime from, BmlTime until, const Output *output) {
    cJSON *options = cJSON_CreateObject();
    cJSON_AddNumberToObject(options, "from", time_to_seconds(from));
    cJSON_AddNumberToObject(options, "until", time_to_seconds(until));
    if (write_take(capture, "wav", NULL, options, output->file)) {
        return true;
    }
    errno = EFBIG; /* the only way that it can fail */
    return output_explain_failure(output);
}

bool capture_check_length(double frame_count) {
    if (frame_count > MAX_TAKE_FRAMES) {
        fprintf(stderr,
                "bmld: the animation is past the limit of %d frames; lower --fps, or export it in "
                "parts with --from and --duration\n",
                MAX_TAKE_FRAMES);
    }
    return frame_count <= MAX_TAKE_FRAMES;
}

static bool check_frames(const Capture *capture, const FileFormat *format) {
    if (!capture_check_length((double)capture->frame_count)) {
        return false;
    }
    if (capture->frame_count == 0) {
        fputs("bmld: no frame falls within --from and --duration\n", stderr);
        return false;
    }
    if (capture->changes_avatar && format->content == CONTENT_BODY) {
        fprintf(stderr,
                "bmld: the character changes its avatar, and a .%s holds only one; export it in "
                "parts with --from and --duration\n",
                format->extension);
        return false;
    }
    return true;
}

/* A user's model was read when its avatar was, so only the built-in one can be at fault. */
static bool explain_failure(const BmlTake *take) {
    const BmlIssue *error = bml_take_errors(take, &(size_t){0});
    if (strcmp(error->path, "model") == 0) {
        fputs("bmld: the built-in character's model, character.glb, is missing from the pages or "
              "damaged; build them with scripts/build-web, or give --avatar\n",
              stderr);
    } else {
        fprintf(stderr, "bmld: %s; try a lower --fps\n", error->message);
    }
    return false;
}

bool capture_write_frames(Capture *capture, const FileFormat *format, const Output *output) {
    static const char *const sets[] = {"presets", [EXPRESSIONS_PRESETS] = "presets",
                                       [EXPRESSIONS_ARKIT] = "arkit", [EXPRESSIONS_BOTH] = "both"};
    if (!check_frames(capture, format)) {
        return false;
    }
    char *title = title_of(output->path);
    cJSON *options = cJSON_CreateObject();
    cJSON_AddStringToObject(options, "name", title);
    cJSON_AddStringToObject(options, "expressions", sets[capture->expressions]);
    free(title);
    BmlAvatarFiles model = {fetch(capture, basename(capture->entry->path)), .fetch = fetch,
                            .context = capture};
    return write_take(capture, format->extension, &model, options, output->file) ||
           explain_failure(capture->take);
}
