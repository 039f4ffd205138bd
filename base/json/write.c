#include "base/json/write.h"

#include "base/json/numbers.h"

/* NULL if it has its default. */
static cJSON *write_value(const Field *field, const void *member) {
    const Optional *optional = member;
    const Pair *pair = member;
    switch (field->type) {
    case FIELD_FLAG:
        return *(const bool *)member == (field->fallback != 0)
                   ? NULL
                   : cJSON_CreateBool(*(const bool *)member);
    case FIELD_NUMBER:
        return *(const float *)member == (float)field->fallback
                   ? NULL
                   : json_float(*(const float *)member);
    case FIELD_OPTIONAL:
        return optional->given ? json_float(optional->value) : NULL;
    case FIELD_PAIR:
        return pair->given ? json_floats(pair->values, 2) : NULL;
    case FIELD_WORD:
        return *(const int *)member == (int)field->fallback
                   ? NULL
                   : cJSON_CreateString(vocabulary_name(field->words, *(const int *)member));
    default:
        return field->write ? field->write(field, member) : NULL;
    }
}

void form_write(const Form *form, const void *in, cJSON *object) {
    FOR_EACH_FIELD(field, form) {
        cJSON *value = write_value(field, (const char *)in + field->offset);
        if (value) {
            cJSON_AddItemToObject(object, field->name, value);
        }
    }
}
