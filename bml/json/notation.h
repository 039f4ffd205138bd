/* The language's own ways of writing a value, such as "UUL", "099" and "2_PAD_PALMAR".
 * Each is the `read` of a custom field. */
#pragma once

#include "base/json/field.h"
#include "bml/language/values.h"

typedef struct {
    Lexeme lexeme;
    Optional amount;
    Side side;
} LexemeEntry;

typedef ARRAY(LexemeEntry) LexemeEntries;

/* Each is listed with the C type that it fills. */
bool notation_sync(Value value, void *out);     /* TimeValue, which may be a reference */
bool notation_tag(Value value, void *out);      /* char *, owned: a string or an integer, as JSON */
bool notation_position(Value value, void *out); /* Position */
bool notation_aim_target(Value value, void *out);     /* AimTarget */
bool notation_direction(Value value, void *out);      /* Direction */
bool notation_flat_direction(Value value, void *out); /* Direction, without in or out */
bool notation_finger(Value value, void *out);         /* int */
bool notation_fingers(Value value, void *out);        /* FingerSet */
bool notation_bend(Value value, void *out);           /* Bend */
bool notation_contact(Value value, void *out);        /* Contact */
bool notation_wrist_mode(Value value, void *out);     /* int */
bool notation_action_unit(Value value, void *out);    /* const ActionUnit * */
bool notation_lexemes(Value value, void *out);        /* LexemeEntries, owned */

/* The `write` of the fields that a shift can have. */
cJSON *notation_write_direction(const Field *field, const void *member);
cJSON *notation_write_finger(const Field *field, const void *member);
cJSON *notation_write_fingers(const Field *field, const void *member);
cJSON *notation_write_bend(const Field *field, const void *member);
cJSON *notation_write_contact(const Field *field, const void *member);
cJSON *notation_write_aim_target(const Field *field, const void *member);

/* The `make_schema` of the fields whose schema depends on their row. */
cJSON *notation_position_schema(const Field *field);
cJSON *notation_fingers_schema(const Field *field);
cJSON *notation_bend_schema(const Field *field);
cJSON *notation_contact_schema(const Field *field);
cJSON *notation_wrist_mode_schema(const Field *field);
cJSON *notation_action_unit_schema(const Field *field);
cJSON *notation_lexemes_schema(const Field *field);
