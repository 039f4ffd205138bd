/* Reading audio and timings, for a speech or a chunk. */
#pragma once

#include "bml/json/fields/value.h"
#include "bml/speech/clip.h"

/* Custom fields. They fill a BmlBytes; Timings, of the tier that is the field's `fallback`; and a
 * borrowed string that may be empty. */
bool clip_read_audio(Value value, void *out);
bool clip_read_timings(Value value, void *out);
bool clip_read_text(Value value, void *out);

/* Call it when all its fields have been read: it takes the audio out of its file. Returns false
 * after saying why not, under the object's `path`. */
bool clip_finish(Reader reader, Clip *clip, const Path *path);
