#include "bml/json/write_shift.h"

#include "base/json/syntax.h"
#include "bml/json/forms.h"

#include <assert.h>

char *write_shift(const Behaviour *shift) {
    const Form *form = &behaviour_forms[shift->kind];
    Draft defaults = {0};
    form_fill_defaults(form, &defaults);
    Draft draft = defaults;
    draft.behaviour = *shift;
    draft.behaviour.shift = true;
    draft.behaviour.is_required = false;

    cJSON *json = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(json, "type", vocabulary_name(&behaviour_types, (int)shift->kind));
    if (shift->kind == KIND_FACE && shift->face.lexemes.count > 0) {
        assert(shift->face.lexemes.count == 1);
        const LexemeUse *use = shift->face.lexemes.items;
        cJSON_AddStringToObject(json, "lexeme", vocabulary_name(&lexemes, (int)use->lexeme));
        draft.action_side = use->side;
        draft.behaviour.face.amount = use->amount;
    } else if (shift->kind == KIND_GESTURE) {
        /* These parts of a gesture never stay. */
        Gesture *gesture = &draft.behaviour.gesture;
        gesture->movement = defaults.behaviour.gesture.movement;
        gesture->body_movement = defaults.behaviour.gesture.body_movement;
        gesture->body_amount = defaults.behaviour.gesture.body_amount;
    }
    form_write(form, &draft, json);
    return json_print_and_delete(json);
}
