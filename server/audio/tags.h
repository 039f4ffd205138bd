/* The tags that are put before and after MP3 and FLAC files. */
#pragma once

#include "server/audio/codec.h"

/* Skips the ID3 tag, APE tag or padding that the input begins with, which is not empty. Anything
 * else is damage. Returns false if it needs more bytes to tell. */
bool tag_skip(CodecInput *input, Mixer *mixer);
