/* Writes steps as gesture behaviours. The behaviours name the RIGHT and LEFT hands and are mirrored
 * already, so they do not depend on the character's `config`. */
#pragma once

#include "bml/sigml/steps.h"

/* Adds a behaviour for each step, in order of time. Every step has been released. */
void gestures_write(Lowering *lowering, const StepList *steps);

/* ---- handshape.c: the attributes of a <handconfig> that shape the fingers ---- */

/* Whether the element names a handshape that is known. */
bool handshape_is_named(Element element);

/* The points with which a handshape touches things, where the sign does not name one. */
typedef struct {
    int main_finger; /* 2 to 5 */
    Contact front;   /* the foremost where the palm faces */
    Contact end;     /* the foremost along the extfidir */
    bool is_pointed; /* one or two fingers stand out, or the fingertips are gathered */
} ShapeContacts;

extern const ShapeContacts flat_hand_contacts;

/* Adds the keys of a STEP_HANDSHAPE to a gesture. */
ShapeContacts handshape_write(Lowering *lowering, const Step *step, cJSON *gesture);
