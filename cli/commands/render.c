/* `bmld render`: plays scripts on the same Instance that the daemon uses, with a clock that jumps
 * from each deadline to the next, and writes files. */
#include "base/clock.h"
#include "cli/commands/commands.h"
#include "cli/export/capture.h"
#include "cli/export/folder.h"
#include "cli/export/format.h"
#include "cli/export/output.h"
#include "cli/io/print.h"
#include "cli/io/protected.h"
#include "cli/loading/input.h"
#include "cli/loading/load.h"
#include "server/engine/instance.h"

#include <assert.h>
#include <string.h>

/* ---- Playing ---- */

/* Each of the three outputs may be NULL. */
typedef struct {
    Input *input;
    FILE *lines;     /* gets what a subscriber would; if NULL, warnings go to standard error */
    Capture *frames; /* only if `lines` is NULL; playback stops once this is past its limit */
    Capture *sound;
    Client client;  /* the sender of the input's messages */
    Client sampler; /* separate, so that no `subscribe` in the input can change its frames */
    BmlTime from;
    const char *face; /* that `lines` show, or NULL for the body */
    bool is_watching; /* `client` has subscribed at `from`, or need not */
    size_t frame_count;
    BmlTime end; /* the time at which playback stopped */
} Playback;

static void print_packet(Client *client, Packet *packet, Delivery delivery) {
    Playback *playback = OWNER_OF(client, Playback, client);
    if (playback->lines) {
        playback->frame_count += delivery == DELIVER_FRAME;
        fwrite(packet_text(packet), 1, packet->length, playback->lines);
        fputc('\n', playback->lines);
    }
}

/* A recording tells what happened, and cannot be corrected as a script can. So whatever fails in
 * it gets only a warning. */
static void print_late_issues(Client *client, const BmlNotice *notice) {
    const Input *input = OWNER_OF(client, Playback, client)->input;
    char *place = memory_format("%s: block %s", input->name, notice->block);
    print_issues(place, notice->kind == BML_FAILED && !input->is_recording ? "error" : "warning",
                 notice->issues, notice->issue_count);
    free(place);
}

static void print_refusal(const Input *input, const InputEntry *entry) {
    if (!input->is_recording) {
        input_print_issues(stderr, input, entry);
        return;
    }
    ARRAY_FOREACH(issue, entry->request->issues.issues) {
        print_issue(stderr, input->name, entry->line, "warning: refused in the replay", *issue);
    }
}

/* Sound from before --from is dropped, but for a second's margin, which resampling may read. */
static void keep_sound(Client *client, const BmlSound *sound) {
    Playback *playback = OWNER_OF(client, Playback, client);
    BmlTime end = sound->time + (BmlTime)sound->count * BML_SECOND / sound->sample_rate;
    if (end + BML_SECOND > playback->from) {
        capture_add_sound(playback->sound, sound);
    }
}

static void keep_frame(Client *client, const AvatarEntry *avatar, const BmlCharacter *character,
                       BmlTime time) {
    Playback *playback = OWNER_OF(client, Playback, sampler);
    playback->frame_count++;
    if (playback->frames) {
        capture_add_frame(playback->frames, avatar, character, time);
    }
}

static bool play_entry(Instance *instance, Playback *playback, const InputEntry *entry) {
    if (entry->kind == RECORDED_RECLAIMED) {
        instance_reset(instance, NULL, NULL, entry->time);
    } else if (entry->kind == RECORDED_STOPPED) {
        instance_stop(instance, entry->time);
    } else if (entry->kind >= RECORDED_VOICED) {
        bool is_voiced = entry->kind == RECORDED_VOICED;
        instance_answer(instance, entry->ticket, is_voiced ? entry->sentence : NULL,
                        is_voiced ? NULL : entry->sentence, entry->time);
    } else if (!instance_receive(instance, &playback->client, entry->request, entry->time)) {
        print_refusal(playback->input, entry);
        return false;
    } else if (!playback->lines) {
        input_print_issues(stderr, playback->input, entry);
    }
    return true;
}

/* Plays the next entry if it is due by `time`, and returns whether it was. */
static bool play_next(Instance *instance, Playback *playback, BmlTime time, bool *clean) {
    const InputEntry *next = input_peek(playback->input);
    if (!playback->is_watching && playback->from <= earlier(time, next ? next->time : time)) {
        Request *request = request_create(REQUEST_SUBSCRIBE);
        request->subscription.face = playback->face;
        instance_receive(instance, &playback->client, request, playback->from);
        playback->is_watching = true;
        request_destroy(request);
        return true;
    }
    if (!next || next->time > time) {
        return false;
    }
    *clean &= play_entry(instance, playback, next);
    input_pop(playback->input);
    return true;
}

static bool may_continue(const Playback *playback) {
    if (input_has_failed(playback->input)) {
        return false;
    }
    return playback->lines ? !ferror(playback->lines)
                           : !playback->frames || playback->frames->frame_count <= MAX_TAKE_FRAMES;
}

/* Returns false if any message got an error. */
static bool play(Instance *instance, Playback *playback, BmlTime end) {
    bool clean = true;
    while (may_continue(playback)) {
        BmlTime time = earlier(instance_next_deadline(instance), end);
        if (play_next(instance, playback, time, &clean)) {
            continue;
        }
        if (time == BML_NEVER) {
            break; /* the file has unsubscribed, and nothing is left to report */
        }
        size_t frames = playback->frame_count;
        instance_advance(instance, time);
        playback->end = time;
        bool shows_rest =
            playback->frame_count > frames && bml_character_is_settled(instance->character);
        /* A recording may end days after its last message, but playback should not run on. */
        if (end == BML_NEVER
                ? playback->is_watching && !input_has_content(playback->input) && shows_rest
                : time == end) {
            break;
        }
    }
    return clean && !instance->has_failed;
}

/* Returns false, after saying why on standard error or among the lines, if anything in the input
 * got an error. What fails in a recording does not count against its export. */
static bool play_input(const Options *options, const Resources *resources, Playback *playback) {
    assert(!playback->lines || !playback->frames);
    playback->client =
        (Client){print_packet, .is_file = true, .on_sound = playback->sound ? keep_sound : NULL,
                 .on_notice = playback->lines == stdout ? NULL : print_late_issues};
    playback->sampler = (Client){.on_frame = keep_frame};
    Engine engine = {resources, .instances = TAILQ_HEAD_INITIALIZER(engine.instances)};
    Instance instance;
    instance_init(&instance, &engine, options->character);
    subscribers_add(&instance.subscribers, &playback->client);
    playback->from = options->from;
    playback->face = options->faces.count > 0 ? resources->catalog.faces.items->name : NULL;
    playback->is_watching = !playback->lines;
    if (!playback->lines) {
        instance_add_sampler(&instance, &playback->sampler, options->from);
    }
    if (!playback->input->is_recording) {
        input_sort_by_time(playback->input);
    }
    bool clean =
        play(&instance, playback,
             options->duration == BML_NEVER ? BML_NEVER : options->from + options->duration);
    instance_clear(&instance);
    free(engine.due_frames.items);
    bool forgives = playback->input->is_recording && playback->lines != stdout;
    return (clean || forgives) && !input_has_failed(playback->input);
}

/* ---- Writing ---- */

typedef struct {
    const Options *options;
    const FileFormat *format;
    bool is_for_folder;
    bool is_misused;  /* an output is one of the inputs */
    Resources shared; /* for every input but a recording, which has its own RunSettings */
} Job;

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

/* JSON Lines are kept even if a message failed, since they include the error, but not at the cost
 * of an older file. In a folder they are not, so that a missing file shows which script failed. */
static bool keeps_failure(const Job *job, const Playback *playback, const Output *output,
                          const Output *wav) {
    if (!playback->lines || job->is_for_folder || input_has_failed(playback->input)) {
        return false;
    }
    const Output *older = wav && wav->replaces_data ? wav : output;
    if (older->replaces_data) {
        print_error("bmld: the script has errors, so %s is left as it was", older->path);
    }
    return !older->replaces_data;
}

static bool play_and_write(const Job *job, const Resources *resources, Input *input, Output *output,
                           Output *wav) {
    Content content = job->format->content;
    Capture frames = {resources, .expressions = job->options->server.expressions};
    Capture sound = {.resources = resources};
    Playback playback = {
        .input = input,
        .lines = content == CONTENT_LINES ? output->file : NULL,
        .frames = has_frames(job->format) ? &frames : NULL,
        .sound = wav || content == CONTENT_SOUND ? &sound : NULL,
    };
    bool clean = play_input(job->options, resources, &playback);
    bool kept =
        (clean || keeps_failure(job, &playback, output, wav)) &&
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

static bool render_file(void *context, const char *input_path, const char *output_path) {
    Job *job = context;
    Input input;
    Resources recorded = {0};
    bool is_ready = input_open(&input, input_path) &&
                    (input.is_recording ? load(job, &input.settings, &recorded)
                                        : job->is_for_folder || load(job, NULL, &job->shared));
    const Resources *resources = input.is_recording ? &recorded : &job->shared;
    const char *wav = job->options->wav;
    job->is_misused = is_ready && !(may_write(output_path) && (!wav || may_write(wav)));
    bool rendered = is_ready && !job->is_misused &&
                    input_read(&input, resources, job->options->character) &&
                    render_input(job, resources, &input, output_path);
    input_clear(&input);
    resources_clear(&recorded);
    return rendered;
}

/* Resources are loaded first, since a bad avatar would fail every file. */
static bool render_folder(Job *job) {
    return load(job, NULL, &job->shared) &&
           folder_render(&(FolderJob){job->options->operands[0], job->options->output,
                                      job->format->extension, input_protect, render_file, job});
}

static const char *misuse_of(const Job *job) {
    const Options *options = job->options;
    if (job->is_for_folder) {
        return options->wav ? "--wav is for one script; render a folder again with --format wav"
               : !options->output ? "a folder needs -o, with the folder to write into"
                                  : NULL;
    }
    if (options->wav && outputs_are_one(options->output, options->wav)) {
        return options->output ? "-o and --wav name the same file"
                               : "standard output and --wav are the same file; for the sound "
                                 "alone, give --format wav";
    }
    return NULL;
}

/* Returns false after saying why the outputs cannot be as the options ask. */
static bool check_outputs(const Job *job) {
    const Options *options = job->options;
    const char *misuse = misuse_of(job);
    if (misuse) {
        fprintf(stderr, "bmld: %s\n", misuse);
        return false;
    }
    bool names_format = options->output && !options->format && !job->is_for_folder;
    return (!names_format || file_ending_is_written(options->output)) &&
           (!options->wav || file_ending_fits(options->wav, "wav", "wav"));
}

int command_render(const Options *options) {
    const char *path = options->operands[0];
    Job job = {options, options->format ? options->format : file_format_of(options->output),
               .is_for_folder = strcmp(path, "-") != 0 && is_folder(path)};
    if (!check_outputs(&job)) {
        return EXIT_USAGE;
    }
    quotas = limits_highest(); /* there are no other clients to protect */
    bool rendered =
        job.is_for_folder ? render_folder(&job) : render_file(&job, path, options->output);
    resources_clear(&job.shared);
    if (job.is_misused && !job.is_for_folder) {
        return EXIT_USAGE;
    }
    return rendered ? EXIT_SUCCESS : EXIT_FAILURE;
}
