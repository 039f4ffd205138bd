#include "realizer/export/take.h"

#include "base/clock.h"
#include "base/json/field.h"
#include "base/json/syntax.h"

#include <locale.h>

BmlTake *bml_take_create(const BmlAvatar *avatar, double fps) {
    Take *take = memory_allocate(sizeof *take);
    *take = (Take){avatar, fps, .faces = standard_faces_create()};
    return take;
}

void bml_take_destroy(BmlTake *take) {
    if (take) {
        standard_faces_destroy(take->faces);
        soundtrack_clear(&take->soundtrack);
        report_clear(&take->errors);
        free(take->frames.items);
        free(take->weights.items);
        free(take);
    }
}

void bml_take_add_frame(BmlTake *take, const BmlCharacter *character, BmlTime time) {
    size_t first = take->weights.count;
    for (int i = 0; i < bml_rig_weight_count(take_rig(take)); i++) {
        ARRAY_PUSH(take->weights, 0);
    }
    float *weights = take->weights.items ? take->weights.items + first : NULL;
    ARRAY_PUSH(take->frames, snapshot_take(character, take_rig(take), take->faces, time, weights));
}

void bml_take_add_sound(BmlTake *take, const BmlSound *sound) {
    soundtrack_add(&take->soundtrack, sound);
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
    {"name", .type = FIELD_CUSTOM, .offset = offsetof(Take, name), .read = read_name},
    {"expressions", .type = FIELD_WORD, .offset = offsetof(Take, expressions), .words = &expression_sets},
    {"from", .type = FIELD_CUSTOM, .offset = offsetof(Take, from), .read = read_seconds},
    {"until", .type = FIELD_CUSTOM, .offset = offsetof(Take, until), .read = read_seconds},
    {0},
}}};
// clang-format on

/* Returns the JSON that the take's name is borrowed from. */
static cJSON *read_options(Take *take, const char *text) {
    const Snapshot *frames = take->frames.items;
    take->name = "bmld";
    take->expressions = EXPRESSIONS_PRESETS;
    take->from = frames ? frames->time : 0;
    take->until =
        later(frames ? frames[take->frames.count - 1].time : 0, soundtrack_end(&take->soundtrack));
    cJSON *json = text ? json_parse_file((BmlBytes){text, strlen(text)}, &take->errors) : NULL;
    Reader reader = {&take->errors, "", .is_strict = true};
    if (cJSON_IsObject(json)) {
        form_read(reader, &options_form, json, NULL, take, &(Given){0});
    } else if (json) {
        reader_refuse(reader, NULL, "the options must be a JSON object");
    }
    return json;
}

/* The embedder's locale may have a decimal comma, so the writer runs in the C locale. */
static BmlBytes write_frames(Take *take, TakeWriter *write) {
    if (take->frames.count == 0) {
        report_add(&take->errors, NULL, "the take has no frames");
        return (BmlBytes){0};
    }
    char *data = NULL;
    size_t length = 0;
    FILE *out = memory_checked(open_memstream(&data, &length));
    locale_t former = uselocale(memory_checked(newlocale(LC_ALL_MASK, "C", NULL)));
    write(take, out, &take->errors);
    freelocale(uselocale(former));
    bool is_whole = !ferror(out);
    memory_checked(fclose(out) == 0 && is_whole ? data : NULL);
    if (take->errors.issues.count > 0) {
        free(data);
        return (BmlBytes){0};
    }
    return (BmlBytes){data, length};
}

static BmlBytes write_format(Take *take, const char *format) {
    static const struct {
        const char *name;
        TakeWriter *write;
    } writers[] = {
        {"glb", glb_write}, {"vrma", vrma_write}, {"bvh", bvh_write}, {"csv", csv_write}};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (token_is(token_of(format), writers[i].name)) {
            return write_frames(take, writers[i].write);
        }
    }
    if (token_is(token_of(format), "wav")) {
        return soundtrack_write(&take->soundtrack, take->from, take->until, &take->errors);
    }
    report_add(&take->errors, PATH_WHOLE("format"), "\"%s\" is not glb, vrma, bvh, csv or wav",
               excerpt(format).text);
    return (BmlBytes){0};
}

BmlBytes bml_take_export(BmlTake *take, const char *format, const BmlAvatarFiles *model,
                         const char *options) {
    report_clear(&take->errors);
    take->model = model;
    cJSON *json = read_options(take, options);
    BmlBytes file = take->errors.issues.count == 0 ? write_format(take, format) : (BmlBytes){0};
    cJSON_Delete(json);
    return file;
}
