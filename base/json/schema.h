/* JSON Schemas (draft 7), written from the field tables that the readers use. They describe the
 * usual spelling; the readers also accept any letter case, and numbers in quotes.
 *
 * Each function takes over the trees that it is given, and the caller owns the result. */
#pragma once

#include "base/json/field.h"

/* Parses formatted JSON that is written with single quotes. */
cJSON *schema_parse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds a member to `object`, and returns `object`. */
cJSON *schema_with(cJSON *object, const char *key, cJSON *value);

cJSON *schema_any_of(cJSON *first, cJSON *second);

/* Adds to the choices of a schema that has "anyOf", and returns that schema. */
cJSON *schema_or_else(cJSON *choice, cJSON *another);

cJSON *schema_array_of(cJSON *items);
cJSON *schema_tuple_of(cJSON *items, int count);

/* A "$ref" to one of the "definitions". */
cJSON *schema_reference(const char *name);

cJSON *schema_words(const Vocabulary *vocabulary);

/* Only the words whose value, under `mask`, is `value`. */
cJSON *schema_some_words(const Vocabulary *vocabulary, int mask, int value);

/* In the field's range. `type` is "number" or "integer". */
cJSON *schema_number(const Field *field, const char *type);

/* What FIELD_ID takes. */
cJSON *schema_id(const Field *field);

cJSON *schema_object(const Form *form);

/* The same, with `types` as the schema of its key "type". */
cJSON *schema_typed_object(const Form *form, cJSON *types);

/* Adds to the "required" keys of an object's schema, and returns that schema. */
cJSON *schema_requiring(cJSON *object, const char *key);

/* A whole document, as indented text. */
char *schema_print(const char *title, cJSON *body);

/* Something that fields refer to by name. One of the other three members gives it. */
typedef struct {
    const char *name;
    const Form *form;
    const Vocabulary *words;
    const char *fragment; /* JSON in single quotes */
} SchemaPart;

/* schema_print for a file that `form` describes. `parts` ends with a NULL name. */
char *schema_print_file(const char *title, const Form *form, const SchemaPart *parts);
