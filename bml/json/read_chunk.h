/* Reading the keys of a voice: who speaks, text, audio and timings. */
#pragma once

#include "base/json/field.h"
#include "bml/model/voice_spec.h"

/* Custom fields. The first fills a BmlBytes. The second fills the Timings of the tier that is the
 * field's `default_value`, with times up to its `maximum`. */
bool chunk_read_audio(Value value, void *out);
bool chunk_read_timings(Value value, void *out);

/* Custom fields that fill an owned string, and a whole Chunk's warnings. */
bool chunk_read_say(Value value, void *out);
bool chunk_read_warnings(Value value, void *out);

/* Custom fields that fill the strings of a VoiceChoice. */
bool choice_read_voice(Value value, void *out);
bool choice_read_language(Value value, void *out);

/* One entry of a list of timings. */
extern const Form timed_form;
