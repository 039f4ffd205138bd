#include "bml/json/fields/focus.h"

#include "bml/language/behaviour.h"

bool focus_read(Value value, void *out) {
    Focus *focus = out;
    if (cJSON_IsArray(value.json)) {
        return value_read_position(value, &focus->position);
    }
    Token name = json_token(value.json);
    if (name.length == 0 || name.length > MAX_NAME_BYTES) {
        return value_refuse(value, "a direction or a target's name in quotes, or [x, y, z]");
    }
    const Word *direction = token_find(name, &gaze_targets);
    focus->direction = direction ? (Target)direction->value : TARGET_NONE;
    memcpy(focus->name, name.text, name.length);
    return true;
}
