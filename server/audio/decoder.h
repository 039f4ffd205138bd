/* Decodes compressed audio for libbml, as it arrives. */
#pragma once

#include "libbml.h"

extern const BmlDecoder audio_decoder;
