#include "bml/bml10/speech.h"

#include "base/vocabulary.h"

/* A space goes after each "<", so that `say` does not take it for the start of a mark. */
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        fputs(*text == '<' ? "< " : (char[]){*text, '\0'}, out);
    }
}

/* The attribute that names a mark, or NULL if `node` is not one. */
static const char *mark_key(const XmlNode *node) {
    if (xml_is(node, "sync")) {
        return "id";
    }
    return xml_is(node, "mark") ? "name" : NULL;
}

static const char *mark_name(const XmlNode *node) {
    return mark_key(node) ? xml_attribute(node, mark_key(node)) : NULL;
}

static void write_mark(Element mark, FILE *out) {
    const char *id = bml10_require(mark, mark_key(mark.node));
    if (id && strpbrk(id, "<>\"")) {
        bml10_warn(mark, FAULT_PARSING, "a mark's name cannot have <, > or a quotation mark");
    } else if (id) {
        fprintf(out, "<sync id=\"%s\"/>", id);
    }
}

/* Punctuation is the voice's only way to pause. It has none for stress or pitch, so the other SSML
 * elements give only their text. */
static void write_contents(Element owner, FILE *out) {
    for (const XmlNode *node = owner.node->child; node; node = node->next) {
        if (node->text) {
            write_text(out, node->text);
        } else if (mark_key(node)) {
            write_mark(bml10_part(owner, node), out);
        } else if (xml_is(node, "sub") && xml_attribute(node, "alias")) {
            write_text(out, xml_attribute(node, "alias"));
        } else if (!xml_is_listed(node->name, " desc meta metadata ")) {
            write_contents(bml10_part(owner, node), out);
            fputs(xml_is(node, "break") ? " , " : "", out);
            fputs(xml_is_listed(node->name, " s p ") ? " . " : "", out);
        }
    }
}

/* The next element under `root`, in the order of the document. */
static const XmlNode *next_under(const XmlNode *root, const XmlNode *node) {
    const XmlNode *next = xml_element_from(node->child);
    for (; !next && node != root; node = node->parent) {
        next = xml_element_from(node->next);
    }
    return next;
}

/* Whether `level` has the marks of the <text> `core` in the same order, perhaps among others. */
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

/* The description's <speak>, or NULL if the description is not SSML. */
static const XmlNode *speak_in(const XmlNode *description) {
    const char *type = xml_attribute(description, "type");
    const XmlNode *speak = xml_element_from(description->child);
    return type && token_is(token_of(type), "application/ssml+xml") && xml_is(speak, "speak")
               ? speak
               : NULL;
}

/* The description of highest priority, or else `core`, which may be NULL. The standard asks that
 * every level give the same sync points, so one that lacks the core's marks is skipped. */
static const XmlNode *best_level(Element element, const XmlNode *core) {
    const XmlNode *best = core;
    double highest = core ? 0 : -INFINITY;
    XML_FOREACH(node, element.node) {
        const XmlNode *speak = bml10_is(node, "description") ? speak_in(node) : NULL;
        double priority = 0;
        if (speak && bml10_number(bml10_part(element, node), "priority", ANY_NUMBER, &priority) &&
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
            bml10_warn(bml10_part(element, node), FAULT_PARSING,
                       "a <speech> has one <text>, so this one is not spoken");
        } else if (bml10_is(node, "text")) {
            core = node;
        }
    }
    const XmlNode *level = best_level(element, core);
    if (!level) {
        return bml10_warn(element, FAULT_PARSING, "<speech> needs a <text>");
    }
    TextStream stream;
    write_contents(bml10_part(element, level), text_stream_open(&stream));
    char *text = text_stream_close(&stream);
    Token trimmed = token_of(text);
    text[trimmed.text - text + (ptrdiff_t)trimmed.length] = '\0';
    cJSON *say = cJSON_AddStringToObject(element.json, "say", trimmed.length ? trimmed.text : " ");
    lowering_map_part(element.lowering, say, level);
    free(text);
    return true;
}
