#include "tests/fuzz/support/trees.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_TEXT_BYTES = 400, MOST_COPIES = 40 };

typedef struct {
    cJSON *parent, *value; /* both NULL for no place */
} Place;

typedef struct {
    const char *key; /* NULL for any */
    size_t seen;
    Place chosen;
} Search;

static void visit(Search *search, cJSON *parent) {
    for (cJSON *value = parent->child; value; value = value->next) {
        bool suits = !search->key || (value->string && strcmp(value->string, search->key) == 0);
        if (suits && random_below(++search->seen) == 0) {
            search->chosen = (Place){parent, value};
        }
        visit(search, value);
    }
}

static Place pick(cJSON *tree, const char *key) {
    Search search = {.key = key};
    visit(&search, tree);
    return search.chosen;
}

static cJSON *pick_child(const cJSON *parent) {
    return cJSON_GetArrayItem(parent, (int)random_below((size_t)cJSON_GetArraySize(parent)));
}

/* Takes over `value`. */
static void replace(Place place, cJSON *value) {
    free(value->string);
    value->string = memory_copy_text(place.value->string);
    cJSON_ReplaceItemViaPointer(place.parent, place.value, value);
}

/* ---- Mutations ---- */

static void make_strange(Place place) {
    static const char *const values[] = {
        "0",     "-1",    "1",     "1e-6", "1e-20",      "1e-40",      "180",    "86400",
        "65536", "1e9",   "-1e9",  "1e19", "2147483648", "4294967295", "3e38",   "-3e38",
        "1e300", "1e999", "null",  "true", "false",      "\"\"",       "[]",     "{}",
        "[[]]",  "[{}]",  "[0,0]", "0.5",  "[0,0,0]",    "[0,0,0,0]",  "\"nan\""};
    replace(place, cJSON_CreateRaw(values[random_below(COUNT_OF(values))]));
}

static double nudged(double number) {
    static const double factors[] = {0, -1, 1e-3, 0.1, 0.5, 0.9, 1.1, 2, 10, 1e3};
    static const double steps[] = {-1, 1, -0.1, 0.1, -1e-6, 1e-6};
    return random_below(2) ? number * factors[random_below(COUNT_OF(factors))]
                           : number + steps[random_below(COUNT_OF(steps))];
}

static cJSON *misspelt(const char *text) {
    char bytes[LONGEST_TEXT_BYTES + 1] = "";
    size_t length = strnlen(text, LONGEST_TEXT_BYTES);
    memcpy(bytes, text, length);
    bytes[LLVMFuzzerMutate((uint8_t *)bytes, length, LONGEST_TEXT_BYTES)] = '\0';
    return cJSON_CreateString(bytes);
}

static void vary(Place place) {
    if (cJSON_IsNumber(place.value)) {
        replace(place, cJSON_CreateNumber(nudged(place.value->valuedouble)));
    } else if (cJSON_IsString(place.value)) {
        replace(place, misspelt(place.value->valuestring));
    } else if (cJSON_IsBool(place.value)) {
        replace(place, cJSON_CreateBool(cJSON_IsFalse(place.value)));
    }
}

static void drop(Place place) {
    cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.value));
}

static void repeat(Place place) {
    size_t copies = random_below(4) ? 1 : random_below(MOST_COPIES);
    for (size_t i = 0; i < copies && cJSON_IsArray(place.parent); i++) {
        cJSON_AddItemToArray(place.parent, cJSON_Duplicate(place.value, true));
    }
}

static void imitate_sibling(Place place) {
    replace(place, cJSON_Duplicate(pick_child(place.parent), true));
}

static void multiply(cJSON *value, double factor) {
    if (cJSON_IsNumber(value)) {
        cJSON_SetNumberHelper(value, value->valuedouble * factor);
    }
    for (cJSON *child = value->child; child; child = child->next) {
        multiply(child, factor);
    }
}

/* A vector or a table that is extreme all through gets past checks that one odd number fails. */
static void rescale_with_siblings(Place place) {
    static const double factors[] = {0,   -1, 1e-38, 1e-20, 1e-12, 1e-6,
                                     0.1, 10, 1e6,   1e12,  1e19,  1e38};
    multiply(place.parent, factors[random_below(COUNT_OF(factors))]);
}

void tree_mutate(cJSON *tree) {
    static void (*const mutations[])(Place) = {
        make_strange,    make_strange,          vary, vary, drop, repeat,
        imitate_sibling, rescale_with_siblings,
    };
    Place place = pick(tree, NULL);
    if (place.value) {
        mutations[random_below(COUNT_OF(mutations))](place);
    }
}

/* ---- Grafts ---- */

static void adopt(cJSON *parent, const cJSON *value) {
    if (value->string) {
        cJSON_DeleteItemFromObjectCaseSensitive(parent, value->string);
    }
    cJSON_AddItemToArray(parent, cJSON_Duplicate(value, true)); /* the copy keeps its key */
}

/* Two values under the same key are likely to be of one kind, and so are the objects round them. */
void tree_graft(cJSON *tree, cJSON *donor) {
    Place source = pick(donor, NULL);
    Place place = source.value ? pick(tree, source.value->string) : source;
    if (!place.value) {
        return;
    }
    if (place.parent->type == source.parent->type && random_below(3)) {
        adopt(place.parent, pick_child(source.parent));
    } else {
        replace(place, cJSON_Duplicate(source.value, true));
    }
}
