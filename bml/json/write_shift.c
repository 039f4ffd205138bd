#include "bml/json/write_shift.h"

#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "bml/json/forms.h"

#include <assert.h>

/* NULL if the member has its default value, or is of a type that no shift needs. */
static cJSON *write_value(const Field *field, const void *member) {
    const Optional *optional = member;
    const Pair *pair = member;
    switch (field->type) {
    case FIELD_FLAG:
        return *(const bool *)member == (field->default_value != 0)
                   ? NULL
                   : cJSON_CreateBool(*(const bool *)member);
    case FIELD_NUMBER:
        return *(const float *)member == (float)field->default_value
                   ? NULL
                   : json_float(*(const float *)member);
    case FIELD_OPTIONAL:
        return optional->given ? json_float(optional->value) : NULL;
    case FIELD_PAIR:
        return pair->given ? json_floats(pair->values, 2) : NULL;
    case FIELD_WORD:
        return *(const int *)member == (int)field->default_value
                   ? NULL
                   : cJSON_CreateString(vocabulary_name(field->words, *(const int *)member));
    default:
        return field->write ? field->write(field, member) : NULL;
    }
}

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
        /* These parts of a gesture do not become part of the rest pose. */
        Gesture *gesture = &fields.behaviour.gesture;
        gesture->movement = defaults.behaviour.gesture.movement;
        gesture->body_movement = defaults.behaviour.gesture.body_movement;
        gesture->body_amount = defaults.behaviour.gesture.body_amount;
    }
    FOR_EACH_FIELD(field, form) {
        cJSON *value = write_value(field, (const char *)&fields + field->offset);
        if (value) {
            cJSON_AddItemToObject(json, field->name, value);
        }
    }
    return json_print_and_delete(json);
}
