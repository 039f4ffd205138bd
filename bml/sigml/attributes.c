#include "bml/sigml/attributes.h"

#include "base/json/field.h"

#include <math.h>

static const double least_factor = 0.1, most_factor = 10;

static const char *name_of(Rows rows, size_t index) {
    const char *name = NULL;
    memcpy((void *)&name, (const char *)rows.first + index * rows.row_size, sizeof name);
    return name;
}

const void *rows_find(Rows rows, const char *name) {
    Token token = token_of(name);
    for (size_t i = 0; i < rows.count; i++) {
        if (token_is(token, name_of(rows, i))) {
            return (const char *)rows.first + i * rows.row_size;
        }
    }
    return NULL;
}

const char *attribute_text(Element element, const char *name) {
    const char *text = xml_attribute(element.node, name);
    return text && token_of(text).length > 0 ? text : NULL;
}

void attribute_refuse(Element element, const char *name, const char *expected) {
    lowering_warn(element.lowering, element.node, "%s=\"%s\" of <%s> is ignored; it takes %s", name,
                  excerpt(xml_attribute(element.node, name)).text, element.node->name, expected);
}

bool attribute_require(Element element, const char *name) {
    if (!attribute_text(element, name)) {
        lowering_warn(element.lowering, element.node, "<%s> is not played: it has no \"%s\"",
                      element.node->name, name);
    }
    return attribute_text(element, name) != NULL;
}

const void *attribute_row(Element element, const char *name, Rows rows) {
    const char *text = attribute_text(element, name);
    const void *row = text ? rows_find(rows, text) : NULL;
    if (text && !row && !report_is_full(element.lowering->report)) {
        Nearest nearest = {.token = token_of(text)};
        for (size_t i = 0; i < rows.count; i++) {
            nearest_offer(&nearest, name_of(rows, i));
        }
        lowering_warn(element.lowering, element.node,
                      "%s=\"%s\" of <%s> is unknown, and is ignored; the nearest is \"%s\"", name,
                      excerpt(text).text, element.node->name, nearest.name);
    }
    return row;
}

int attribute_word(Element element, const char *name, Rows words, int otherwise) {
    const Word *word = attribute_row(element, name, words);
    return word ? word->value : otherwise;
}

bool attribute_flag(Element element, const char *name) {
    static const Word flags[] = {{"true", true}, {"false", false}, {"1", true}, {"0", false}};
    return attribute_word(element, name, ROWS(flags), false);
}

double attribute_factor(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    double factor = 1;
    if (text &&
        !(json_as_number(&(cJSON){.type = cJSON_String, .valuestring = (char *)text}, &factor) &&
          factor >= least_factor && factor <= most_factor)) {
        attribute_refuse(element, name, "a number from 0.1 to 10, with a decimal point");
        return 1;
    }
    return factor;
}

Size attribute_size(Element element, const char *name) {
    static const Word sizes[] = {{"small", SIZE_SMALL}, {"big", SIZE_BIG}};
    return (Size)attribute_word(element, name, ROWS(sizes), SIZE_USUAL);
}

Bearing attribute_bearing(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    Token token = token_of(text ? text : "");
    Bearing bearing = bearing_of_letters(token.text, token.length);
    if (text && !bearing_is_given(bearing)) {
        attribute_refuse(element, name, "the letters u, d, l, r, i and o, as in \"ul\"");
    }
    return bearing;
}

Digits attribute_digits(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    Digits digits = {""};
    if (text && text[strspn(text, "12345, ")]) {
        attribute_refuse(element, name, "fingers from 1 to 5, as in \"23\"");
        return digits;
    }
    for (size_t count = 0; text && *text; text++) {
        if (*text >= '1' && !strchr(digits.text, *text)) {
            digits.text[count++] = *text;
        }
    }
    return digits;
}

/* Adding zero turns -0 into 0. */
void add_rounded(cJSON *object, const char *key, double number) {
    cJSON_AddNumberToObject(object, key, round(number * 1e4) / 1e4 + 0.0);
}
