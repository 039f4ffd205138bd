#include "bml/model/voice_spec.h"

size_t voice_spec_bytes(const VoiceSpec *spec) {
    return sizeof *spec + chunk_bytes(&spec->chunk) + (spec->voice ? voice_bytes(spec->voice) : 0);
}

void voice_spec_destroy(VoiceSpec *spec) {
    if (spec) {
        chunk_clear(&spec->chunk);
        voice_destroy(spec->voice);
        free(spec);
    }
}
