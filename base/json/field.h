/* Reading JSON by tables. A Field is one key: its name, type, range, default and meaning, and the
 * struct member that it fills. A Form is the fields of one kind of object. Reading, warnings and
 * schemas all come from these rows; bml/json/forms.c has the language's. */
#pragma once

#include "base/json/values.h"
#include "base/report.h"
#include "base/vocabulary.h"

#include <cJSON.h>

/* Each is listed with the C type that it fills. */
typedef enum {
    FIELD_ELSEWHERE, /* nothing: the caller reads it */
    FIELD_LABEL,     /* nothing: it is a comment */
    FIELD_TEXT,      /* const char *, borrowed from the tree */
    FIELD_ID,        /* char *, owned */
    FIELD_FLAG,      /* bool */
    FIELD_WHOLE,     /* int */
    FIELD_COUNT,     /* int64_t */
    FIELD_NUMBER,    /* float */
    FIELD_OPTIONAL,  /* Optional */
    FIELD_PAIR,      /* Pair */
    FIELD_NUMBERS,   /* Numbers, owned */
    FIELD_TIME,      /* TimeValue */
    FIELD_WORD,      /* an enum */
    FIELD_OBJECT,    /* the struct that `form` describes */
    FIELD_CUSTOM,    /* whatever `read` does */
    FIELD_TYPE_COUNT,
} FieldType;

typedef struct Field Field;
typedef struct Form Form;
typedef struct Value Value;

struct Field {
    const char *name;
    const char *description; /* for the schema */
    FieldType type;
    size_t offset;
    double minimum, maximum, default_value;
    const Vocabulary *words;
    const Form *form;
    bool (*read)(Value value, void *out);
    cJSON *(*write)(const Field *field, const void *member); /* gives NULL for no value */
    const char *schema; /* JSON in single quotes, for a field that is custom or read elsewhere */
    cJSON *(*make_schema)(const Field *field); /* in place of `schema` */
    unsigned enables;    /* bits for features; an object must have a field that enables one */
    unsigned depends_on; /* the field has no effect unless one of these features is enabled */
    bool required;
    bool strict; /* a number out of range is refused, not clamped */
};

enum { MAX_TABLES = 7, MAX_FIELDS = 96 };

/* A hash table of a form's fields, for a large form that is read often. */
typedef struct {
    const Field *slots[256];
    bool has_required;
} FormIndex;

/* What a JSON object may hold. */
struct Form {
    const Field *tables[MAX_TABLES + 1]; /* each ends with a NULL name, and the list with NULL */
    const Vocabulary *other_keys;        /* allowed, and read elsewhere */
    bool open;                           /* unknown keys get no warning */
    const FormIndex *index;              /* optional */
};

/* Declares `field`, a pointer to each of the form's fields. It is two loops, so do not `break`. */
#define FOR_EACH_FIELD(field, form)                                                                \
    for (const Field *const *field##_table = (form)->tables; *field##_table; field##_table++)      \
        for (const Field *(field) = *field##_table; (field)->name; (field)++)

/* Where the issues go, and how they are worded. */
typedef struct {
    Report *report;
    const char *consequence; /* added to a refusal: "; the behaviour is dropped" */
    void *context;           /* for custom fields */
    bool is_strict;          /* every issue is an error, so none says what is done instead */
    bool skips_blanks;       /* see form_read */
} Reader;

/* The fields that an object had. */
typedef struct {
    struct GivenField {
        const Field *field;
        const cJSON *item;
    } items[MAX_FIELDS];
    size_t count;
} GivenFields;

/* Reports why something cannot be used, and returns false. */
bool reader_refuse(Reader reader, const Path *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

FormIndex form_index(const Form *form);

/* In any letter case; NULL if the form has no such field. */
const Field *form_find_field(const Form *form, Token key);

/* Sets the numbers, words and flags of the struct at `out`. form_read does not. */
void form_fill_defaults(const Form *form, void *out);

/* Reads `object` into the struct at `out`, and lists its fields in `given`, if that is not NULL.
 * Unknown keys are reported, and null counts as absent. Returns false if any value was refused.
 *
 * If the reader `skips_blanks`, a blank counts as absent too unless its field is required, and an
 * unknown key that is null or blank is not reported. That holds inside a field with a `form` too.
 */
bool form_read(Reader reader, const Form *form, const cJSON *object, const Path *path, void *out,
               GivenFields *given);

/* A string's token, or an empty one for any other value and for NULL. */
Token json_token(const cJSON *json);

/* Whether it is a string that is empty or has only spaces. */
bool json_is_blank(const cJSON *json);

/* The last member of `object` that has that name, in any letter case, and is not null; or NULL. */
const cJSON *json_member(const cJSON *object, const char *name);

/* ---- One value, read as leniently as is unambiguous ---- */

struct Value {
    Reader reader;
    const Field *field;
    const cJSON *json;
    const Path *path;
};

/* Fills `out`, whose C type follows from the field's. Returns false after reporting why not. */
bool value_read(Value value, void *out);

/* Reports that the value is not `expected` ("a number"), and returns false. */
bool value_refuse(Value value, const char *expected);

/* ---- Pieces for other readers ---- */

enum { MAX_NUMBER_BYTES = 64 };

/* A finite number, or a string that holds one. These report nothing. */
bool json_as_number(const cJSON *json, double *number);
bool json_as_whole(const cJSON *json, double minimum, double maximum, int *whole);

/* A string's own text, or a whole number's digits written into `buffer`; NULL for the rest. */
const char *json_as_text(const cJSON *json, char buffer[MAX_NUMBER_BYTES]);

/* One element of an array, to be read by the array's field. */
Value value_element(Value array, const cJSON *element, const Path *path);

/* For custom fields: each reads one type, with the field's words, form or range. */
bool value_read_word(Value value, void *out);
bool value_read_id(Value value, void *out);
bool value_read_time(Value value, void *out);
bool value_read_object(Value value, void *out);
bool value_read_floats(Value value, float *floats, int count, const char *expected);
