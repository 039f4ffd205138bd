/* A take: frames and sound collected from a character, and the choice of a writer for them. */
#include "base/clock.h"
#include "base/json/field.h"
#include "base/json/syntax.h"
#include "libbml.h"
#include "realizer/character.h"
#include "realizer/export/formats.h"
#include "realizer/export/wav.h"

#include <assert.h>
#include <locale.h>

struct BmlTake {
    const BmlAvatar *avatar;
    double fps;
    FaceMap arkit, presets;
    ARRAY(TakeFrame) frames;
    ARRAY(float) weights; /* all of the avatar's, for each frame in turn */
    AudioTrack audio_track;
    Report errors;
};

BmlTake *bml_take_create(const BmlAvatar *avatar, double fps) {
    assert(bml_avatar_rig(avatar) && fps > 0);
    BmlTake *take = memory_allocate(sizeof *take);
    *take = (BmlTake){avatar, fps, face_map_of_arkit(), .presets = face_map_of_presets()};
    return take;
}

void bml_take_destroy(BmlTake *take) {
    if (take) {
        face_map_clear(&take->arkit);
        face_map_clear(&take->presets);
        audio_track_clear(&take->audio_track);
        report_clear(&take->errors);
        free(take->frames.items);
        free(take->weights.items);
        free(take);
    }
}

void bml_take_add_frame(BmlTake *take, const BmlCharacter *character, BmlTime time) {
    TakeFrame frame = {.time = time};
    BmlPose pose = {.weights = frame.arkit};
    character_sample_as(character, &take->arkit, time, &pose);
    memcpy(&frame.gaze, pose.joints[JOINT_LEFT_EYE], sizeof frame.gaze);

    pose.weights = frame.presets;
    character_sample_as(character, &take->presets, time, &pose);

    const FaceMap *own = &bml_avatar_rig(take->avatar)->face;
    for (size_t i = 0; i < own->weights.count; i++) {
        ARRAY_PUSH(take->weights, 0);
    }
    pose.weights =
        take->weights.items ? take->weights.items + take->frames.count * own->weights.count : NULL;
    character_sample_as(character, own, time, &pose);
    memcpy(frame.joints, pose.joints, sizeof frame.joints);
    bml_character_sample_hips(character, time, frame.hips.raw);
    ARRAY_PUSH(take->frames, frame);
}

void bml_take_add_sound(BmlTake *take, const BmlSound *sound) {
    audio_track_add(&take->audio_track, sound);
}

const BmlIssue *bml_take_errors(const BmlTake *take, size_t *count) {
    *count = take->errors.issues.count;
    return take->errors.issues.items;
}

/* Not FIELD_TEXT, which refuses the empty name of a file called ".glb". */
static bool read_name(Value value, void *out) {
    *(const char **)out = cJSON_GetStringValue(value.json);
    return cJSON_IsString(value.json) || value_refuse(value, "a string");
}

/* Not FIELD_TIME, which has the range of a block's times: a recording may run for weeks. */
static bool read_seconds(Value value, void *out) {
    const double most_seconds = 1e12;
    double seconds = 0;
    if (!json_as_number(value.json, &seconds) || seconds < 0 || seconds > most_seconds) {
        return value_refuse(value, "a number of seconds from 0 to 1e12");
    }
    *(BmlTime *)out = time_from_seconds(seconds);
    return true;
}

// clang-format off
static const Vocabulary expression_sets = {"set of expressions", .words = (const Word[]){
    {"presets", EXPRESSIONS_PRESETS}, {"arkit", EXPRESSIONS_ARKIT}, {"both", EXPRESSIONS_BOTH}, {0}}};

static const Form options_form = {.tables = {(const Field[]){
    {"name", .type = FIELD_CUSTOM, .offset = offsetof(ExportJob, name), .read = read_name},
    {"expressions", .type = FIELD_WORD, .offset = offsetof(ExportJob, expressions), .words = &expression_sets},
    {"from", .type = FIELD_CUSTOM, .offset = offsetof(ExportJob, from), .read = read_seconds},
    {"until", .type = FIELD_CUSTOM, .offset = offsetof(ExportJob, until), .read = read_seconds},
    {0},
}}};
// clang-format on

/* Returns the JSON that the job's name is borrowed from. */
static cJSON *read_options(ExportJob *job, const char *text) {
    cJSON *json = text ? json_parse_file((BmlBytes){text, strlen(text)}, job->errors) : NULL;
    Reader reader = {job->errors, "", .is_strict = true};
    if (cJSON_IsObject(json)) {
        form_read(reader, &options_form, json, NULL, job, &(Given){0});
    } else if (json) {
        reader_refuse(reader, NULL, "the options must be a JSON object");
    }
    return json;
}

/* The embedder's locale may have a decimal comma, so the writer runs in the C locale. */
static BmlBytes write_frames(ExportJob *job, FormatWriter *write) {
    if (job->frame_count == 0) {
        report_add(job->errors, NULL, "the take has no frames");
        return (BmlBytes){0};
    }
    char *data = NULL;
    size_t length = 0;
    job->out = memory_checked(open_memstream(&data, &length));
    locale_t former = uselocale(memory_checked(newlocale(LC_ALL_MASK, "C", NULL)));
    write(job);
    freelocale(uselocale(former));
    bool is_whole = !ferror(job->out); /* a stream in memory fails only for want of memory */
    memory_checked(fclose(job->out) == 0 && is_whole ? data : NULL);
    if (job->errors->issues.count > 0) {
        free(data);
        return (BmlBytes){0};
    }
    return (BmlBytes){data, length};
}

static BmlBytes write_format(const BmlTake *take, ExportJob *job, const char *format) {
    static const struct {
        const char *name;
        FormatWriter *write;
    } writers[] = {
        {"glb", glb_write}, {"vrma", vrma_write}, {"bvh", bvh_write}, {"csv", csv_write}};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (token_is(token_of(format), writers[i].name)) {
            return write_frames(job, writers[i].write);
        }
    }
    if (token_is(token_of(format), "wav")) {
        return audio_track_write(&take->audio_track, job->from, job->until, job->errors);
    }
    report_add(job->errors, PATH_WHOLE("format"), "\"%s\" is not glb, vrma, bvh, csv or wav",
               excerpt(format).text);
    return (BmlBytes){0};
}

BmlBytes bml_take_export(BmlTake *take, const char *format, const BmlAvatarFiles *model,
                         const char *options) {
    const TakeFrame *frames = take->frames.items;
    size_t count = take->frames.count;
    ExportJob job = {
        take->avatar,
        bml_avatar_rig(take->avatar),
        model,
        take->fps,
        frames,
        count,
        take->weights.items,
        .name = "bmld",
        .expressions = EXPRESSIONS_PRESETS,
        .from = count ? frames->time : 0,
        .until = later(count ? frames[count - 1].time : 0, audio_track_end(&take->audio_track)),
        .errors = &take->errors};
    report_clear(&take->errors);
    cJSON *json = read_options(&job, options);
    BmlBytes file =
        take->errors.issues.count == 0 ? write_format(take, &job, format) : (BmlBytes){0};
    assert((file.data != NULL) == (take->errors.issues.count == 0));
    cJSON_Delete(json);
    return file;
}
