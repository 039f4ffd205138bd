/* Reads SiGML's elements: which are played, and the values of their attributes. */
#pragma once

#include "bml/sigml/vec3d.h"
#include "bml/xml/lowering.h"

/* An element, and where its warnings go. */
typedef struct {
    Lowering *lowering;
    const XmlNode *node;
} Element;

/* ---- The grammar. The readers skip whatever it does not list. ---- */

/* Warns of everything in a <hamgestural_sign> that is not played. */
void grammar_check(Lowering *lowering, const XmlNode *sign);

/* The first element that is played, of `node` and its later siblings; or NULL. */
const XmlNode *grammar_next(const XmlNode *node);

/* Declares `element`, each child of `owner` that is played. */
#define GRAMMAR_FOREACH(element, owner)                                                            \
    for (const XmlNode *(element) = grammar_next((owner)->child); (element);                       \
         (element) = grammar_next((element)->next))

/* ---- Attributes. A value that cannot be read gets a warning, and counts as absent. ---- */

/* An array of structs whose first member is a `const char *name`. */
typedef struct {
    const void *rows;
    size_t count, row_size;
} NameTable;

#define TABLE(rows) ((NameTable){(rows), COUNT_OF(rows), sizeof(rows)[0]})

/* The row called `name` in any letter case, or NULL. */
const void *name_table_find(NameTable table, const char *name);

/* NULL if the attribute is absent or blank. */
const char *attribute_text(Element element, const char *name);

/* The row that the attribute names, or NULL. */
const void *attribute_row(Element element, const char *name, NameTable table);

/* The value of the Word that the attribute names, or `otherwise`. */
int attribute_word(Element element, const char *name, NameTable words, int otherwise);

bool attribute_flag(Element element, const char *name);

/* A factor from 0.1 to 10, such as `speed`; 1 if it is absent. */
double attribute_factor(Element element, const char *name);

typedef enum { SIZE_NORMAL, SIZE_SMALL, SIZE_BIG, SIZE_COUNT } Size;

Size attribute_size(Element element, const char *name);

/* The sum of the attribute's direction letters; zero if it is absent. */
Vec3d attribute_direction(Element element, const char *name);

/* Fingers from '1' (the thumb) to '5', in the order given and each once. */
typedef struct {
    char text[FINGER_COUNT + 1];
} Digits;

Digits attribute_digits(Element element, const char *name);

/* Warns that the attribute is ignored, and that it takes what is `expected`. */
void attribute_refuse(Element element, const char *name, const char *expected);

/* Returns whether the element has the attribute, and warns if not. */
bool attribute_require(Element element, const char *name);
