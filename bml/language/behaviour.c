#include "bml/language/behaviour.h"

void behaviour_clear(Behaviour *behaviour) {
    free(behaviour->id);
    if (behaviour->kind == KIND_FACE) {
        free(behaviour->face.lexemes.items);
    } else if (behaviour->kind == KIND_SPEECH) {
        free(behaviour->speech.phones.items);
    }
    *behaviour = (Behaviour){0};
}
