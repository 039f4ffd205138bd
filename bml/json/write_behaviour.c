#include "bml/json/write_behaviour.h"

#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "bml/json/forms.h"

#include <assert.h>

/* NULL if the member has its default value, or is of a type that is never written. */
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
    case FIELD_WHOLE:
        return *(const int *)member == (int)field->default_value
                   ? NULL
                   : cJSON_CreateNumber(*(const int *)member);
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

/* Everything but the id and the times. A face has at most one lexeme. */
static cJSON *write_fields(BehaviourFields *fields) {
    Behaviour *behaviour = &fields->behaviour;
    BehaviourKind type = behaviour->kind == KIND_NAMED_GESTURE ? KIND_GESTURE : behaviour->kind;
    cJSON *json = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(json, "type", vocabulary_name(&behaviour_types, (int)type));
    if (behaviour->kind == KIND_FACE && behaviour->face.lexemes.count > 0) {
        assert(behaviour->face.lexemes.count == 1);
        const LexemeUse *use = behaviour->face.lexemes.items;
        cJSON_AddStringToObject(json, "lexeme", vocabulary_name(&lexemes, (int)use->lexeme));
        fields->action_side = use->side;
        behaviour->face.amount = use->amount;
    } else if (behaviour->kind == KIND_NAMED_GESTURE) {
        cJSON_AddStringToObject(json, "lexeme", behaviour->composite.name);
        fields->hand = behaviour->composite.hand;
    } else if (behaviour->kind == KIND_HEAD && behaviour->head.lexeme == HEAD_NOD) {
        cJSON_AddStringToObject(json, "lexeme", "NOD"); /* the default, but a reader looks for it */
    }
    FOR_EACH_FIELD(field, &behaviour_forms[behaviour->kind]) {
        cJSON *value = write_value(field, (const char *)fields + field->offset);
        if (value) {
            cJSON_AddItemToObject(json, field->name, value);
        }
    }
    return json;
}

char *write_shift(const Behaviour *shift) {
    BehaviourFields defaults = default_fields(shift->kind);
    BehaviourFields fields = defaults;
    fields.behaviour = *shift;
    fields.behaviour.shift = true;
    fields.behaviour.is_required = false;
    fields.behaviour.priority = defaults.behaviour.priority;
    if (shift->kind == KIND_GESTURE) {
        /* These parts of a gesture do not become part of the rest pose. */
        Gesture *gesture = &fields.behaviour.gesture;
        gesture->movement = defaults.behaviour.gesture.movement;
        gesture->body_movement = defaults.behaviour.gesture.body_movement;
        gesture->body_amount = defaults.behaviour.gesture.body_amount;
    }
    return json_print_and_delete(write_fields(&fields));
}

char *write_planned(const Behaviour *planned, BmlTime origin) {
    BehaviourFields fields = default_fields(planned->kind);
    fields.behaviour = *planned;
    cJSON *json = write_fields(&fields);
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (planned->anchors >> sync & 1) {
            json_add_seconds(json, sync_name(planned->kind, sync), planned->sync[sync] - origin);
        }
    }
    return json_print_and_delete(json);
}
