/* The kinds of value that SiGML's attributes hold. One that cannot be read gets a warning, and
 * counts as absent. */
#pragma once

#include "bml/sigml/score/bearing.h"
#include "bml/xml/lowering.h"

/* An element that is being read. */
typedef struct {
    Lowering *lowering;
    const XmlNode *node;
} Element;

/* Rows that each begin with a `const char *name`. */
typedef struct {
    const void *first;
    size_t count, row_size;
} Rows;

#define ROWS(table) ((Rows){(table), COUNT_OF(table), sizeof(table)[0]})

/* The row called `name` in any letter case, or NULL. */
const void *rows_find(Rows rows, const char *name);

/* NULL if the attribute is absent or blank. */
const char *attribute_text(Element element, const char *name);

/* The row that it names, or NULL. */
const void *attribute_row(Element element, const char *name, Rows rows);

/* The value of the Word that it names. */
int attribute_word(Element element, const char *name, Rows words, int otherwise);

bool attribute_flag(Element element, const char *name);

/* A factor such as `speed`, which is 1 if absent. */
double attribute_factor(Element element, const char *name);

typedef enum { SIZE_USUAL, SIZE_SMALL, SIZE_BIG, SIZE_COUNT } Size;

Size attribute_size(Element element, const char *name);

/* The sum of its direction letters, or zero. */
Bearing attribute_bearing(Element element, const char *name);

/* Fingers from 1 to 5, in the order given and each once. */
typedef struct {
    char text[6];
} Digits;

Digits attribute_digits(Element element, const char *name);

/* Warns that the value is not what was `expected`. */
void attribute_refuse(Element element, const char *name, const char *expected);

/* Warns if the element lacks the attribute, and returns whether it has it. */
bool attribute_require(Element element, const char *name);

/* For the JSON that is written: adds the number, to four decimals. */
void add_rounded(cJSON *object, const char *key, double number);
