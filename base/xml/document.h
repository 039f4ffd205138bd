/* Parses XML into a tree, with expat. Nothing outside the text is ever read: a DTD that the DOCTYPE
 * names is ignored, and declarations of entities or attributes are refused. */
#pragma once

#include "base/report.h"
#include "base/text.h"

/* ---- Issues. Their path is "line L, column C", in place of a JSON Pointer. ---- */

#define XML_PATH_FORMAT "line %zu, column %zu"

/* Adds an issue, unless the report already has an equal one: an element may be read many times. */
void xml_report(Report *report, TextPosition position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void xml_report_list(Report *report, TextPosition position, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* The line in an issue's path, or 0 if the path is a JSON Pointer. */
size_t xml_issue_line(const BmlIssue *issue);

/* ---- Encodings ---- */

/* Whether the first character after any byte-order mark and space is "<", in UTF-16 too. */
bool xml_begins(BmlBytes bytes);

/* Returns NUL-terminated UTF-8 without a byte-order mark, whose data the caller frees, or NULL data
 * after adding an error to `report`. `origin` is where the bytes begin in their file.
 *
 * Valid UTF-8 is read as UTF-8 whatever it declares, because a WebSocket's text frame, an editor
 * and a recording all convert a file and leave its declaration unchanged. */
BmlBytes xml_decode(BmlBytes bytes, TextPosition origin, Report *report);

/* xml_decode with no report. */
BmlBytes xml_decode_quietly(BmlBytes bytes);

/* ---- The tree ---- */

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
