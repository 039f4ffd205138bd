/* Places and meetings as gestures. SiGML may leave out which part of a hand touches, and never says
 * which way "close" is; both follow from how the hands are held. */
#pragma once

#include "bml/sigml/score/handshape.h"

typedef struct {
    Side side;
    Profile profile;
    Bearing pointing, roll; /* as `extfidir` and `palmor` */
} HandPose;

/* For a hand whose sign has said nothing yet. */
HandPose hand_pose_usual(Side side);

/* The roll that is meant by one with an I or an O, which name a way for the palm to face. */
Bearing hand_pose_flatten(const HandPose *pose, Bearing roll);

void contacts_write_place(const Locus *locus, const HandPose *pose, cJSON *gesture);

/* Returns whether both hands move. */
bool contacts_write_meeting(const Rendezvous *rendezvous, const HandPose *own,
                            const HandPose *other, cJSON *gesture);
