/* BML 1.0's feedback, as XML with one element a line. The caller frees each text. */
#pragma once

#include "bml/model/message.h"
#include "bml/timeline/block.h"

/* The message's warnings, then those that were `found` when it was scheduled, and then the
 * prediction of its block, which is NULL if it was refused. */
char *feedback_of_receipt(const BmlMessage *message, const Report *found, const Block *block);

char *feedback_of_progress(const Block *block, const BmlProgress *progress);
char *feedback_of_notice(const Block *block, const BmlNotice *notice);
