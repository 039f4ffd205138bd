/* Pieces of JSON, for frames and progress. Those are written directly, because cJSON takes a
 * hundred times as long. Each writer needs room at `out`, and returns the end of what it wrote. */
#pragma once

#include "base/decimal.h"
#include "libbml.h"

enum { FRAME_STEPS = 10000 }; /* in a unit: numbers have four decimals */

#define LONGEST_FRAME_HEAD "{'type':'frame','seq':" LONGEST_WHOLE ",'t':." LONGEST_WHOLE

enum { LONGEST_ESCAPE_BYTES = 6 };

/* `text` as a JSON string. The caller frees it. */
char *json_quote(const char *text);

/* The same without the quotes. */
char *write_escaped(char *out, const char *text);

/* From the opening brace to the value of `t`. */
char *write_frame_head(char *out, int64_t sequence, BmlTime time);

/* A comma if it needs one, the quoted key and a colon. */
char *write_key(char *out, const char *key);
