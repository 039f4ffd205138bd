/* An unknown key usually gets a warning. But some messages do more without a key than with it: a
 * `stop` with no `id` stops every block. Those are refused if they seem to have meant that key. */
#pragma once

#include "bml/json/forms.h"

/* `object` is a message of that kind, or for MESSAGE_BEHAVIOURS a REPLACE with no behaviours.
 * Returns false after replacing the report's warnings by an error. */
bool mistyped_keys_check(Reader reader, MessageKind kind, const cJSON *object);
