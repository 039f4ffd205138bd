#include "bml/sigml/common/attributes.h"

#include "base/vocabulary.h"

static const double least_factor = 0.1, most_factor = 10;

static const char *name_at(NameTable table, size_t index) {
    const char *name = NULL;
    memcpy((void *)&name, (const char *)table.rows + index * table.row_size, sizeof name);
    return name;
}

const void *name_table_find(NameTable table, const char *name) {
    Token token = token_of(name);
    for (size_t i = 0; i < table.count; i++) {
        if (token_is(token, name_at(table, i))) {
            return (const char *)table.rows + i * table.row_size;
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

const void *attribute_row(Element element, const char *name, NameTable table) {
    const char *text = attribute_text(element, name);
    const void *row = text ? name_table_find(table, text) : NULL;
    if (text && !row && !report_is_full(element.lowering->report)) {
        Nearest nearest = {.token = token_of(text)};
        for (size_t i = 0; i < table.count; i++) {
            nearest_offer(&nearest, name_at(table, i));
        }
        lowering_warn(element.lowering, element.node,
                      "%s=\"%s\" of <%s> is unknown, and is ignored; the nearest is \"%s\"", name,
                      excerpt(text).text, element.node->name, nearest.name);
    }
    return row;
}

int attribute_word(Element element, const char *name, NameTable words, int otherwise) {
    const Word *word = attribute_row(element, name, words);
    return word ? word->value : otherwise;
}

bool attribute_flag(Element element, const char *name) {
    static const Word flags[] = {{"true", true}, {"false", false}, {"1", true}, {"0", false}};
    return attribute_word(element, name, TABLE(flags), false);
}

double attribute_factor(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    double factor = 1;
    if (text &&
        !(xml_read_number(text, &factor) && factor >= least_factor && factor <= most_factor)) {
        attribute_refuse(element, name, "a number from 0.1 to 10, with a decimal point");
        return 1;
    }
    return factor;
}

Size attribute_size(Element element, const char *name) {
    static const Word sizes[] = {{"small", SIZE_SMALL}, {"big", SIZE_BIG}};
    return (Size)attribute_word(element, name, TABLE(sizes), SIZE_NORMAL);
}

Vec3d attribute_direction(Element element, const char *name) {
    static const char letters[] = "lrudoiLRUDOI";
    const char *text = attribute_text(element, name);
    Token token = token_of(text ? text : "");
    bool are_letters = strspn(token.text, letters) == token.length;
    double sums[3] = {0};
    for (size_t i = 0; are_letters && i < token.length; i++) {
        ptrdiff_t index = strchr(letters, token.text[i]) - letters;
        sums[index / 2 % 3] += index % 2 ? -1 : 1;
    }
    Vec3d direction = {sums[0], sums[1], sums[2]};
    if (text && !vec3d_is_nonzero(direction)) {
        attribute_refuse(element, name, "the letters u, d, l, r, i and o, as in \"ul\"");
    }
    return direction;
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
