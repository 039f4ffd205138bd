/* <constraint>: synchronize, before and after. */
#include "bml/standard/elements.h"

static bool lower_relation(Lowering *lowering, const XmlNode *node, bool is_required) {
    bool is_together = standard_is(node, "synchronize");
    standard_warn_of_attributes(lowering, node, " ref id ");
    if (!is_together && !standard_require(lowering, node, "ref")) {
        return false;
    }
    cJSON *constraint = lowering_add(lowering, node, "constraint");
    cJSON *points = cJSON_AddArrayToObject(constraint, "points");
    const char *own =
        xml_attribute(node, "ref"); /* drafts of the standard gave synchronize one too */
    if (own && is_together) {
        cJSON_AddItemToArray(points, standard_sync(lowering, node, own));
    } else if (own) {
        cJSON_AddItemToObject(constraint, node->name, standard_sync(lowering, node, own));
    }
    if (is_required) {
        cJSON_AddTrueToObject(constraint, "required");
    }
    bool is_whole = true;
    XML_FOREACH(sync, node) {
        const char *reference =
            standard_is(sync, "sync") ? standard_require(lowering, sync, "ref") : NULL;
        if (reference) {
            cJSON *point = standard_sync(lowering, sync, reference);
            cJSON_AddItemToArray(points, point);
            lowering_note(lowering, point, sync);
        } else if (!standard_is(sync, "sync")) {
            standard_warn_of_element(lowering, sync);
        }
        is_whole &= reference != NULL;
    }
    return is_whole;
}

bool standard_lower_constraint(Lowering *lowering, const XmlNode *constraint, bool is_required) {
    bool is_whole = true;
    standard_warn_of_attributes(lowering, constraint, " id ");
    XML_FOREACH(node, constraint) {
        if (standard_is(node, "synchronize") || standard_is(node, "before") ||
            standard_is(node, "after")) {
            is_whole &= lower_relation(lowering, node, is_required);
        } else {
            standard_warn_of_element(lowering, node);
            is_whole = false;
        }
    }
    return is_whole;
}
