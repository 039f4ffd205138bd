#include "bml/bml10/bml10.h"

#include "bml/bml10/behaviours.h"

/* Each id is compared with all before it, so reading stops here. The JSON reader would refuse a
 * block of this size anyway. */
enum { MAX_MAPPED_ELEMENTS = 3 * MAX_SCHEDULED };

bool bml10_is_root(const XmlNode *root) {
    return xml_is(root, "bml");
}

/* ---- Constraints. Each function returns false if any part is dropped. ---- */

static bool add_sync_point(Element sync, cJSON *points) {
    if (!bml10_is(sync.node, "sync")) {
        return bml10_warn_of_element(sync);
    }
    const char *reference = bml10_require(sync, "ref");
    if (reference) {
        cJSON *point = bml10_sync(sync, reference);
        cJSON_AddItemToArray(points, point);
        lowering_map_part(sync.lowering, point, sync.node);
    }
    return reference != NULL;
}

static bool lower_relation(Element element) {
    const XmlNode *node = element.node;
    bool is_synchronize = bml10_is(node, "synchronize");
    if (!is_synchronize && !bml10_is(node, "before") && !bml10_is(node, "after")) {
        return bml10_warn_of_element(element);
    }
    bml10_warn_of_attributes(element, " ref id ");
    if (!is_synchronize && !bml10_require(element, "ref")) {
        return false;
    }
    cJSON *constraint = lowering_add(element.lowering, node, "constraint");
    cJSON *points = cJSON_AddArrayToObject(constraint, "points");

    /* Drafts of the standard gave <synchronize> a `ref` too. */
    const char *reference = xml_attribute(node, "ref");
    if (reference && is_synchronize) {
        cJSON_AddItemToArray(points, bml10_sync(element, reference));
    } else if (reference) {
        cJSON_AddItemToObject(constraint, node->name, bml10_sync(element, reference));
    }
    if (element.is_required) {
        cJSON_AddTrueToObject(constraint, "required");
    }
    bool is_whole = true;
    XML_FOREACH(sync, node) {
        is_whole &= add_sync_point(bml10_part(element, sync), points);
    }
    return is_whole;
}

static bool lower_constraint(Element element) {
    bool is_whole = true;
    bml10_warn_of_attributes(element, " id ");
    XML_FOREACH(node, element.node) {
        is_whole &= lower_relation(bml10_part(element, node));
    }
    return is_whole;
}

/* ---- The block ---- */

/* Lowers either the constraints or the behaviours. Returns false if a required one is dropped. */
static bool lower_children(Element owner, bool takes_constraints) {
    Lowering *lowering = owner.lowering;
    bool has_required = true;
    XML_FOREACH(node, owner.node) {
        Element child = bml10_part(owner, node);
        if (bml10_is(node, "required")) {
            child.is_required = true;
            has_required &= lower_children(child, takes_constraints);
        } else if (bml10_is(node, "constraint") == takes_constraints &&
                   lowering->source_map.count <= MAX_MAPPED_ELEMENTS) {
            lowering->report->subject = bml10_id(child);
            bool is_played = (takes_constraints ? lower_constraint : bml10_lower_behaviour)(child);
            lowering->report->subject = NULL;
            has_required &= is_played || !child.is_required;
        }
    }
    return has_required;
}

/* Older scripts write APPEND-AFTER(a,b). APPEND, which waits for every block, is the nearest. */
static void lower_composition(Element block) {
    const char *composition = xml_attribute(block.node, "composition");
    Token token = token_of(composition ? composition : "MERGE");
    const Word *word = token_find(token, &compositions);
    if (!word) {
        bool waits = strncasecmp(token.text, "APPEND", strlen("APPEND")) == 0 ||
                     strncasecmp(token.text, "CHUNK", strlen("CHUNK")) == 0;
        word = token_find(token_of(waits ? "APPEND" : "MERGE"), &compositions);
        bml10_warn(block, FAULT_FOREIGN_ATTRIBUTE,
                   "composition=\"%s\" is not BML 1.0's, and is taken for %s",
                   excerpt(composition).text, word->name);
    }
    cJSON_AddStringToObject(block.json, "composition", word->name);
}

static bool lower_block_attributes(Element block) {
    const char *id = bml10_require(block, "id");
    if (!id) {
        return false;
    }
    if (strcmp(id, "bml") == 0 || strlen(id) > MAX_ID_BYTES) {
        return bml10_warn(block, FAULT_PARSING,
                          "a block's id cannot be \"bml\", or longer than %d bytes", MAX_ID_BYTES);
    }
    cJSON_AddStringToObject(block.json, "id", id);
    cJSON_AddStringToObject(block.json, "rules", "BML");
    const char *character = xml_attribute(block.node, "characterId");
    if (character && *character) {
        bml10_copy(block, "characterId");
    }
    bml10_copy(block, "at");
    bml10_warn_of_attributes(block, " id characterId composition at ");
    lower_composition(block);
    return bml10_is_standard(block.node) ||
           bml10_warn(block, FAULT_PARSING, "this <bml> is of %s; BML 1.0's is of " BML10_NAMESPACE,
                      excerpt(block.node->space).text);
}

bool bml10_lower(Lowering *lowering, const XmlNode *root) {
    Element block = {lowering, root, .json = lowering->message};
    if (!lower_block_attributes(block)) {
        return false;
    }
    /* For those who read the JSON, `data` goes last, and its constraints after its behaviours. */
    cJSON_AddItemToObject(lowering->message, "data",
                          cJSON_DetachItemViaPointer(lowering->message, lowering->data));
    bool has_required = lower_children(block, false);
    has_required &= lower_children(block, true);
    if (lowering->source_map.count > MAX_MAPPED_ELEMENTS) {
        return bml10_warn(block, FAULT_PARSING, "the block is past the limit of %d elements",
                          MAX_MAPPED_ELEMENTS);
    }
    return has_required || bml10_warn(block, FAULT_OTHER, LACKS_REQUIRED);
}
