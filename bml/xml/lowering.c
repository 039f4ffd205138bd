#include "bml/xml/lowering.h"

#include <assert.h>
#include <string.h>

Lowering lowering_begin(const BmlContext *context, const XmlNode *root, Report *report) {
    Lowering lowering = {context, report, .message = memory_checked(cJSON_CreateObject())};
    cJSON_AddStringToObject(lowering.message, "type", "behaviours");
    lowering.data = memory_checked(cJSON_AddArrayToObject(lowering.message, "data"));
    ARRAY_PUSH(lowering.source_map, (SourceMapping){lowering.message, .position = root->position});
    return lowering;
}

void lowering_clear(Lowering *lowering) {
    cJSON_Delete(lowering->message);
    free(lowering->source_map.items);
    free(lowering->entry_mappings.items);
    *lowering = (Lowering){0};
}

void lowering_map_part(Lowering *lowering, const cJSON *part, const XmlNode *source) {
    assert(lowering->entry_mappings.count > 0);
    ARRAY_PUSH(lowering->source_map, (SourceMapping){part, .position = source->position});
}

static cJSON *add_entry(Lowering *lowering, const XmlNode *source) {
    cJSON *entry = memory_checked(cJSON_CreateObject());
    cJSON_AddItemToArray(lowering->data, entry);
    ARRAY_PUSH(lowering->entry_mappings, lowering->source_map.count);
    lowering_map_part(lowering, entry, source);
    return entry;
}

cJSON *lowering_add(Lowering *lowering, const XmlNode *source, const char *type) {
    cJSON *behaviour = add_entry(lowering, source);
    cJSON_AddStringToObject(behaviour, "type", type);
    lowering->behaviour_count++;
    return behaviour;
}

void lowering_add_gloss(Lowering *lowering, const XmlNode *source, const char *gloss) {
    cJSON_AddStringToObject(add_entry(lowering, source), "gloss", gloss);
}

void lowering_keep_element(Lowering *lowering, const XmlNode *source, const char *name,
                           const char *attribute) {
    assert(lowering->entry_mappings.count > 0);
    size_t last = lowering->entry_mappings.items[lowering->entry_mappings.count - 1];
    SourceMapping *mapping = &lowering->source_map.items[last];
    mapping->element = name;
    mapping->attribute = attribute;
    mapping->value = attribute ? xml_attribute(source, attribute) : "";
    assert(mapping->value);
}

void lowering_remove_last(Lowering *lowering) {
    assert(lowering->entry_mappings.count > 0);
    lowering->source_map.count = lowering->entry_mappings.items[--lowering->entry_mappings.count];
    cJSON *last = (cJSON *)lowering->source_map.items[lowering->source_map.count].json;
    cJSON_Delete(cJSON_DetachItemViaPointer(lowering->data, last));
}

bool lowering_is_full(const Lowering *lowering) {
    return lowering->behaviour_count > lowering->context->dialect.max_behaviours;
}

void lowering_warn(Lowering *lowering, const XmlNode *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(lowering->report, source->position, format, arguments);
    va_end(arguments);
}

/* `step` is the rest of a JSON Pointer, from a key or an index on. */
static const cJSON *follow(const cJSON *json, const char *step) {
    if (cJSON_IsArray(json)) {
        return cJSON_GetArrayItem(json, (int)strtol(step, NULL, 10));
    }
    char *key = memory_checked(strndup(step, strcspn(step, "/")));
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(json, key);
    free(key);
    return member;
}

/* Looks only at the mappings of the pointer's own entry, so a long message costs no more. */
static const SourceMapping *mapping_of(const Lowering *lowering, const char *pointer) {
    static const char prefix[] = "/data/";
    const SourceMapping *map = lowering->source_map.items;
    if (strncmp(pointer, prefix, strlen(prefix)) != 0) {
        return map;
    }
    pointer += strlen(prefix);
    size_t entry = strtoul(pointer, NULL, 10);
    assert(entry < lowering->entry_mappings.count);
    size_t first = lowering->entry_mappings.items[entry];
    size_t end = entry + 1 < lowering->entry_mappings.count
                     ? lowering->entry_mappings.items[entry + 1]
                     : lowering->source_map.count;
    const SourceMapping *innermost = &map[first];
    for (const cJSON *json = map[first].json; json && (pointer = strchr(pointer, '/'));) {
        json = follow(json, ++pointer);
        for (size_t i = first + 1; i < end; i++) {
            innermost = map[i].json == json ? &map[i] : innermost;
        }
    }
    return innermost;
}

void lowering_trace(Lowering *lowering, const Report *of_json) {
    ARRAY_FOREACH(issue, of_json->issues) {
        lowering->report->category = issue_category(issue);
        lowering->report->subject = issue_subject(issue);
        xml_report(lowering->report, mapping_of(lowering, issue->path)->position, "%s",
                   issue->message);
    }
    lowering->report->category = FAULT_OTHER;
    lowering->report->subject = NULL;
}

static void trace_place(const Lowering *lowering, char **place) {
    if (*place) {
        TextPosition position = mapping_of(lowering, *place)->position;
        free(*place);
        *place = memory_format(XML_PATH_FORMAT, position.line, position.column);
    }
}

static SourceElement *copy_element(const SourceMapping *mapping) {
    if (!mapping->element) {
        return NULL;
    }
    size_t bytes = strlen(mapping->value) + 1;
    SourceElement *element = memory_allocate(sizeof *element + bytes);
    element->name = mapping->element;
    element->attribute = mapping->attribute;
    memcpy(element->value, mapping->value, bytes);
    return element;
}

void lowering_trace_places(const Lowering *lowering, Script *script) {
    ARRAY_FOREACH(behaviour, script->behaviours) {
        if (behaviour->place) {
            behaviour->element = copy_element(mapping_of(lowering, behaviour->place));
        }
        trace_place(lowering, &behaviour->place);
        trace_place(lowering, &behaviour->target_place);
        ARRAY_FOREACH(pin, behaviour->pins) {
            trace_place(lowering, &pin->place);
        }
    }
}
