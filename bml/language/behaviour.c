#include "bml/language/behaviour.h"

#include <string.h>

size_t behaviour_owned_bytes(const Behaviour *behaviour) {
    size_t bytes = behaviour->id ? strlen(behaviour->id) : 0;
    if (behaviour->kind == KIND_FACE) {
        bytes += behaviour->face.lexemes.capacity * sizeof(LexemeUse);
    } else if (behaviour->kind == KIND_SPEECH) {
        bytes += 2 * behaviour->speech.phones.count * sizeof(Phone); /* the mouth takes a copy */
    }
    return bytes;
}

void behaviour_clear(Behaviour *behaviour) {
    free(behaviour->id);
    if (behaviour->kind == KIND_FACE) {
        free(behaviour->face.lexemes.items);
    } else if (behaviour->kind == KIND_SPEECH) {
        free(behaviour->speech.phones.items);
    }
    *behaviour = (Behaviour){0};
}
