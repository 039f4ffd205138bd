/* What voices.c makes of the flags, and choice.c chooses from. */
#pragma once

#include "base/vocabulary.h"
#include "server/voice/engine.h"

typedef struct {
    VoiceEngine *engine;
    const char *name; /* "" for the engine's first voice */
} VoiceFlag;

struct Voices {
    ARRAY(VoiceEngine *) engines; /* those of the flags, and then those that need none */
    size_t flagged_count;         /* of the engines */
    ARRAY(VoiceFlag) flags;
    char *error; /* in the flags */
};

/* The enabled engine of that name, or NULL. */
VoiceEngine *voices_find_engine(const struct Voices *voices, Token name);

/* The usual spelling of an engine that comes with bmld, enabled or not; NULL for other names. */
const char *voices_shipped_name(Token name);

/* A path's base name without its extension, which names an engine or a voice. */
Token path_stem(const char *path);
