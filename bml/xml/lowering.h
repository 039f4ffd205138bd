/* What a reader of an XML format produces: the equivalent JSON message, and a source map from the
 * message's parts to the elements that they came from. The JSON reader then reads the message, and
 * the map gives its issues a line and a column. */
#pragma once

#include "base/xml/document.h"
#include "bml/language/fault.h"
#include "bml/model/message.h"

#include <cJSON.h>

typedef struct {
    const cJSON *json;
    TextPosition position;
    const char *element, *attribute, *value; /* see lowering_keep_element */
} SourceMapping;

typedef struct {
    const BmlContext *context;
    Report *report; /* for the XML reader's own issues */
    cJSON *message; /* {"type":"behaviours","data":[...]}; a reader may add keys */
    cJSON *data;    /* only the functions below add or remove its entries */
    size_t behaviour_count;

    /* The message's mapping, and then that of each entry of `data`, followed by its parts'. */
    ARRAY(SourceMapping) source_map;
    ARRAY(size_t) entry_mappings; /* by entry of `data`: its index in `source_map` */
} Lowering;

/* Starts a message with no behaviours, mapped to `root`. Release it with lowering_clear. */
Lowering lowering_begin(const BmlContext *context, const XmlNode *root, Report *report);
void lowering_clear(Lowering *lowering);

/* Appends {"type": type} to the data, mapped to `source`, and returns it to be filled in. */
cJSON *lowering_add(Lowering *lowering, const XmlNode *source, const char *type);

/* Appends {"gloss": gloss}, which labels the behaviours of a sign and is not one itself. */
void lowering_add_gloss(Lowering *lowering, const XmlNode *source, const char *gloss);

/* Maps a part of the last behaviour, with all that the part holds, to `source`. */
void lowering_map_part(Lowering *lowering, const cJSON *part, const XmlNode *source);

/* Has the last behaviour keep a SourceElement. `name` and `attribute` are static, and the value is
 * that of `source`. `attribute` may be NULL. */
void lowering_keep_element(Lowering *lowering, const XmlNode *source, const char *name,
                           const char *attribute);

/* Deletes the last behaviour. It still counts towards the limit. */
void lowering_remove_last(Lowering *lowering);

/* Whether the message is past the limit of behaviours, so that adding more is wasted work. */
bool lowering_is_full(const Lowering *lowering);

void lowering_warn(Lowering *lowering, const XmlNode *source, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Copies the JSON reader's issues to the lowering's report. Each JSON Pointer becomes the position
 * of the innermost mapped part that it passes through. */
void lowering_trace(Lowering *lowering, const Report *of_json);

/* Likewise replaces the JSON Pointers that a script keeps for the scheduler's warnings, and gives
 * its behaviours their elements. The XML tree must still exist. */
void lowering_trace_places(const Lowering *lowering, Script *script);
