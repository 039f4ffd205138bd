/* The language's own ways of writing a value, such as "UUL", "099" and "2_PAD_PALMAR".
 * Each reads like value_read, into the C type that field.h gives for its FIELD_ type. */
#pragma once

#include "bml/json/fields/value.h"

bool notation_direction(Value value, void *out);
bool notation_flat_direction(Value value, void *out);
bool notation_finger(Value value, void *out);
bool notation_fingers(Value value, void *out);
bool notation_bend(Value value, void *out);
bool notation_contact(Value value, void *out);
bool notation_wrist_mode(Value value, void *out);
bool notation_action_unit(Value value, void *out);
bool notation_lexemes(Value value, void *out);
