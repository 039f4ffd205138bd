/* Parses XML into a tree, with expat. Nothing outside the text is ever read: a DTD that the DOCTYPE
 * names is ignored, and declarations of entities or attributes are refused. */
#pragma once

#include "base/xml/issues.h"

enum {
    MAX_XML_PIECES = 400000, /* elements, attributes and runs of text, together */
    MAX_NAMESPACE_BYTES = 256,
};

/* All strings are UTF-8, and belong to the tree. */
typedef struct {
    const char *space; /* its namespace's URI, or "" */
    const char *name;  /* without a prefix */
    const char *value;
} XmlAttribute;

/* An element, or a run of text. Comments and processing instructions are left out. */
typedef struct XmlNode {
    const char *space; /* its namespace's URI, or ""; NULL for text */
    const char *name;  /* NULL for text */
    const char *text;  /* NULL for an element. Lines end in LF, and space is kept */
    TextPosition position;
    const XmlAttribute *attributes; /* ends with a NULL name; NULL for text */
    struct XmlNode *parent, *child, *next;
} XmlNode;

/* Returns the root element, which the caller destroys, or NULL after adding an error to `report`.
 * The bytes may be in any encoding that xml_decode reads. `origin` is where they begin in their
 * file. */
XmlNode *xml_parse(BmlBytes bytes, TextPosition origin, size_t max_nesting, Report *report);
void xml_destroy(XmlNode *root);

/* The length in bytes of the first document in UTF-8 `text`; all of `text` if that is broken. */
size_t xml_document_length(BmlBytes text);

/* The value of the attribute with that name and no namespace, or NULL. */
const char *xml_attribute(const XmlNode *element, const char *name);

/* Whether `node` is an element of that name, in any namespace. `node` may be NULL. */
bool xml_is(const XmlNode *node, const char *name);
bool xml_has_child(const XmlNode *element, const char *name);

/* Whether `name` is in a list such as " start end ", with a space before and after each name. */
bool xml_is_listed(const char *name, const char *list);

/* Whether an attribute's value is a finite number, in any locale. */
bool xml_read_number(const char *value, double *number);

/* The first element, of `node` and its later siblings; or NULL. */
const XmlNode *xml_element_from(const XmlNode *node);

/* Declares `element`, each child element of `owner`. */
#define XML_FOREACH(element, owner)                                                                \
    for (const XmlNode *(element) = xml_element_from((owner)->child); (element);                   \
         (element) = xml_element_from((element)->next))
