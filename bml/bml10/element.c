#include "bml/bml10/element.h"

#include <assert.h>

bool bml10_is_standard(const XmlNode *node) {
    return !*node->space || strcmp(node->space, BML10_NAMESPACE) == 0 ||
           strcmp(node->space, BML10_EXTENSIONS_NAMESPACE) == 0;
}

bool bml10_is(const XmlNode *node, const char *name) {
    return xml_is(node, name) && bml10_is_standard(node);
}

bool bml10_warn(Element element, Fault fault, const char *format, ...) {
    Report *report = element.lowering->report;
    va_list arguments;
    va_start(arguments, format);
    report->category = (int)fault;
    xml_report_list(report, element.node->position, format, arguments);
    report->category = FAULT_OTHER;
    va_end(arguments);
    return false;
}

bool bml10_warn_of_element(Element element) {
    const XmlNode *node = element.node;
    if (bml10_is_standard(node)) {
        return bml10_warn(element, FAULT_UNSUPPORTED,
                          "BML 1.0 has no <%s> within <%s>; it is not played",
                          excerpt(node->name).text, node->parent->name);
    }
    return bml10_warn(element, FAULT_FOREIGN_ELEMENT,
                      "<%s> is an extension of %s, and is not played", excerpt(node->name).text,
                      excerpt(node->space).text);
}

/* The W3C's attributes, such as xml:lang and xsi:schemaLocation, ask nothing of the character. */
void bml10_warn_of_attributes(Element element, const char *known) {
    static const char w3c[] = "http://www.w3.org/";
    for (const XmlAttribute *given = element.node->attributes;
         given->name && !report_is_full(element.lowering->report); given++) {
        bool is_known = *given->space ? strncmp(given->space, w3c, strlen(w3c)) == 0
                                      : xml_is_listed(given->name, known);
        if (!is_known) {
            bml10_warn(element, FAULT_FOREIGN_ATTRIBUTE,
                       "the attribute \"%s\"%s%s of <%s> is ignored", excerpt(given->name).text,
                       *given->space ? ", of " : "", excerpt(given->space).text,
                       element.node->name);
        }
    }
}

const char *bml10_require(Element element, const char *name) {
    const char *value = xml_attribute(element.node, name);
    if (!value || token_of(value).length == 0) {
        bml10_warn(element, FAULT_PARSING, "<%s> needs the attribute \"%s\"", element.node->name,
                   name);
        return NULL;
    }
    return value;
}

const char *bml10_id(Element element) {
    const char *id = xml_attribute(element.node, "id");
    const char *block = cJSON_GetStringValue(cJSON_GetObjectItem(element.lowering->message, "id"));
    size_t length = strlen(block);
    return id && strncmp(id, block, length) == 0 && id[length] == ':' ? id + length + 1 : id;
}

void bml10_copy(Element element, const char *name) {
    const char *value = xml_attribute(element.node, name);
    if (value) {
        cJSON_AddStringToObject(element.json, name, value);
    }
}

bool bml10_number(Element element, const char *name, NumberRule rule, double *number) {
    assert(rule.least <= rule.otherwise && rule.otherwise <= rule.most);
    const char *text = xml_attribute(element.node, name);
    double given = rule.otherwise;
    if (text && !xml_read_number(text, &given)) {
        return bml10_warn(element, FAULT_PARSING, "%s=\"%s\" is not a number", name,
                          excerpt(text).text);
    }
    *number = fmin(fmax(given, rule.least), rule.most);
    if (*number != given) {
        bml10_warn(element, FAULT_OTHER, "%s=\"%g\" is outside %g to %g; %g is used instead", name,
                   given, rule.least, rule.most, *number);
    }
    return true;
}

/* "nod:stroke:2" is a behaviour's second stroke. Only the first is timed, so the number goes. */
cJSON *bml10_sync(Element element, const char *text) {
    static const char marker[] = ":stroke:";
    double seconds = 0;
    if (xml_read_number(text, &seconds)) {
        return cJSON_CreateNumber(seconds);
    }
    const char *stroke = strstr(text, marker);
    const char *number = stroke ? stroke + strlen(marker) : "";
    size_t digits = strspn(number, "0123456789");
    if (!stroke || digits == 0) {
        return cJSON_CreateString(text);
    }
    if (strtoul(number, NULL, 10) > 1) {
        bml10_warn(element, FAULT_TIMING,
                   "later strokes are not timed apart, so \"%s\" is taken for the stroke",
                   excerpt(text).text);
    }
    char *reference = memory_format("%.*s:stroke%s", (int)(stroke - text), text, number + digits);
    cJSON *json = cJSON_CreateString(reference);
    free(reference);
    return json;
}
