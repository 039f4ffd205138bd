/* BML 1.0's feedback, for those who send it: one XML element to a packet. The caller releases each.
 */
#pragma once

#include "bml/timeline/block.h"
#include "server/wire/packet.h"

/* blockProgress or syncPointProgress. */
Packet *feedback_progress(const Block *block, const BmlProgress *progress);

/* predictionFeedback, with whatever times are known. */
Packet *feedback_prediction(const Block *block);

/* warningFeedback, for an issue that is in a report. `block` and `character` are ids, and may be
 * NULL. An issue of no particular kind is taken for `usual`. */
Packet *feedback_warning(const char *block, const char *character, const BmlIssue *issue,
                         Fault usual);
