#include "bml/model/behaviour.h"

#include "bml/model/script.h"

#include <string.h>

static void routine_clear(Routine *routine) {
    script_release(routine->script);
    if (routine->glosses) {
        marks_clear(routine->glosses);
        free(routine->glosses);
    }
}

size_t behaviour_owned_bytes(const Behaviour *behaviour) {
    if (behaviour->is_borrowed) {
        return 0;
    }
    size_t bytes = (behaviour->id ? strlen(behaviour->id) : 0) + pins_bytes(&behaviour->pins);
    bytes += behaviour->shift_json ? strlen(behaviour->shift_json) : 0;
    if (behaviour->kind == KIND_FACE) {
        bytes += behaviour->face.lexemes.capacity * sizeof(LexemeUse);
    } else if (behaviour->kind == KIND_SPEECH) {
        bytes += 2 * behaviour->speech.phones.count * sizeof(Phone); /* the mouth takes a copy */
        bytes += behaviour->speech.voice_spec ? voice_spec_bytes(behaviour->speech.voice_spec) : 0;
    } else if (kind_is_routine(behaviour->kind)) {
        bytes += behaviour->routine.script->bytes;
        bytes += behaviour->routine.glosses ? behaviour->routine.glosses->bytes : 0;
    }
    return bytes;
}

void behaviour_clear(Behaviour *behaviour) {
    if (behaviour->is_borrowed) {
        return;
    }
    free(behaviour->id);
    free(behaviour->shift_json);
    free(behaviour->place);
    free(behaviour->target_place);
    pins_clear(&behaviour->pins);
    if (behaviour->kind == KIND_FACE) {
        free(behaviour->face.lexemes.items);
    } else if (behaviour->kind == KIND_SPEECH) {
        free(behaviour->speech.phones.items);
        voice_spec_destroy(behaviour->speech.voice_spec);
    } else if (kind_is_routine(behaviour->kind)) {
        routine_clear(&behaviour->routine);
    }
    behaviour->id = behaviour->shift_json = behaviour->place = behaviour->target_place = NULL;
    behaviour->is_borrowed = true;
}

const Focus *behaviour_focus(const Behaviour *behaviour) {
    if (behaviour->kind == KIND_GAZE) {
        return &behaviour->gaze.target;
    }
    return behaviour->kind == KIND_POINTING ? &behaviour->pointing.target : NULL;
}

bool behaviour_needs_scheduler(const Behaviour *behaviour) {
    return behaviour->pins.count > 0 || behaviour->target_place ||
           kind_is_routine(behaviour->kind) ||
           (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec);
}
