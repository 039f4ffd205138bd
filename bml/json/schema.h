/* JSON Schemas (draft 7) for what clients send, written from the tables that the parser reads.
 * They describe the clean spelling; the parser also forgives letter case and quoted numbers. */
#pragma once

#include "bml/json/fields/field.h"
#include "bml/message.h"

/* The schema of a valid kind of message, as indented text that the caller frees. */
char *schema_print(MessageKind kind);

/* Something that fields refer to by name. One of the other three members gives it. */
typedef struct {
    const char *name;
    const Form *form;
    const Vocabulary *words;
    const char *fragment; /* JSON in single quotes */
} SchemaPart;

/* The same for a file that `form` describes. `parts` ends with a NULL name. */
char *schema_print_file(const char *title, const Form *form, const SchemaPart *parts);
