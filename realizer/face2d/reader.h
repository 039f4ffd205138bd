/* Shared by the readers of a definition's parts. Each returns false after reporting an error. */
#pragma once

#include "base/json/lookup.h"
#include "bml/model/behaviour.h"
#include "realizer/face2d/definition.h"

enum { MAX_LIST_ITEMS = 256, MAX_FACE_NAME_BYTES = MAX_ANIMATION_NAME_BYTES };

/* A Reader's context. */
typedef struct {
    BmlFace *face;
    float ticks_per_second;

    /* The rule that is being read: its layers, and the frames that they all have. */
    uint64_t layers;
    bool names_frames;
    int frames[MAX_LIST_ITEMS];
    size_t frame_count;
} FaceReader;

static inline FaceReader *face_reader_of(Value value) {
    return value.reader.context;
}

/* Makes the face the owner of `memory`, and returns it. */
static inline void *face_keep(Value value, void *memory) {
    return pool_add(&face_reader_of(value)->face->pool, memory);
}

#define VALUE_MEMBER(object, item)                                                                 \
    value_element(object, item, PATH_KEY((object).path, (item)->string))

/* Schema fragments for fields. */
#define DEFINED(name) "{'$ref':'#/definitions/" name "'}"
#define LIST_OF(item) "{'type':'array','minItems':1,'maxItems':256,'items':" item "}"
#define ONE_OR_MORE(item) "{'anyOf':[" item "," LIST_OF(item) "]}"
#define CUSTOM(reader, fragment) .type = FIELD_CUSTOM, .read = (reader), .schema = (fragment)

/* Calls `read` with each item of an array. Goes on past a mistake, so that all are reported. */
bool read_list(Value value, bool (*read)(Value, void *), void *out);

/* The same, but one item may also stand alone. */
bool read_one_or_more(Value value, bool (*read)(Value, void *), void *out);

/* Reads `value` as if `field` described it. */
bool read_as(Value value, const Field *field, void *out);

/* Reads an object with `form`, on top of its defaults. */
bool read_form(Value value, const Form *form, void *out);

/* A name that is valid in an SVG id, as a `const char *` borrowed from the JSON. */
bool read_name(Value value, void *out);

/* The index of `name` in `names`, where a copy is added if it is new. */
int name_set_add(Value value, NameSet *names, const char *name);

/* The name of a layer that has been read, as its index in an `int`. */
bool read_layer_name(Value value, void *out);

/* These fill the PropertySources that is the first member of the struct being read. */
extern const Field property_fields[];
extern const Form source_form;

/* ---- read_rule.c ---- */

extern const Form rule_form, condition_form, interval_form, keyframe_form, hold_form;

/* Adds a rule to the face. `is_override` points to a bool. */
bool read_rule(Value value, void *is_override);
