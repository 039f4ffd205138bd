/* The fingers of a <handconfig>. */
#pragma once

#include "bml/sigml/attributes.h"
#include "bml/sigml/score/score.h"

/* Whether it says anything of the fingers. */
bool handshape_is_touched_on(Element element);

/* Whether it names a handshape that is known. */
bool handshape_is_named(Element element);

/* How the shape meets things. */
typedef struct {
    int finger;     /* the one that leads */
    Contact front;  /* where the palm faces */
    Contact end;    /* where the knuckles point */
    bool has_point; /* one or two fingers stand out, or the fingertips are gathered */
} Profile;

/* That of a flat hand, for when there is no shape. */
extern const Profile flat_profile;

/* Adds the keys of a STEP_SHAPE to a gesture. */
Profile handshape_write(Lowering *lowering, const Step *step, cJSON *gesture);
