/* Reads the attributes of a BML 1.0 element, and reports what is wrong with it. */
#pragma once

#include "bml/xml/lowering.h"

#include <math.h>

/* An element that is being read, and the JSON that it adds to. */
typedef struct {
    Lowering *lowering;
    const XmlNode *node;
    cJSON *json;      /* its behaviour, or for <bml> the message */
    bool is_required; /* it is inside <required> */
} Element;

/* An element inside `owner`, which adds to the same JSON. */
static inline Element bml10_part(Element owner, const XmlNode *node) {
    return (Element){owner.lowering, node, owner.json, owner.is_required};
}

/* Whether the element is in the standard's namespace, in its core extensions', or in none. */
bool bml10_is_standard(const XmlNode *node);

/* Whether it is such an element, of that name. */
bool bml10_is(const XmlNode *node, const char *name);

/* Reports under the id of the behaviour that is being read. Always returns false. */
bool bml10_warn(Element element, Fault fault, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Warns that the element cannot stand where it is. Always returns false. */
bool bml10_warn_of_element(Element element);

/* Warns of each attribute that is not in `known`, a list as xml_is_listed takes it. */
void bml10_warn_of_attributes(Element element, const char *known);

/* The attribute's value; or NULL, after a warning, if it is absent or blank. */
const char *bml10_require(Element element, const char *name);

/* The element's id, or NULL. The standard's parser writes one as "block:behaviour", so the id of
 * its own block and a colon are left out. */
const char *bml10_id(Element element);

/* Copies the attribute, if it is present, to the JSON key of the same name. */
void bml10_copy(Element element, const char *name);

typedef struct {
    double least, most, otherwise; /* the last is for an absent attribute */
} NumberRule;

#define ANY_NUMBER ((NumberRule){-INFINITY, INFINITY, 0})
#define AMOUNT ((NumberRule){0, 1, 0.5})

/* Clamps a number that is out of range, with a warning. Returns false, after a warning, if the
 * value is no number. */
bool bml10_number(Element element, const char *name, NumberRule rule, double *number);

/* Seconds or a sync reference, as a new JSON value that the caller owns. */
cJSON *bml10_sync(Element element, const char *text);
