#include "base/xml/document.h"

#include "base/json/field.h"

#include <assert.h>
#include <expat.h>
#include <iconv.h>
#include <limits.h>
#include <string.h>

/* Expat 2.9 deprecates the older names. */
#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#define XML_GetCurrentColumnNumber64 XML_GetCurrentColumnNumber
#define XML_GetCurrentByteIndex64 XML_GetCurrentByteIndex
#define XML_GetCurrentByteCount64 XML_GetCurrentByteCount
#endif

#define XML_SPACES " \t\r\n"

/* ---- Issues ---- */

void xml_report_list(Report *report, TextPosition position, const char *format, va_list arguments) {
    char path[sizeof "line 18446744073709551615, column 18446744073709551615"];
    snprintf(path, sizeof path, XML_PATH_FORMAT, position.line, position.column);
    report_add_list(report, PATH_WHOLE(path), "", format, arguments);
    const BmlIssue *last = &report->issues.items[report->issues.count - 1];
    for (const BmlIssue *old = report->issues.items; old < last && !report_is_full(report); old++) {
        if (strcmp(old->path, last->path) == 0 && strcmp(old->message, last->message) == 0) {
            free((char *)last->path);
            report->issues.count--;
            return;
        }
    }
}

void xml_report(Report *report, TextPosition position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(report, position, format, arguments);
    va_end(arguments);
}

size_t xml_issue_line(const BmlIssue *issue) {
    const size_t length = strcspn(XML_PATH_FORMAT, "%");
    bool is_position = strncmp(issue->path, XML_PATH_FORMAT, length) == 0;
    return is_position ? strtoul(issue->path + length, NULL, 10) : 0;
}

/* ---- Encodings. Expat knows only four, and trusts the declaration, so iconv goes first. ---- */

enum { MOST_UTF8_PER_BYTE = 4, MAX_ENCODING_BYTES = 48 };

/* What the first bytes of a file tell of its encoding. */
typedef struct {
    const char *encoding;
    const char *bytes;
    size_t length;     /* of `bytes` */
    size_t bom_length; /* how many of them are a byte-order mark */
    size_t width;      /* bytes in an ASCII character */
    size_t offset;     /* of the one among those that is not zero */
} Signature;

/* The last matches anything. */
static const Signature signatures[] = {
    {"UTF-16LE", "\xFF\xFE", 2, 2, 2, 0},   {"UTF-16BE", "\xFE\xFF", 2, 2, 2, 1},
    {"UTF-16LE", "<\0", 2, 0, 2, 0},        {"UTF-16BE", "\0<", 2, 0, 2, 1},
    {"UTF-8", BYTE_ORDER_MARK, 3, 3, 1, 0}, {"UTF-8", "", 0, 0, 1, 0},
};

static const Signature *signature_of(BmlBytes bytes) {
    const Signature *signature = signatures;
    while (signature->length > 0 &&
           (bytes.length < signature->length ||
            memcmp(bytes.data, signature->bytes, signature->length) != 0)) {
        signature++;
    }
    return signature;
}

bool xml_begins(BmlBytes bytes) {
    const Signature *signature = signature_of(bytes);
    for (size_t i = signature->bom_length + signature->offset; i < bytes.length;
         i += signature->width) {
        if (!bytes.data[i] || !strchr(XML_SPACES, bytes.data[i])) {
            return bytes.data[i] == '<';
        }
    }
    return false;
}

/* Leaves `name` as it is if the XML declaration names no encoding. */
static void read_declared_encoding(BmlBytes bytes, char name[MAX_ENCODING_BYTES]) {
    char head[256];
    snprintf(head, sizeof head, "%.*s",
             (int)(bytes.length < sizeof head ? bytes.length : sizeof head), bytes.data);
    char *declaration = head + strspn(head, XML_SPACES);
    declaration[strcspn(declaration, ">")] = '\0';
    const char *key = strstr(declaration, "encoding");
    if (key && strncmp(declaration, "<?xml", strlen("<?xml")) == 0) {
        sscanf(key, "encoding = %*1[\"']%47[A-Za-z0-9._-]", name);
    }
}

typedef enum { RECODED, UNKNOWN_ENCODING, BAD_BYTES } Outcome;

/* `text` has room for the result. `length` gets the bytes written, also after BAD_BYTES. */
static Outcome recode(BmlBytes bytes, const char *encoding, char *text, size_t *length) {
    iconv_t recoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)recoder == -1) {
        return UNKNOWN_ENCODING;
    }
    char *in = (char *)bytes.data;
    char *out = text;
    size_t room = bytes.length * MOST_UTF8_PER_BYTE;
    bool is_whole = iconv(recoder, &in, &bytes.length, &out, &room) != (size_t)-1 &&
                    iconv(recoder, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(recoder);
    *length = (size_t)(out - text);
    return is_whole ? RECODED : BAD_BYTES;
}

BmlBytes xml_decode(BmlBytes bytes, TextPosition origin, Report *report) {
    const Signature *signature = signature_of(bytes);
    bytes = (BmlBytes){bytes.data + signature->bom_length, bytes.length - signature->bom_length};
    char *text = memory_checked(malloc(bytes.length * MOST_UTF8_PER_BYTE + 1));
    size_t length = 0;
    const char *encoding = signature->encoding;
    Outcome outcome = recode(bytes, encoding, text, &length);
    char declared[MAX_ENCODING_BYTES] = "UTF-8";
    if (outcome == BAD_BYTES && signature->length == 0) {
        read_declared_encoding(bytes, declared);
        encoding = declared;
        outcome = recode(bytes, encoding, text, &length);
    }
    if (outcome == RECODED) {
        text[length] = '\0';
        return (BmlBytes){text, length};
    }
    if (outcome == UNKNOWN_ENCODING) {
        xml_report(report, origin, "the encoding \"%s\" is unknown; save the file as UTF-8",
                   encoding);
    } else {
        xml_report(report, text_position_after(origin, text, length),
                   "this is not %s; save the file as UTF-8, or name its encoding, as in "
                   "<?xml version=\"1.0\" encoding=\"windows-1252\"?>",
                   encoding);
    }
    free(text);
    return (BmlBytes){0};
}

BmlBytes xml_decode_quietly(BmlBytes bytes) {
    Report ignored = {0};
    BmlBytes text = xml_decode(bytes, (TextPosition){1, 1}, &ignored);
    report_clear(&ignored);
    return text;
}

/* ---- The tree. Each node is one allocation, which also holds its attributes and strings. ---- */

/* Expat puts this between a namespace and a name. No URI contains it. */
#define SEPARATOR '\n'

typedef struct {
    XML_Parser parser;
    BmlBytes text;
    TextPosition origin;
    size_t max_nesting;
    Report *report;
    bool is_refused;

    XmlNode *root;
    XmlNode *open;     /* the element whose content is being read */
    XmlNode *previous; /* the open element's last child so far */
    size_t depth;
    size_t pieces;   /* so far, as MAX_XML_PIECES counts them */
    ARRAY(char) run; /* text that has no node yet */
    TextPosition run_position;
} Builder;

static TextPosition position_of(const Builder *builder) {
    size_t line = XML_GetCurrentLineNumber64(builder->parser);
    size_t column = XML_GetCurrentColumnNumber64(builder->parser);
    return (TextPosition){builder->origin.line + line - 1,
                          column + (line == 1 ? builder->origin.column : 1)};
}

__attribute__((format(printf, 2, 3))) static void refuse(Builder *builder, const char *format,
                                                         ...) {
    if (builder->is_refused) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    xml_report_list(builder->report, position_of(builder), format, arguments);
    va_end(arguments);
    builder->is_refused = true;
    XML_StopParser(builder->parser, XML_FALSE);
}

/* Copies `text` to `*room`, which moves past it. */
static const char *store_text(char **room, const char *text) {
    const char *copy = *room;
    *room = stpcpy(*room, text) + 1;
    return copy;
}

static void store_name(char **room, const char *expanded, const char **space, const char **name) {
    const char *copy = store_text(room, expanded);
    char *separator = strrchr(copy, SEPARATOR);
    *space = separator ? copy : "";
    *name = separator ? separator + 1 : copy;
    if (separator) {
        *separator = '\0';
    }
}

static XmlNode *create_element(const char *name, const char **pairs, size_t count) {
    size_t bytes = sizeof(XmlNode) + (count + 1) * sizeof(XmlAttribute) + strlen(name) + 1;
    for (size_t i = 0; i < 2 * count; i++) {
        bytes += strlen(pairs[i]) + 1;
    }
    XmlNode *element = memory_allocate(bytes);
    XmlAttribute *attributes = (XmlAttribute *)(element + 1);
    char *room = (char *)(attributes + count + 1);
    store_name(&room, name, &element->space, &element->name);
    for (size_t i = 0; i < count; i++) {
        store_name(&room, pairs[2 * i], &attributes[i].space, &attributes[i].name);
        attributes[i].value = store_text(&room, pairs[2 * i + 1]);
    }
    element->attributes = attributes;
    return element;
}

static void attach(Builder *builder, XmlNode *node, TextPosition position) {
    XmlNode **first = builder->open ? &builder->open->child : &builder->root;
    *(builder->previous ? &builder->previous->next : first) = node;
    node->parent = builder->open;
    node->position = position;
    builder->previous = node;
    builder->pieces++;
}

static void finish_run(Builder *builder) {
    if (builder->run.count > 0) {
        XmlNode *node = memory_allocate(sizeof *node + builder->run.count + 1);
        node->text = memcpy(node + 1, builder->run.items, builder->run.count);
        attach(builder, node, builder->run_position);
        builder->run.count = 0;
    }
}

void xml_destroy(XmlNode *root) {
    while (root) {
        XmlNode *next = root->next;
        xml_destroy(root->child);
        free(root);
        root = next;
    }
}

/* ---- Expat's handlers, some of which it still calls after a refusal ---- */

static void refuse_entity(Builder *builder, const char *name) {
    refuse(builder, "the entity &%s; is unknown; write the character itself", excerpt(name).text);
}

/* After a DOCTYPE, expat drops an unknown entity from an attribute silently. */
static void check_entities_of_tag(Builder *builder) {
    const char *next = builder->text.data + XML_GetCurrentByteIndex64(builder->parser);
    const char *end = next + XML_GetCurrentByteCount64(builder->parser);
    while (!builder->is_refused && (next = memchr(next, '&', (size_t)(end - next)))) {
        next++;
        char *name = memory_checked(strndup(next, strcspn(next, ";")));
        if (*name != '#' && !xml_is_listed(name, " amp lt gt quot apos ")) {
            refuse_entity(builder, name);
        }
        free(name);
    }
}

static void on_start(void *user, const char *name, const char **pairs) {
    Builder *builder = user;
    size_t count = (size_t)XML_GetSpecifiedAttributeCount(builder->parser) / 2;
    builder->pieces += count;
    if (++builder->depth > builder->max_nesting) {
        refuse(builder, "elements are nested past the limit of %zu", builder->max_nesting);
    } else if (builder->pieces >= MAX_XML_PIECES) {
        refuse(builder, "the document is past the limit of %d elements, attributes and texts",
               MAX_XML_PIECES);
    }
    check_entities_of_tag(builder);
    if (!builder->is_refused) {
        finish_run(builder);
        attach(builder, create_element(name, pairs, count), position_of(builder));
        builder->open = builder->previous;
        builder->previous = NULL;
    }
}

static void on_end(void *user, const char *name) {
    (void)name;
    Builder *builder = user;
    if (!builder->is_refused) {
        finish_run(builder);
        assert(builder->open && builder->depth > 0);
        builder->previous = builder->open;
        builder->open = builder->open->parent;
        builder->depth--;
    }
}

static void on_text(void *user, const char *text, int length) {
    Builder *builder = user;
    if (builder->run.count == 0) {
        builder->run_position = position_of(builder);
    }
    for (int i = 0; i < length; i++) {
        ARRAY_PUSH(builder->run, text[i]);
    }
}

/* Every name in a namespace holds a copy of the URI, so a long one would multiply in memory. */
static void on_namespace(void *user, const char *prefix, const char *uri) {
    (void)prefix;
    if (uri && strlen(uri) > MAX_NAMESPACE_BYTES) {
        refuse(user, "a namespace is past the limit of %d bytes", MAX_NAMESPACE_BYTES);
    }
}

static void on_skipped_entity(void *user, const char *name, int is_parameter) {
    if (!is_parameter) {
        refuse_entity(user, name);
    }
}

/* Expat passes the markup that has no other handler here, a token at a time. */
static void on_other_markup(void *user, const char *text, int length) {
    static const char *const refused[] = {"<!ENTITY", "<!ATTLIST"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if ((size_t)length == strlen(refused[i]) && memcmp(text, refused[i], (size_t)length) == 0) {
            refuse(user, "%s> declarations are not read; write the values in place", refused[i]);
        }
    }
}

/* ---- Parsing ---- */

static void explain_failure(Builder *builder) {
    enum XML_Error error = XML_GetErrorCode(builder->parser);
    const XmlNode *open = builder->open;
    if (open && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS)) {
        refuse(builder, "not XML: <%s> of line %zu is not closed", excerpt(open->name).text,
               open->position.line);
    } else if (!builder->root && error == XML_ERROR_SYNTAX) {
        refuse(builder, "not XML: only a DOCTYPE and comments may stand before the first element");
    } else if (error == XML_ERROR_INVALID_TOKEN) {
        refuse(builder, "not XML: this character cannot stand here; values need straight quotes, "
                        "and & and < are written &amp; and &lt;");
    } else {
        refuse(builder, "not XML: %s", XML_ErrorString(error));
    }
}

static void build(Builder *builder) {
    XML_Parser parser = builder->parser = memory_checked(XML_ParserCreateNS("UTF-8", SEPARATOR));
    XML_SetUserData(parser, builder);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartNamespaceDeclHandler(parser, on_namespace);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    XML_SetDefaultHandlerExpand(parser, on_other_markup);
    if (builder->text.length > INT_MAX) {
        refuse(builder, "the document is past the limit of %d bytes", INT_MAX);
    } else if (!XML_Parse(parser, builder->text.data, (int)builder->text.length, XML_TRUE)) {
        explain_failure(builder);
    }
    XML_ParserFree(parser);
    free(builder->run.items);
}

XmlNode *xml_parse(BmlBytes bytes, TextPosition origin, size_t max_nesting, Report *report) {
    BmlBytes text = xml_decode(bytes, origin, report);
    if (!text.data) {
        return NULL;
    }
    /* XML forbids space before its declaration, but templates and pasted text have it. */
    size_t spaces = strspn(text.data, XML_SPACES);
    Builder builder = {.text = {text.data + spaces, text.length - spaces},
                       .origin = text_position_after(origin, text.data, spaces),
                       .max_nesting = max_nesting,
                       .report = report};
    build(&builder);
    free((char *)text.data);
    if (builder.is_refused) {
        xml_destroy(builder.root);
        return NULL;
    }
    assert(builder.root && !builder.open);
    return builder.root;
}

/* ---- Finding the end of one document among several ---- */

static void count_start(void *user, const char *name, const char **pairs) {
    (void)name, (void)pairs;
    ((Builder *)user)->depth++;
    ((Builder *)user)->pieces++;
}

static void count_end(void *user, const char *name) {
    (void)name;
    ((Builder *)user)->depth--;
}

size_t xml_document_length(BmlBytes text) {
    Report ignored = {0};
    Builder builder = {memory_checked(XML_ParserCreate("UTF-8")), .report = &ignored};
    XML_SetUserData(builder.parser, &builder);
    XML_SetElementHandler(builder.parser, count_start, count_end);
    XML_SetDefaultHandler(builder.parser, on_other_markup);
    /* Expat copies what it is fed, so a short document is not fed all that follows it. */
    size_t fed = 0;
    bool is_well_formed = true;
    for (size_t chunk = 4096; is_well_formed && fed < text.length && chunk < INT_MAX; chunk *= 2) {
        size_t length = chunk < text.length - fed ? chunk : text.length - fed;
        fed += length;
        is_well_formed = XML_Parse(builder.parser, text.data + fed - length, (int)length,
                                   fed == text.length) == XML_STATUS_OK;
    }
    bool is_followed = !is_well_formed && builder.pieces > 0 && builder.depth == 0;
    size_t length = is_followed ? (size_t)XML_GetCurrentByteIndex64(builder.parser) : text.length;
    XML_ParserFree(builder.parser);
    report_clear(&ignored);
    return length;
}

/* ---- Looking things up ---- */

const char *xml_attribute(const XmlNode *element, const char *name) {
    for (const XmlAttribute *attribute = element->attributes; attribute->name; attribute++) {
        if (!*attribute->space && strcmp(attribute->name, name) == 0) {
            return attribute->value;
        }
    }
    return NULL;
}

bool xml_is(const XmlNode *node, const char *name) {
    return node && node->name && strcmp(node->name, name) == 0;
}

bool xml_has_child(const XmlNode *element, const char *name) {
    const XmlNode *child = element->child;
    while (child && !xml_is(child, name)) {
        child = child->next;
    }
    return child != NULL;
}

bool xml_is_listed(const char *name, const char *list) {
    assert(*name && (*list == ' ' || !*list));
    const char *found = strstr(list, name);
    while (found && (found[-1] != ' ' || found[strlen(name)] != ' ')) {
        found = strstr(found + 1, name);
    }
    return found != NULL;
}

bool xml_read_number(const char *value, double *number) {
    return json_as_number(&(cJSON){.type = cJSON_String, .valuestring = (char *)value}, number);
}

const XmlNode *xml_element_from(const XmlNode *node) {
    while (node && !node->name) {
        node = node->next;
    }
    return node;
}
