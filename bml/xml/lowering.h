/* What a reader of an XML format makes: the equivalent JSON message, and for its parts the elements
 * that they came from. The JSON reader then reads it, and its issues are traced back. */
#pragma once

#include "bml/xml/document.h"

#include <cJSON.h>

typedef struct {
    const cJSON *json;
    TextPosition position;
} Origin;

typedef struct {
    const BmlContext *context;
    Report *report; /* for the reader's own issues */
    cJSON *message; /* {"type":"behaviours","data":[...]}; a reader may add keys */
    cJSON *data;
    size_t behaviour_count;
    ARRAY(Origin) origins;
} Lowering;

/* A message with no behaviours yet, which is traced to `root`. */
Lowering lowering_begin(const BmlContext *context, const XmlNode *root, Report *report);
void lowering_clear(Lowering *lowering);

/* Appends {"type": type} to the data, traced to `source`, and returns it to be filled in. */
cJSON *lowering_add(Lowering *lowering, const XmlNode *source, const char *type);

/* Whether it has so many behaviours that the JSON reader will refuse it, and more are wasted work.
 */
bool lowering_is_full(const Lowering *lowering);

/* Removes the behaviour that was added last. */
void lowering_take_back(Lowering *lowering, cJSON *behaviour);

/* Traces any part of the message, and what is in it, to `source`. */
void lowering_note(Lowering *lowering, const cJSON *json, const XmlNode *source);

void lowering_warn(Lowering *lowering, const XmlNode *source, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds the JSON reader's issues with the message to the lowering's report, each at the position of
 * the innermost part that was traced. */
void lowering_trace(Lowering *lowering, const Report *of_json);

/* The same for the places that a script keeps, for what is found wrong when it meets a character.
 */
void lowering_trace_places(const Lowering *lowering, Script *script);
