/* What the files of the BML 1.0 reader share. */
#pragma once

#include "bml/standard/standard.h"

/* Each id is held against those before it. */
enum { MAX_NOTED_ELEMENTS = 3 * MAX_PLANNED };

/* One element of the block, and the behaviour that it is becoming. */
typedef struct {
    Lowering *lowering;
    const XmlNode *node;
    cJSON *json;
    bool is_required; /* and so is each of its parts */
} Element;

/* ---- attributes.c ---- */

/* A range for standard_number. */
extern const double standard_any_number[2];

/* Whether `name` is among `names`, each of which has a space before and after it. */
bool standard_lists(const char *names, const char *name);

/* Whether it is in the standard's namespace, in that of its core extensions, or in none. */
bool standard_owns(const XmlNode *node);
bool standard_is(const XmlNode *node, const char *name);

/* Reports under the id of the behaviour that is being read. Returns false. */
bool standard_warn(Lowering *lowering, const XmlNode *node, Fault fault, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Of an element that cannot be where it is. */
void standard_warn_of_element(Lowering *lowering, const XmlNode *node);

/* Of each attribute that is not among the names, which have a space before and after each. */
void standard_warn_of_attributes(Lowering *lowering, const XmlNode *node, const char *known);

/* NULL, after a warning, if it is absent or blank. */
const char *standard_require(Lowering *lowering, const XmlNode *node, const char *name);

/* `usual` if it is absent. Returns false, after a warning, if it is not a number in the range. */
bool standard_number(Lowering *lowering, const XmlNode *node, const char *name,
                     const double range[2], double usual, double *number);

/* A sync reference as the JSON reader takes it. */
cJSON *standard_sync(Lowering *lowering, const XmlNode *node, const char *text);

/* ---- One for each kind of element. Each returns false after saying why it is dropped. ---- */

bool standard_lower_face_lexeme(Element element);
bool standard_lower_face_facs(Element element);
bool standard_lower_face(Element element);
bool standard_lower_speech(Element element);
bool standard_lower_posture(Element element);

/* ---- constraints.c ---- */

/* Call it when every behaviour has been lowered. Returns false if any part of it is dropped. */
bool standard_lower_constraint(Lowering *lowering, const XmlNode *constraint, bool is_required);
