#include "base/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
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

/* For a size of 0, calloc may return NULL without having failed. */
void *memory_allocate_array(size_t count, size_t item_size) {
    return memory_checked(calloc(count ? count : 1, item_size ? item_size : 1));
}

char *memory_copy_text(const char *text) {
    return text ? memory_checked(strdup(text)) : NULL;
}

char *memory_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return memory_checked(length < 0 ? NULL : text);
}

FILE *text_stream_open(TextStream *stream) {
    *stream = (TextStream){0};
    return stream->file = memory_checked(open_memstream(&stream->text, &stream->length));
}

char *text_stream_close(TextStream *stream) {
    fclose(stream->file);
    return memory_checked(stream->text);
}

void *memory_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    assert(count <= *capacity);
    if (count < *capacity) {
        return items;
    }
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    return memory_checked(reallocarray(items, *capacity, item_size));
}
