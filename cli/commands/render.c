/* `bmld render`: from scripts to files. */
#include "base/clock.h"
#include "cli/commands/commands.h"
#include "cli/export/folder.h"
#include "cli/export/format.h"
#include "cli/export/output.h"
#include "cli/loading/resources.h"
#include "cli/playback/playback.h"

#include <string.h>

typedef struct {
    const Options *options;
    const FileFormat *format;
    bool is_for_folder;
    Resources shared; /* for every input but a recording, which has its own RunSettings */
    bool has_shared;
} Job;

/* ---- Writing ---- */

static bool has_frames(const FileFormat *format) {
    return format->content == CONTENT_FACE || format->content == CONTENT_BODY;
}

static bool write_sound(const Job *job, const Playback *playback, const Output *output) {
    return capture_write_sound(playback->sound, job->options->from, playback->end, output);
}

static bool write_content(const Job *job, const Playback *playback, const Output *output) {
    if (playback->frames) {
        return capture_write_frames(playback->frames, job->format, output);
    }
    return playback->lines || write_sound(job, playback, output);
}

/* JSON Lines are kept even if a message failed, since they include the error. In a folder they are
 * not, so that a missing file shows which script failed. */
static bool play_and_write(const Job *job, const Resources *resources, Input *input, Output *output,
                           Output *wav) {
    Content content = job->format->content;
    Capture frames = {resources, .expressions = job->options->server.expressions};
    Capture sound = {.resources = resources};
    Playback playback = {
        .lines = content == CONTENT_LINES ? output->file : NULL,
        .frames = has_frames(job->format) ? &frames : NULL,
        .sound = wav || content == CONTENT_SOUND ? &sound : NULL,
    };
    bool clean = play_input(job->options, resources, input, &playback);
    bool kept =
        (clean || (playback.lines && !job->is_for_folder)) &&
        write_content(job, &playback, output) && output_close(output) &&
        (!wav || (write_sound(job, &playback, wav) && output_close(wav) && output_keep(wav))) &&
        output_keep(output);
    capture_clear(&sound);
    capture_clear(&frames);
    return clean && kept;
}

static bool render_input(const Job *job, const Resources *resources, Input *input,
                         const char *path) {
    const Options *options = job->options;
    if (has_frames(job->format) && options->duration != BML_NEVER &&
        !capture_check_length(time_to_seconds(options->duration) * resources->settings.fps)) {
        return false;
    }
    Output output = {0};
    Output wav = {0};
    bool rendered = output_open(&output, path) &&
                    (!options->wav || output_open(&wav, options->wav)) &&
                    play_and_write(job, resources, input, &output, options->wav ? &wav : NULL);
    output_clear(&wav);
    output_clear(&output);
    return rendered;
}

/* ---- Reading ---- */

static bool load(const Job *job, const RunSettings *recorded, Resources *resources) {
    return resources_load(job->options, recorded, resources) &&
           (!job->format->needs_model || resources_add_pages(resources));
}

static bool load_shared(Job *job) {
    job->has_shared = job->has_shared || load(job, NULL, &job->shared);
    return job->has_shared;
}

static bool render_file(void *context, const char *input_path, const char *output_path) {
    Job *job = context;
    Input input;
    Resources recorded = {0};
    bool is_ready = input_open(&input, input_path) &&
                    (input.is_recording ? load(job, &input.settings, &recorded) : load_shared(job));
    const Resources *resources = input.is_recording ? &recorded : &job->shared;
    bool rendered = is_ready && input_read(&input, resources, job->options->character) &&
                    render_input(job, resources, &input, output_path);
    input_clear(&input);
    resources_clear(&recorded);
    return rendered;
}

/* Resources are loaded first, since a bad avatar would fail every file. */
static bool render_folder(Job *job) {
    return load_shared(job) &&
           folder_render(&(FolderJob){job->options->operands[0], job->options->output,
                                      job->format->extension, render_file, job});
}

static const char *misuse_of(const Job *job) {
    const Options *options = job->options;
    if (job->is_for_folder) {
        return options->wav ? "--wav is for one script; render a folder again with --format wav"
               : !options->output ? "a folder needs -o, with the folder to write into"
                                  : NULL;
    }
    const char *script = options->operands[0];
    if (is_same_file(script, options->output) || is_same_file(script, options->wav)) {
        return "the output would replace the script";
    }
    bool has_one_name =
        options->output && options->wav && strcmp(options->output, options->wav) == 0;
    return has_one_name || is_same_file(options->output, options->wav)
               ? "-o and --wav name the same file"
               : NULL;
}

/* An unknown extension gets JSON Lines, but someone who writes one of these expects otherwise. */
static void warn_of_other_format(const Options *options) {
    static const char *const extensions[] = {"gltf", "vrm", "fbx", "dae", "usdz", "mp3", "mp4"};
    for (size_t i = 0; options->output && !options->format && i < COUNT_OF(extensions); i++) {
        if (strcasecmp(extension_of(options->output), extensions[i]) == 0) {
            fprintf(stderr,
                    "bmld: warning: .%s is not exported, so the file gets JSON Lines; the formats "
                    "are glb, vrma, bvh, csv and wav\n",
                    extensions[i]);
        }
    }
}

int command_render(const Options *options) {
    const char *path = options->operands[0];
    Job job = {options, options->format ? options->format : file_format_of(options->output),
               .is_for_folder = strcmp(path, "-") != 0 && is_folder(path)};
    const char *misuse = misuse_of(&job);
    if (misuse) {
        fprintf(stderr, "bmld: %s\n", misuse);
        return EXIT_USAGE;
    }
    warn_of_other_format(options);
    bool rendered =
        job.is_for_folder ? render_folder(&job) : render_file(&job, path, options->output);
    resources_clear(&job.shared);
    return rendered ? EXIT_SUCCESS : EXIT_FAILURE;
}
