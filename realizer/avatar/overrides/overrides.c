#include "realizer/avatar/overrides/overrides.h"

#include "base/json/syntax.h"
#include "realizer/avatar/overrides/section.h"

enum { VERSION = 1, MAX_OVERRIDES_BYTES = 1024 * 1024 };

// clang-format off
static const Vocabulary speech_routes = {"route", .words = (const Word[]){{"shapes", ROUTE_SHAPES}, {"visemes", ROUTE_VISEMES}, {0}}};
static const Vocabulary gaze_routes = {"route", .words = (const Word[]){{"bones", ROUTE_BONES}, {"shapes", ROUTE_SHAPES}, {0}}};

#define AT(kind, name) .type = FIELD_##kind, .offset = offsetof(Overrides, name), .strict = true
static const Form overrides_form = {.tables = {(const Field[]){
    {.name = "version", AT(WHOLE, version), .minimum = 1, .maximum = 1000000},
    {.name = "scale", AT(NUMBER, scale), .minimum = 1e-6, .maximum = 1e6},
    {.name = "speech", AT(WORD, speech), .words = &speech_routes},
    {.name = "gaze", AT(WORD, gaze), .words = &gaze_routes},
    {.name = "jawDegrees", AT(OPTIONAL, jaw_degrees), .minimum = 0, .maximum = 60},
    {.name = "bones", .type = FIELD_ELSEWHERE}, {.name = "shapes", .type = FIELD_ELSEWHERE},
    {.name = "gains", .type = FIELD_ELSEWHERE}, {.name = "sites", .type = FIELD_ELSEWHERE},
    {.name = "$schema", .type = FIELD_LABEL},
    {0},
}}};
// clang-format on

static Reader reader_of(const Overrides *overrides) {
    return (Reader){overrides->report, .consequence = ""};
}

bool overrides_read(Overrides *overrides, BmlBytes text, Report *report) {
    *overrides = (Overrides){.report = report};
    Reader reader = reader_of(overrides);
    if (!text.data) {
        return true;
    }
    if (text.length > MAX_OVERRIDES_BYTES) {
        return reader_refuse(reader, NULL, "the file is past the limit of %d bytes",
                             MAX_OVERRIDES_BYTES);
    }
    overrides->root = json_parse_file(text, report);
    if (!cJSON_IsObject(overrides->root)) {
        return overrides->root &&
               value_refuse((Value){reader, NULL, overrides->root, NULL}, "an object");
    }
    Given given;
    return form_read(reader, &overrides_form, overrides->root, NULL, overrides, &given) &&
           (overrides->version <= VERSION ||
            reader_refuse(reader, PATH_KEY(NULL, "version"),
                          "version %d is for a later bmld; this one reads version %d",
                          overrides->version, VERSION));
}

void overrides_clear(Overrides *overrides) {
    cJSON_Delete(overrides->root);
}

bool overrides_apply_section(const Overrides *overrides, const char *name,
                             bool (*apply)(Value, void *), void *subject) {
    const cJSON *section = overrides->root ? json_member(overrides->root, name) : NULL;
    const Path *path = PATH_KEY(NULL, section ? section->string : name);
    if (section && !cJSON_IsObject(section)) {
        return value_refuse((Value){reader_of(overrides), NULL, section, path}, "an object");
    }
    bool applied = true;
    for (const cJSON *item = section ? section->child : NULL;
         item && !report_is_full(overrides->report); item = item->next) {
        applied &=
            apply((Value){reader_of(overrides), NULL, item, PATH_KEY(path, item->string)}, subject);
    }
    return applied;
}
