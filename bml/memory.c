#include "bml/memory.h"

#include <string.h>

enum { FIRST_CAPACITY = 4 };

void *memory_checked(void *pointer) {
    if (!pointer) {
        abort();
    }
    return pointer;
}

void *memory_allocate(size_t size) {
    return memory_checked(calloc(1, size));
}

char *memory_copy_text(const char *text) {
    return text ? memory_checked(strdup(text)) : NULL;
}

void *memory_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    return memory_checked(reallocarray(items, *capacity, item_size));
}
