/* Allocation that cannot fail (it aborts), and growable arrays. Release everything with free. */
#pragma once

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of that type whose `member` `pointer` points at. */
#define OWNER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

enum { NONE = -1 }; /* in place of an index */

/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Returns `pointer`, the result of some allocation, after checking that it is not NULL. */
void *memory_checked(void *pointer) __attribute__((returns_nonnull));

/* Zeroed memory. */
void *memory_allocate(size_t size) __attribute__((returns_nonnull));
void *memory_allocate_array(size_t count, size_t item_size) __attribute__((returns_nonnull));

/* A copy of `text`, or NULL for NULL. */
char *memory_copy_text(const char *text);

/* What printf would print. */
char *memory_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* A FILE that writes to memory. It must not be moved while it is open. */
typedef struct {
    FILE *file;
    char *text;
    size_t length;
} TextStream;

FILE *text_stream_open(TextStream *stream);

/* Returns what was written, with a NUL after it. The caller frees it. */
char *text_stream_close(TextStream *stream) __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for one more than `count`. */
void *memory_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

/* Asks for memory that will soon be read, without waiting for it. `bytes` is not 0. */
static inline void memory_prefetch(const void *memory, size_t bytes) {
    const size_t cache_line_bytes = 64;
    for (size_t offset = 0; offset < bytes; offset += cache_line_bytes) {
        __builtin_prefetch((const char *)memory + offset);
    }
    __builtin_prefetch((const char *)memory + bytes - 1);
}

/* A zeroed array is empty. Pushing may move the items. */
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_MAKE_ROOM(array)                                                                     \
    ((array).items = memory_make_room((array).items, (array).count, &(array).capacity,             \
                                      sizeof(__typeof__(*(array).items))))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_MAKE_ROOM(array), (array).items[(array).count++] = (__VA_ARGS__))

/* Frees the capacity that is not in use. */
#define ARRAY_TRIM(array)                                                                          \
    do {                                                                                           \
        if ((array).count > 0) {                                                                   \
            (array).capacity = (array).count;                                                      \
            (array).items = memory_checked(                                                        \
                reallocarray((array).items, (array).count, sizeof(__typeof__(*(array).items))));   \
        } else {                                                                                   \
            ARRAY_CLEAR(array);                                                                    \
        }                                                                                          \
    } while (0)

/* Declares `item`, a pointer to each item in turn. */
#define ARRAY_FOREACH(item, array)                                                                 \
    for (__typeof__(*(array).items) *(item) = (array).items;                                       \
         (item) && (item) < (array).items + (array).count; (item)++)

/* Keeps, in order, the items for which `condition` holds, with `item` pointing at each. */
#define ARRAY_KEEP(item, array, condition)                                                         \
    do {                                                                                           \
        size_t kept = 0;                                                                           \
        ARRAY_FOREACH(item, array) {                                                               \
            if ((condition) && (item) != &(array).items[kept++]) {                                 \
                (array).items[kept - 1] = *(item);                                                 \
            }                                                                                      \
        }                                                                                          \
        (array).count = kept;                                                                      \
    } while (0)

#define ARRAY_PREFETCH(array)                                                                      \
    ((array).count > 0 ? memory_prefetch((array).items, (array).count * sizeof *(array).items)     \
                       : (void)0)

/* Frees the items, and leaves the array empty. */
#define ARRAY_CLEAR(array)                                                                         \
    (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)
