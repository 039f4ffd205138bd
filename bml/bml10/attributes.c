#include "base/json/field.h"
#include "bml/bml10/elements.h"

static const char extensions_namespace[] = "http://www.bml-initiative.org/bml/coreextensions-1.0";

const double bml10_any_number[2] = {-INFINITY, INFINITY};

bool bml10_lists(const char *names, const char *name) {
    const char *found = strstr(names, name);
    while (found && (found[-1] != ' ' || found[strlen(name)] != ' ')) {
        found = strstr(found + 1, name);
    }
    return found != NULL;
}

bool bml10_owns(const XmlNode *node) {
    return !*node->space || strcmp(node->space, BML10_NAMESPACE) == 0 ||
           strcmp(node->space, extensions_namespace) == 0;
}

bool bml10_is(const XmlNode *node, const char *name) {
    return xml_is(node, name) && bml10_owns(node);
}

bool bml10_warn(Lowering *lowering, const XmlNode *node, Fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    lowering->report->category = fault;
    xml_report_list(lowering->report, node->position, format, arguments);
    lowering->report->category = FAULT_OTHER;
    va_end(arguments);
    return false;
}

void bml10_warn_of_element(Lowering *lowering, const XmlNode *node) {
    if (bml10_owns(node)) {
        bml10_warn(lowering, node, FAULT_UNSUPPORTED,
                   "BML 1.0 has no <%s> within <%s>; it is not played", excerpt(node->name).text,
                   node->parent->name);
    } else {
        bml10_warn(lowering, node, FAULT_FOREIGN_ELEMENT,
                   "<%s> is an extension of %s, and is not played", excerpt(node->name).text,
                   excerpt(node->space).text);
    }
}

void bml10_warn_of_attributes(Lowering *lowering, const XmlNode *node, const char *known) {
    static const char about_the_document[] =
        "http://www.w3.org/"; /* xml:lang, xsi:schemaLocation */
    for (const XmlAttribute *attribute = node->attributes;
         attribute->name && !report_is_full(lowering->report); attribute++) {
        bool is_known = *attribute->space ? strncmp(attribute->space, about_the_document,
                                                    strlen(about_the_document)) == 0
                                          : bml10_lists(known, attribute->name);
        if (!is_known) {
            bml10_warn(lowering, node, FAULT_FOREIGN_ATTRIBUTE,
                       "the attribute \"%s\"%s%s of <%s> is ignored", excerpt(attribute->name).text,
                       *attribute->space ? ", of " : "", excerpt(attribute->space).text,
                       node->name);
        }
    }
}

const char *bml10_require(Lowering *lowering, const XmlNode *node, const char *name) {
    const char *value = xml_attribute(node, name);
    if (!value || token_of(value).length == 0) {
        bml10_warn(lowering, node, FAULT_PARSING, "<%s> needs the attribute \"%s\"", node->name,
                   name);
        return NULL;
    }
    return value;
}

static bool read_number(const char *text, double *number) {
    return json_as_number(&(cJSON){.type = cJSON_String, .valuestring = (char *)text}, number);
}

bool bml10_number(Lowering *lowering, const XmlNode *node, const char *name, const double range[2],
                  double usual, double *number) {
    const char *text = xml_attribute(node, name);
    *number = usual;
    if (text && !read_number(text, number)) {
        return bml10_warn(lowering, node, FAULT_PARSING, "%s=\"%s\" is not a number", name,
                          excerpt(text).text);
    }
    double clamped = fmin(fmax(*number, range[0]), range[1]);
    if (clamped != *number) {
        bml10_warn(lowering, node, FAULT_OTHER, "%s=\"%g\" is outside %g to %g; %g is used instead",
                   name, *number, range[0], range[1], clamped);
    }
    *number = clamped;
    return true;
}

/* "nod:stroke:2" is a behaviour's second stroke. Only one is timed here. */
static char *without_stroke_number(Lowering *lowering, const XmlNode *node, const char *text) {
    static const char marker[] = ":stroke:";
    const char *found = strstr(text, marker);
    size_t digits = found ? strspn(found + strlen(marker), "0123456789") : 0;
    if (digits == 0) {
        return memory_copy_text(text);
    }
    if (strtoul(found + strlen(marker), NULL, 10) > 1) {
        bml10_warn(lowering, node, FAULT_TIMING,
                   "later strokes are not timed apart, so \"%s\" is taken for the stroke",
                   excerpt(text).text);
    }
    return memory_format("%.*s:stroke%s", (int)(found - text), text,
                         found + strlen(marker) + digits);
}

cJSON *bml10_sync(Lowering *lowering, const XmlNode *node, const char *text) {
    double seconds = 0;
    if (read_number(text, &seconds)) {
        return cJSON_CreateNumber(seconds);
    }
    char *reference = without_stroke_number(lowering, node, text);
    cJSON *json = cJSON_CreateString(reference);
    free(reference);
    return json;
}
