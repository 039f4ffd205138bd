/* <speech>: its text, or the SSML of its best description, to a `say`. */
#include "base/vocabulary.h"
#include "bml/bml10/elements.h"

#include <stdio.h>

/* A "<" of the text is not to be taken for the beginning of a mark. */
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        fputs(*text == '<' ? "< " : (char[]){*text, '\0'}, out);
    }
}

static void write_mark(Lowering *lowering, const XmlNode *node, const char *key, FILE *out) {
    const char *id = bml10_require(lowering, node, key);
    if (id && strpbrk(id, "<>\"")) {
        bml10_warn(lowering, node, FAULT_PARSING,
                   "a mark's name cannot have <, > or a quotation mark");
    } else if (id) {
        fprintf(out, "<sync id=\"%s\"/>", id);
    }
}

/* The voice has no other way to pause, and none to stress or to change its pitch. */
static void write_contents(Lowering *lowering, const XmlNode *owner, FILE *out) {
    for (const XmlNode *node = owner->child; node; node = node->next) {
        if (node->text) {
            write_text(out, node->text);
        } else if (xml_is(node, "sync") || xml_is(node, "mark")) {
            write_mark(lowering, node, xml_is(node, "sync") ? "id" : "name", out);
        } else if (xml_is(node, "sub") && xml_attribute(node, "alias")) {
            write_text(out, xml_attribute(node, "alias"));
        } else if (!xml_is(node, "desc") && !xml_is(node, "meta") && !xml_is(node, "metadata")) {
            write_contents(lowering, node, out);
            fputs(xml_is(node, "break")                    ? " , "
                  : xml_is(node, "s") || xml_is(node, "p") ? " . "
                                                           : "",
                  out);
        }
    }
}

static const char *mark_name(const XmlNode *node) {
    return xml_is(node, "sync")   ? xml_attribute(node, "id")
           : xml_is(node, "mark") ? xml_attribute(node, "name")
                                  : NULL;
}

/* The next element under `root`, in the order of the document. */
static const XmlNode *next_under(const XmlNode *root, const XmlNode *node) {
    const XmlNode *next = xml_element_from(node->child);
    for (; !next && node != root; node = node->parent) {
        next = xml_element_from(node->next);
    }
    return next;
}

/* In the same order, though it may have others between them. */
static bool has_marks_of(const XmlNode *level, const XmlNode *core) {
    const XmlNode *own = level;
    for (const XmlNode *node = core; node && own; node = next_under(core, node)) {
        const char *wanted = mark_name(node);
        while (wanted && own && !(mark_name(own) && strcmp(mark_name(own), wanted) == 0)) {
            own = next_under(level, own);
        }
    }
    return own != NULL;
}

/* The description's <speak>, or NULL if it is of a type that we do not read. */
static const XmlNode *speak_in(const XmlNode *description) {
    const char *type = xml_attribute(description, "type");
    const XmlNode *speak = xml_element_from(description->child);
    return type && token_is(token_of(type), "application/ssml+xml") && xml_is(speak, "speak")
               ? speak
               : NULL;
}

/* Every level must give the same points, so one that lacks the core's marks is passed over. */
static const XmlNode *best_level(Element element, const XmlNode *core) {
    const XmlNode *best = core;
    double highest = core ? 0 : -INFINITY;
    XML_FOREACH(node, element.node) {
        const XmlNode *speak = bml10_is(node, "description") ? speak_in(node) : NULL;
        double priority = 0;
        if (speak &&
            bml10_number(element.lowering, node, "priority", bml10_any_number, 0, &priority) &&
            priority > highest && has_marks_of(speak, core)) {
            best = speak;
            highest = priority;
        }
    }
    return best;
}

bool bml10_lower_speech(Element element) {
    const XmlNode *core = NULL;
    XML_FOREACH(node, element.node) {
        if (core && bml10_is(node, "text")) {
            bml10_warn(element.lowering, node, FAULT_PARSING,
                       "a <speech> has one <text>, so this one is not spoken");
        } else if (bml10_is(node, "text")) {
            core = node;
        }
    }
    const XmlNode *level = best_level(element, core);
    if (!level) {
        return bml10_warn(element.lowering, element.node, FAULT_PARSING, "<speech> needs a <text>");
    }
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&text, &size));
    write_contents(element.lowering, level, out);
    fclose(out);
    Token trimmed = token_of(memory_checked(text));
    text[trimmed.text - text + (ptrdiff_t)trimmed.length] = '\0';
    lowering_map_part(
        element.lowering,
        cJSON_AddStringToObject(element.json, "say", trimmed.length ? trimmed.text : " "), level);
    free(text);
    return true;
}
