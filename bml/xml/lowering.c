#include "bml/xml/lowering.h"

#include <string.h>

Lowering lowering_begin(const BmlContext *context, const XmlNode *root, Report *report) {
    Lowering lowering = {context, report, .message = memory_checked(cJSON_CreateObject())};
    cJSON_AddStringToObject(lowering.message, "type", "behaviours");
    lowering.data = memory_checked(cJSON_AddArrayToObject(lowering.message, "data"));
    lowering_note(&lowering, lowering.message, root);
    return lowering;
}

void lowering_clear(Lowering *lowering) {
    cJSON_Delete(lowering->message);
    free(lowering->origins.items);
    *lowering = (Lowering){0};
}

void lowering_note(Lowering *lowering, const cJSON *json, const XmlNode *source) {
    ARRAY_PUSH(lowering->origins, (Origin){json, source->position});
}

cJSON *lowering_add(Lowering *lowering, const XmlNode *source, const char *type) {
    cJSON *behaviour = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(behaviour, "type", type);
    cJSON_AddItemToArray(lowering->data, behaviour);
    lowering_note(lowering, behaviour, source);
    lowering->behaviour_count++;
    return behaviour;
}

bool lowering_is_full(const Lowering *lowering) {
    return lowering->behaviour_count > lowering->context->dialect.max_behaviours;
}

void lowering_take_back(Lowering *lowering, cJSON *behaviour) {
    while (lowering->origins.items[--lowering->origins.count].json != behaviour) {
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(lowering->data, behaviour));
}

void lowering_warn(Lowering *lowering, const XmlNode *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(lowering->report, source->position, format, arguments);
    va_end(arguments);
}

/* `step` is a key or an index, and runs to the next slash. */
static const cJSON *follow(const cJSON *json, const char *step) {
    if (cJSON_IsArray(json)) {
        return cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10));
    }
    char *key = memory_checked(strndup(step, strcspn(step, "/")));
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(json, key);
    free(key);
    return member;
}

static TextPosition position_of(const Lowering *lowering, const char *pointer) {
    TextPosition position = lowering->origins.items[0].position;
    const cJSON *json = lowering->message;
    for (; json && (pointer = strchr(pointer, '/')); pointer++) {
        json = follow(json, pointer + 1);
        ARRAY_FOREACH(origin, lowering->origins) {
            position = origin->json == json ? origin->position : position;
        }
    }
    return position;
}

void lowering_trace(Lowering *lowering, const Report *of_json) {
    ARRAY_FOREACH(issue, of_json->issues) {
        lowering->report->category = issue_category(issue);
        lowering->report->subject = issue_subject(issue);
        xml_report(lowering->report, position_of(lowering, issue->path), "%s", issue->message);
    }
    lowering->report->category = FAULT_OTHER;
    lowering->report->subject = NULL;
}

static void trace_place(const Lowering *lowering, char **place) {
    if (*place) {
        TextPosition position = position_of(lowering, *place);
        free(*place);
        *place = memory_format(XML_PATH_FORMAT, position.line, position.column);
    }
}

void lowering_trace_places(const Lowering *lowering, Script *script) {
    ARRAY_FOREACH(behaviour, script->behaviours) {
        trace_place(lowering, &behaviour->place);
        trace_place(lowering, &behaviour->target_place);
        ARRAY_FOREACH(pin, behaviour->pins) {
            trace_place(lowering, &pin->place);
        }
    }
}
