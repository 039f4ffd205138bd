#include "bml/speech/marks.h"

#include "bml/speech/writing.h"

#include <search.h>
#include <string.h>

/* A mark's key is its id after a "<", which no word's name begins with. A word's is "name#count".
 */
static int compare_keys(const void *first, const void *second) {
    return strcmp(((const Mark *)first)->key, ((const Mark *)second)->key);
}

/* Takes over `key`. */
static Mark *find_key(const Marks *marks, char *key) {
    Mark *const *found = tfind(&(Mark){.key = key}, &marks->by_key, compare_keys);
    free(key);
    return found ? *found : NULL;
}

static void destroy(void *item) {
    Mark *mark = item;
    free(mark->name);
    free(mark->key);
    free(mark->text);
    free(mark);
}

void marks_clear(Marks *marks) {
    tdestroy(marks->by_key, destroy);
    free(marks->words.items);
    free(marks->marks.items);
    *marks = (Marks){0};
}

static Mark *add(Marks *marks, MarkList *list, Mark contents) {
    const size_t overhead_bytes = 128; /* of its node and allocations */
    Mark *mark = memory_allocate(sizeof *mark);
    *mark = contents;
    mark->time = BML_NEVER;
    mark->order = marks_count(marks);
    memory_checked(tsearch(mark, &marks->by_key, compare_keys));
    ARRAY_PUSH(*list, mark);
    marks->bytes += sizeof *mark + overhead_bytes + 3 * strlen(mark->text ? mark->text : mark->key);
    return mark;
}

static bool is_taken(const Marks *marks, const char *name) {
    return strcmp(name, "start") == 0 || strcmp(name, "end") == 0 ||
           find_key(marks, memory_format("<%s", name));
}

Mark *marks_add_word(Marks *marks, const char *text) {
    char *name = writing_name_word(text);
    Mark *first = find_key(marks, memory_format("%s#1", name));
    size_t count = first ? ++first->count : 1;
    char *key = memory_format("%s#%zu", name, count);
    if (count > 1 || is_taken(marks, name)) {
        free(name);
        name = memory_copy_text(key);
    }
    return add(marks, &marks->words,
               (Mark){name, key, memory_copy_text(text), .word = marks->words.count, .count = 1});
}

Mark *marks_add_mark(Marks *marks, const char *id) {
    if (is_taken(marks, id)) {
        return NULL;
    }
    return add(marks, &marks->marks,
               (Mark){memory_copy_text(id), memory_format("<%s", id), .word = SIZE_MAX});
}

const Mark *marks_find(const Marks *marks, const char *name) {
    const Mark *mark = find_key(marks, memory_format("<%s", name));
    const char *hash = strrchr(name, '#');
    char *end = NULL;
    size_t number = hash ? strtoul(hash + 1, &end, 10) : 0;
    bool is_numbered = number > 0 && !*end;
    if (mark || (is_numbered && hash == name)) {
        return mark || number > marks->words.count ? mark : marks->words.items[number - 1];
    }
    char *written =
        memory_checked(strndup(name, is_numbered ? (size_t)(hash - name) : strlen(name)));
    char *word = writing_name_word(written);
    mark = find_key(marks, memory_format("%s#%zu", word, is_numbered ? number : 1));
    free(written);
    free(word);
    return mark;
}
