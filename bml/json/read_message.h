/* Text to a message, from any of the shapes that a block may come in. XML is lowered to JSON first.
 */
#pragma once

#include "bml/model/message.h"

/* `origin` is where the text begins in its file. Never returns NULL. The caller destroys the
 * result. */
BmlMessage *read_message(const BmlContext *context, BmlBytes text, TextPosition origin);
