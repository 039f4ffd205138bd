/* Converts the bytes of an XML file to UTF-8. Expat knows only four encodings, and trusts the
 * declaration, so iconv does this first. */
#pragma once

#include "base/report.h"
#include "base/text.h"

/* Whether the first character after any byte-order mark and space is "<", in UTF-16 too. */
bool xml_begins(BmlBytes bytes);

/* Returns NUL-terminated UTF-8 without a byte-order mark, whose data the caller frees, or NULL data
 * after adding an error to `report`. `origin` is where the bytes begin in their file.
 *
 * Valid UTF-8 is read as UTF-8 whatever it declares, because a WebSocket's text frame, an editor
 * and a recording all convert a file and leave its declaration unchanged. */
BmlBytes xml_decode(BmlBytes bytes, TextPosition origin, Report *report);

/* xml_decode with no report. */
BmlBytes xml_decode_quietly(BmlBytes bytes);
