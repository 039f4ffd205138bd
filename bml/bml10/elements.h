/* What the files of the BML 1.0 reader share. */
#pragma once

#include "bml/bml10/bml10.h"

/* Each id is held against those before it. */
enum { MAX_NOTED_ELEMENTS = 3 * MAX_SCHEDULED };

/* One element of the block, and the behaviour that it is becoming. */
typedef struct {
    Lowering *lowering;
    const XmlNode *node;
    cJSON *json;
    bool is_required; /* and so is each of its parts */
} Element;

/* ---- attributes.c ---- */

/* A range for bml10_number. */
extern const double bml10_any_number[2];

/* Whether `name` is among `names`, each of which has a space before and after it. */
bool bml10_lists(const char *names, const char *name);

/* Whether it is in the standard's namespace, in that of its core extensions, or in none. */
bool bml10_owns(const XmlNode *node);
bool bml10_is(const XmlNode *node, const char *name);

/* Reports under the id of the behaviour that is being read. Returns false. */
bool bml10_warn(Lowering *lowering, const XmlNode *node, Fault fault, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Of an element that cannot be where it is. */
void bml10_warn_of_element(Lowering *lowering, const XmlNode *node);

/* Of each attribute that is not among the names, which have a space before and after each. */
void bml10_warn_of_attributes(Lowering *lowering, const XmlNode *node, const char *known);

/* NULL, after a warning, if it is absent or blank. */
const char *bml10_require(Lowering *lowering, const XmlNode *node, const char *name);

/* `usual` if it is absent. Returns false, after a warning, if it is not a number in the range. */
bool bml10_number(Lowering *lowering, const XmlNode *node, const char *name, const double range[2],
                  double usual, double *number);

/* A sync reference as the JSON reader takes it. */
cJSON *bml10_sync(Lowering *lowering, const XmlNode *node, const char *text);

/* ---- One for each kind of element. Each returns false after saying why it is dropped. ---- */

bool bml10_lower_face_lexeme(Element element);
bool bml10_lower_face_facs(Element element);
bool bml10_lower_face(Element element);
bool bml10_lower_speech(Element element);
bool bml10_lower_posture(Element element);

/* ---- constraints.c ---- */

/* Call it when every behaviour has been lowered. Returns false if any part of it is dropped. */
bool bml10_lower_constraint(Lowering *lowering, const XmlNode *constraint, bool is_required);
