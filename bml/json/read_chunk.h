/* Reading audio and timings, for a speech or a chunk. */
#pragma once

#include "base/json/field.h"
#include "bml/speech/voice.h"

/* Custom fields. The first fills a BmlBytes. The second fills the Timings of the tier that is the
 * field's `default_value`. */
bool chunk_read_audio(Value value, void *out);
bool chunk_read_timings(Value value, void *out);

/* One entry of a list of timings. */
extern const Form timed_form;

/* Call it when all the chunk's fields have been read: it strips a WAV file's header. Returns false
 * after reporting why the audio cannot be used, under the object's `path`. */
bool chunk_finish(Reader reader, Chunk *chunk, const Path *path);
