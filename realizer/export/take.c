#include "realizer/export/take.h"

#include "base/json/field.h"
#include "base/json/syntax.h"
#include "realizer/avatar/vrm.h"
#include "realizer/character.h"

#include <assert.h>
#include <locale.h>
#include <string.h>

/* ---- Faces with standard weights ---- */

static const char *const preset_names[PRESET_COUNT] = {
    "aa",    "ih",  "ou",        "ee",     "oh",       "blinkLeft", "blinkRight", "happy",
    "angry", "sad", "surprised", "lookUp", "lookDown", "lookLeft",  "lookRight"};

ArkitName arkit_name(int shape) {
    assert(shape >= 0 && shape < ARKIT_COUNT);
    ArkitName name;
    snprintf(name.text, sizeof name.text, "%c%s", shape_names[shape][0] - 'a' + 'A',
             shape_names[shape] + 1);
    return name;
}

/* Built as for a VRM that has only the presets and no eye bones. */
static FaceMap face_map_of_presets(void) {
    Skeleton boneless = skeleton_create(NULL);
    FaceMapper mapper = mapper_create(NULL);
    vrm_read_face((Vrm){0}, NULL, &mapper);
    for (const char *const *name = preset_names; name < preset_names + PRESET_COUNT; name++) {
        mapper_add_expression(&mapper, (FaceTarget){*name, .expression = *name, .rules.max = 1});
    }
    mapper_match_names(&mapper);
    mapper_complete(&mapper, &boneless);
    FaceMap map = mapper_build(&mapper);
    assert(map.weights.count == PRESET_COUNT);
    mapper_clear(&mapper);
    return map;
}

static FaceMap face_map_of_arkit(void) {
    FaceMap map = face_map_of_shapes();
    while (map.weights.count > ARKIT_COUNT) {
        free(map.weights.items[--map.weights.count].name);
    }
    ARRAY_KEEP(link, map.links, link->weight < ARKIT_COUNT);
    return map;
}

BmlRig *bml_rig_create_standard(const char *weights) {
    bool is_arkit = strcmp(weights, "arkit") == 0;
    if (!is_arkit && strcmp(weights, "presets") != 0) {
        return NULL;
    }
    BmlRig *rig = bml_rig_create_human();
    face_map_clear(&rig->face);
    rig->face = is_arkit ? face_map_of_arkit() : face_map_of_presets();
    return rig;
}

/* ---- Collecting ---- */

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
        ARRAY_FOREACH(segment, take->sounds) {
            free(segment->samples.items);
        }
        free(take->sounds.items);
        report_clear(&take->errors);
        free(take->frames.items);
        free(take->weights.items);
        free(take);
    }
}

void bml_take_add_frame(BmlTake *take, const BmlCharacter *character, BmlTime time) {
    TakeFrame frame = {.time = time};
    BmlPose pose = {.weights = frame.arkit};
    body_sample(&character->body, &take->arkit, time, &pose);
    memcpy(&frame.gaze, pose.joints[JOINT_LEFT_EYE], sizeof frame.gaze);

    pose.weights = frame.presets;
    body_sample(&character->body, &take->presets, time, &pose);

    const FaceMap *own = &bml_avatar_rig(take->avatar)->face;
    for (size_t i = 0; i < own->weights.count; i++) {
        ARRAY_PUSH(take->weights, 0);
    }
    pose.weights =
        take->weights.items ? take->weights.items + take->frames.count * own->weights.count : NULL;
    body_sample(&character->body, own, time, &pose);
    memcpy(frame.joints, pose.joints, sizeof frame.joints);
    bml_character_sample_hips(character, time, frame.hips.raw);
    ARRAY_PUSH(take->frames, frame);
}

/* ---- Exporting ---- */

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
    {"name", .type = FIELD_CUSTOM, .offset = offsetof(ExportOptions, name), .read = read_name},
    {"expressions", .type = FIELD_WORD, .offset = offsetof(ExportOptions, expressions), .words = &expression_sets},
    {"from", .type = FIELD_CUSTOM, .offset = offsetof(ExportOptions, from), .read = read_seconds},
    {"until", .type = FIELD_CUSTOM, .offset = offsetof(ExportOptions, until), .read = read_seconds},
    {0},
}}};
// clang-format on

/* Returns the JSON that the options' name is borrowed from. */
static cJSON *read_options(BmlTake *take, const BmlAvatarFiles *model, const char *text) {
    take->options = (ExportOptions){model, "bmld", EXPRESSIONS_PRESETS, 0, take->sound_end};
    if (take->frames.count > 0) {
        take->options.from = take->frames.items[0].time;
        take->options.until =
            later(take->frames.items[take->frames.count - 1].time, take->sound_end);
    }
    cJSON *json = text ? json_parse_file((BmlBytes){text, strlen(text)}, &take->errors) : NULL;
    Reader reader = {&take->errors, "", .is_strict = true};
    if (cJSON_IsObject(json)) {
        form_read(reader, &options_form, json, NULL, &take->options, NULL);
    } else if (json) {
        reader_refuse(reader, NULL, "the options must be a JSON object");
    }
    return json;
}

/* The embedder's locale may have a decimal comma, so the writer runs in the C locale. */
static BmlBytes write_frames(BmlTake *take, FormatWriter *write) {
    if (take->frames.count == 0) {
        report_add(&take->errors, NULL, "the take has no frames");
        return (BmlBytes){0};
    }
    TextStream stream;
    locale_t former = uselocale(memory_checked(newlocale(LC_ALL_MASK, "C", NULL)));
    write(take, text_stream_open(&stream));
    freelocale(uselocale(former));
    memory_checked(ferror(stream.file) ? NULL : stream.file); /* only if out of memory */
    char *data = text_stream_close(&stream);
    if (take->errors.issues.count > 0) {
        free(data);
        return (BmlBytes){0};
    }
    return (BmlBytes){data, stream.length};
}

static BmlBytes write_format(BmlTake *take, const char *format) {
    static const struct {
        const char *name;
        FormatWriter *write;
    } writers[] = {
        {"glb", glb_write}, {"vrma", vrma_write}, {"bvh", bvh_write}, {"csv", csv_write}};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (token_is(token_of(format), writers[i].name)) {
            return write_frames(take, writers[i].write);
        }
    }
    if (token_is(token_of(format), "wav")) {
        return wav_write(take);
    }
    report_add(&take->errors, PATH_WHOLE("format"), "\"%s\" is not glb, vrma, bvh, csv or wav",
               excerpt(format).text);
    return (BmlBytes){0};
}

BmlBytes bml_take_export(BmlTake *take, const char *format, const BmlAvatarFiles *model,
                         const char *options) {
    report_clear(&take->errors);
    cJSON *json = read_options(take, model, options);
    BmlBytes file = take->errors.issues.count == 0 ? write_format(take, format) : (BmlBytes){0};
    assert((file.data != NULL) == (take->errors.issues.count == 0));
    cJSON_Delete(json);
    return file;
}
