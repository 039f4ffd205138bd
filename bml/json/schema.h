/* JSON Schemas (draft 7) for what clients send, written from the tables that the parser reads.
 * They describe the clean spelling; the parser also forgives letter case and quoted numbers. */
#pragma once

#include "bml/message.h"

/* The schema of a valid kind of message, as indented text that the caller frees. */
char *schema_print(MessageKind kind);
