/* The bytes of an XML file, as UTF-8. */
#pragma once

#include "bml/model/message.h"

/* Whether the first character after any byte-order mark and space is "<", in UTF-16 too. */
bool xml_begins(BmlBytes bytes);

/* Returns NUL-terminated UTF-8 without a byte-order mark, whose data the caller frees, or NULL data
 * after adding an error to `report`. `origin` is where the bytes begin in their file.
 *
 * What is UTF-8 already stays so, whatever it declares: a WebSocket's text frame, an editor and a
 * recording all recode a file and leave its declaration alone. */
BmlBytes xml_decode(BmlBytes bytes, TextPosition origin, Report *report);

/* The same, without saying what is wrong. */
BmlBytes xml_decode_quietly(BmlBytes bytes);
