/* What the readers of a definition's parts share. Each returns false after reporting why. */
#pragma once

#include "base/json/lookup.h"
#include "bml/model/behaviour.h"
#include "realizer/face2d/definition/definition.h"

enum { MAX_LIST_ITEMS = 256, MAX_FACE_NAME_BYTES = MAX_ANIMATION_NAME_BYTES };

/* A Reader's context. */
typedef struct {
    BmlFace *face;
    float ticks_a_second;

    /* The rule that is being read: its layers, and the frames that they all have. */
    uint64_t layers;
    bool names_frames;
    int frames[MAX_LIST_ITEMS];
    size_t frame_count;
} FaceReading;

static inline FaceReading *reading_of(Value value) {
    return value.reader.context;
}

/* Schema fragments for fields. */
#define DEFINED(name) "{'$ref':'#/definitions/" name "'}"
#define LIST_OF(item) "{'type':'array','minItems':1,'maxItems':256,'items':" item "}"
#define ONE_OR_MORE(item) "{'anyOf':[" item "," LIST_OF(item) "]}"
#define CUSTOM(reader, fragment) .type = FIELD_CUSTOM, .read = (reader), .schema = (fragment)

/* Calls `read` with each item of an array, so that all their mistakes are told at once. */
bool read_list(Value value, bool (*read)(Value, void *), void *out);

/* The same, but one item may also stand alone. */
bool read_one_or_more(Value value, bool (*read)(Value, void *), void *out);

/* Reads `value` as if `field` described it. */
bool read_as(Value value, const Field *field, void *out);

/* Reads an object with `form`, on top of its defaults. */
bool read_form(Value value, const Form *form, void *out);

/* A name that can stand in an SVG id, as a `const char *` that is borrowed from the tree. */
bool read_name(Value value, void *out);

/* The index of `name` in `names`, where a copy is added if it is new. */
int name_set_add(NameSet *names, const char *name);

/* ---- layers.c ---- */

extern const Form layer_form;

/* Adds a layer to the face. */
bool read_layer(Value value, void *unused);

/* Reads a rule's "layers" into the FaceReading. Call it first: they decide which frames it has. */
bool read_layers_of_rule(Value rule);

/* ---- looks.c: these fields fill an Appearance that is the first member of its struct ---- */

extern const Field look_fields[];
extern const Form source_form;

void look_clear(Appearance *look);

/* ---- rules.c ---- */

extern const Form rule_form, condition_form, interval_form, keyframe_form, hold_form;

/* Adds a rule to the face. `is_override` points to a bool. */
bool read_rule(Value value, void *is_override);
void rule_clear(Rule *rule);

/* ---- conditions.c ---- */

/* Adds a condition to the Rule at `rule`. */
bool read_condition(Value value, void *rule);
