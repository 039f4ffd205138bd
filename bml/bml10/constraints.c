/* <constraint>: synchronize, before and after. */
#include "bml/bml10/elements.h"

static bool lower_relation(Lowering *lowering, const XmlNode *node, bool is_required) {
    bool is_together = bml10_is(node, "synchronize");
    bml10_warn_of_attributes(lowering, node, " ref id ");
    if (!is_together && !bml10_require(lowering, node, "ref")) {
        return false;
    }
    cJSON *constraint = lowering_add(lowering, node, "constraint");
    cJSON *points = cJSON_AddArrayToObject(constraint, "points");
    const char *own =
        xml_attribute(node, "ref"); /* drafts of the standard gave synchronize one too */
    if (own && is_together) {
        cJSON_AddItemToArray(points, bml10_sync(lowering, node, own));
    } else if (own) {
        cJSON_AddItemToObject(constraint, node->name, bml10_sync(lowering, node, own));
    }
    if (is_required) {
        cJSON_AddTrueToObject(constraint, "required");
    }
    bool is_whole = true;
    XML_FOREACH(sync, node) {
        const char *reference =
            bml10_is(sync, "sync") ? bml10_require(lowering, sync, "ref") : NULL;
        if (reference) {
            cJSON *point = bml10_sync(lowering, sync, reference);
            cJSON_AddItemToArray(points, point);
            lowering_map_part(lowering, point, sync);
        } else if (!bml10_is(sync, "sync")) {
            bml10_warn_of_element(lowering, sync);
        }
        is_whole &= reference != NULL;
    }
    return is_whole;
}

bool bml10_lower_constraint(Lowering *lowering, const XmlNode *constraint, bool is_required) {
    bool is_whole = true;
    bml10_warn_of_attributes(lowering, constraint, " id ");
    XML_FOREACH(node, constraint) {
        if (bml10_is(node, "synchronize") || bml10_is(node, "before") || bml10_is(node, "after")) {
            is_whole &= lower_relation(lowering, node, is_required);
        } else {
            bml10_warn_of_element(lowering, node);
            is_whole = false;
        }
    }
    return is_whole;
}
