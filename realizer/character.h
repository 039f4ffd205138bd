/* What the daemon needs of a character beyond libbml.h. */
#pragma once

#include "bml/message.h"
#include "bml/timeline/timeline.h"

const Timeline *character_timeline_view(const BmlCharacter *character);

/* For changes at the time last advanced to, which the next advance takes up. */
Timeline *character_timeline(BmlCharacter *character);
