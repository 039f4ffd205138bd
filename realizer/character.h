/* What the daemon needs of a character beyond libbml.h. */
#pragma once

#include "bml/model/message.h"
#include "bml/timeline/timeline.h"
#include "realizer/face/face_map.h"

/* As bml_character_sample, if the rig had that face. */
void character_sample_as(const BmlCharacter *character, const FaceMap *face, BmlTime time,
                         BmlPose *pose);

const Timeline *character_timeline_view(const BmlCharacter *character);

/* The one that the last progress was of, for as long as that is valid. */
const Block *character_reported_block(const BmlCharacter *character);

/* For changes at the time last advanced to, which the next advance takes up. */
Timeline *character_timeline(BmlCharacter *character);
