/* Tells kinds of audio file apart by their first bytes, which may not all have arrived. */
#pragma once

#include "libbml.h"

typedef enum {
    SIGNATURE_ABSENT,
    SIGNATURE_POSSIBLE, /* the bytes end before it can be told */
    SIGNATURE_PRESENT,
} SignatureMatch;

SignatureMatch signature_of_wav(BmlBytes bytes);

/* Whether the bytes begin with the header of a compressed or container file. If they do, `format`
 * is set to its name, as a BmlDecoder takes it. */
SignatureMatch signature_of_container(BmlBytes bytes, const char **format);

/* The same for MP3 or AAC with no header, which only a run of frames tells from bare samples. With
 * `is_whole`, no more bytes will follow. */
SignatureMatch signature_of_frames(BmlBytes bytes, bool is_whole, const char **format);

/* How many of a WAV file's bytes of samples come before its metadata, or before another WAV file.
 * `match` says whether that is certain. */
size_t signature_find_wav_end(BmlBytes bytes, SignatureMatch *match);
