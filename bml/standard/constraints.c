/* <constraint>: synchronize, before and after. */
#include "bml/json/fields/value.h"
#include "bml/json/forms.h"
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

/* ---- A constraint only delays a behaviour, whereas two pins stretch it ---- */

/* A behaviour of the block that can stretch, and one of its points. */
typedef struct {
    cJSON *behaviour; /* NULL if the reference names no such thing */
    const char *key;
    BmlTime offset;
} Elastic;

static BehaviourKind kind_of(const cJSON *behaviour) {
    BehaviourKind kind =
        (BehaviourKind)(token_find(json_token(json_member(behaviour, "type")), &behaviour_types)
                            ->value &
                        TYPE_KIND_MASK);
    return kind == KIND_GESTURE ? KIND_ROUTINE : kind;
}

static cJSON *behaviour_named(const Lowering *lowering, const Reference *reference) {
    cJSON *behaviour = reference->block ? NULL : lowering->data->child;
    while (behaviour && !token_is(json_token(cJSON_GetObjectItemCaseSensitive(behaviour, "id")),
                                  reference->behaviour)) {
        behaviour = behaviour->next;
    }
    return behaviour;
}

static Elastic elastic_of(const Lowering *lowering, const cJSON *point) {
    Elastic elastic = {0};
    Reference reference;
    if (!cJSON_IsString(point) || !reference_read(point->valuestring, &reference)) {
        return elastic;
    }
    cJSON *behaviour = behaviour_named(lowering, &reference);
    Sync sync = behaviour && kind_of(behaviour) != KIND_SPEECH
                    ? sync_named(kind_of(behaviour), reference.point)
                    : SYNC_COUNT;
    if (sync != SYNC_COUNT) {
        elastic = (Elastic){behaviour, sync_name(kind_of(behaviour), sync), reference.offset};
    }
    reference_clear(&reference);
    return elastic;
}

/* The points that are to coincide, or NULL if it is anything else. */
static cJSON *points_together(const cJSON *behaviour) {
    return cJSON_HasObjectItem(behaviour, "before") || cJSON_HasObjectItem(behaviour, "after")
               ? NULL
               : cJSON_GetObjectItem(behaviour, "points");
}

static bool has_pin(const cJSON *behaviour) {
    bool has = false;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        const char *key = sync_name(kind_of(behaviour), sync);
        has |= key && cJSON_HasObjectItem(behaviour, key);
    }
    return has;
}

/* Whether what looks like an offset is part of a mark's name, as in "line:step-1". */
static bool is_whole_mark(const Lowering *lowering, const Reference *reference) {
    const char *text =
        cJSON_GetStringValue(cJSON_GetObjectItem(behaviour_named(lowering, reference), "say"));
    char *mark = memory_format("<sync id=\"%s\"", reference->whole_point);
    bool is_mark = text && strstr(text, mark);
    free(mark);
    return is_mark;
}

static cJSON *shifted(const Lowering *lowering, const cJSON *point, BmlTime offset) {
    Reference reference;
    if (cJSON_IsNumber(point)) {
        return cJSON_CreateNumber(point->valuedouble + time_to_seconds(offset));
    }
    if (offset == 0 || !reference_read(point->valuestring, &reference)) {
        return cJSON_Duplicate(point, false);
    }
    bool is_whole = is_whole_mark(lowering, &reference);
    offset += is_whole ? 0 : reference.offset;
    char *text =
        memory_format("%s%s%s:%s%c%lld.%06lld", reference.block ? reference.block : "",
                      reference.block ? ":" : "", reference.behaviour,
                      is_whole ? reference.whole_point : reference.point, offset < 0 ? '-' : '+',
                      llabs(offset) / BML_SECOND, llabs(offset) % BML_SECOND);
    cJSON *json = cJSON_CreateString(text);
    free(text);
    reference_clear(&reference);
    return json;
}

typedef ARRAY(Elastic) Elastics;

static size_t count_mentions(const Elastics *all, const cJSON *behaviour) {
    size_t count = 0;
    ARRAY_FOREACH(elastic, *all) {
        count += elastic->behaviour == behaviour;
    }
    return count;
}

/* One point leads, and the others are pinned to it. It is one that cannot stretch, if there is
 * such. The constraint stays as well, for the points that are not pinned. */
static void pin_to_leader(const Lowering *lowering, const cJSON *points, const Elastic *own,
                          const Elastics *all) {
    const cJSON *leader = points->child;
    size_t index = 0;
    for (const cJSON *point = points->child; point; point = point->next, index++) {
        const cJSON *behaviour = own[index].behaviour;
        if (!behaviour || (!has_pin(behaviour) && count_mentions(all, behaviour) == 1)) {
            leader = point;
            break;
        }
    }
    index = 0;
    for (const cJSON *point = points->child; point; point = point->next, index++) {
        Elastic elastic = own[index];
        if (point != leader && elastic.behaviour &&
            !cJSON_HasObjectItem(elastic.behaviour, elastic.key) &&
            (has_pin(elastic.behaviour) || count_mentions(all, elastic.behaviour) > 1)) {
            cJSON_AddItemToObject(elastic.behaviour, elastic.key,
                                  shifted(lowering, leader, -elastic.offset));
        }
    }
}

void standard_turn_constraints_into_pins(Lowering *lowering) {
    Elastics all = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, lowering->data) {
        const cJSON *point = NULL;
        cJSON_ArrayForEach(point, points_together(item)) {
            ARRAY_PUSH(all, elastic_of(lowering, point));
        }
    }
    size_t first = 0;
    cJSON_ArrayForEach(item, lowering->data) {
        const cJSON *points = points_together(item);
        if (points && points->child && all.items) {
            pin_to_leader(lowering, points, &all.items[first], &all);
            first += (size_t)cJSON_GetArraySize(points);
        }
    }
    free(all.items);
}
