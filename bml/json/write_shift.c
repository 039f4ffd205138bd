#include "bml/json/write_shift.h"

#include "base/json/syntax.h"
#include "bml/json/forms.h"
#include "base/json/write.h"

#include <assert.h>

char *write_shift(const Behaviour *shift) {
    const Form *form = &behaviour_forms[shift->kind];
    BehaviourFields defaults = {0};
    form_fill_defaults(form, &defaults);
    BehaviourFields fields = defaults;
    fields.behaviour = *shift;
    fields.behaviour.shift = true;
    fields.behaviour.is_required = false;

    cJSON *json = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(json, "type", vocabulary_name(&behaviour_types, (int)shift->kind));
    if (shift->kind == KIND_FACE && shift->face.lexemes.count > 0) {
        assert(shift->face.lexemes.count == 1);
        const LexemeUse *use = shift->face.lexemes.items;
        cJSON_AddStringToObject(json, "lexeme", vocabulary_name(&lexemes, (int)use->lexeme));
        fields.action_side = use->side;
        fields.behaviour.face.amount = use->amount;
    } else if (shift->kind == KIND_GESTURE) {
        /* These parts of a gesture never stay. */
        Gesture *gesture = &fields.behaviour.gesture;
        gesture->movement = defaults.behaviour.gesture.movement;
        gesture->body_movement = defaults.behaviour.gesture.body_movement;
        gesture->body_amount = defaults.behaviour.gesture.body_amount;
    }
    form_write(form, &fields, json);
    return json_print_and_delete(json);
}
