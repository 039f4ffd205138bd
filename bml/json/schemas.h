/* The JSON Schemas of the language's messages. */
#pragma once

#include "bml/model/message.h"

/* Indented text that the caller frees. `kind` is not MESSAGE_INVALID. */
char *message_schema_print(MessageKind kind);
