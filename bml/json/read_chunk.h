/* Reading audio and timings, for a speech or a chunk. */
#pragma once

#include "base/json/field.h"
#include "bml/speech/chunk.h"

/* Custom fields. They fill a BmlBytes; Timings, of the tier that is the field's `fallback`; and a
 * borrowed string that may be empty. */
bool chunk_read_audio(Value value, void *out);
bool chunk_read_timings(Value value, void *out);
bool chunk_read_text(Value value, void *out);

/* Call it when all its fields have been read: it takes the audio out of its file. Returns false
 * after saying why not, under the object's `path`. */
bool chunk_finish(Reader reader, Chunk *chunk, const Path *path);
