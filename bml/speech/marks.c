#include "bml/speech/marks.h"

#include "bml/speech/words.h"

#include <assert.h>
#include <search.h>
#include <string.h>

static int compare_keys(const void *first, const void *second) {
    const Mark *a = first;
    const Mark *b = second;
    return a->occurrence != b->occurrence ? COMPARE(a->occurrence, b->occurrence)
                                          : strcmp(a->key, b->key);
}

static Mark *find_key(const Marks *marks, const char *key, size_t occurrence) {
    Mark *const *found =
        tfind(&(Mark){.key = (char *)key, .occurrence = occurrence}, &marks->by_key, compare_keys);
    return found ? *found : NULL;
}

void marks_clear(Marks *marks) {
    tdestroy(marks->by_key, free);
    free(marks->words.items);
    free(marks->marks.items);
    *marks = (Marks){0};
}

/* The mark's strings are copied into the same allocation as the mark. */
static Mark *add(Marks *marks, MarkList *list, Mark contents) {
    const size_t overhead_bytes = 64; /* of its node and allocations */
    size_t bytes = sizeof contents + strlen(contents.name) + 1 + strlen(contents.key) + 1 +
                   (contents.text ? strlen(contents.text) + 1 : 0);
    Mark *mark = memory_checked(malloc(bytes));
    *mark = contents;
    mark->name = (char *)(mark + 1);
    mark->key = stpcpy(mark->name, contents.name) + 1;
    char *rest = stpcpy(mark->key, contents.key) + 1;
    mark->text = contents.text ? memcpy(rest, contents.text, strlen(contents.text) + 1) : NULL;
    mark->time = BML_NEVER;
    mark->order = marks_count(marks);
    assert(!find_key(marks, mark->key, mark->occurrence));
    memory_checked(tsearch(mark, &marks->by_key, compare_keys));
    ARRAY_PUSH(*list, mark);
    marks->bytes += bytes + overhead_bytes;
    return mark;
}

static bool is_taken(const Marks *marks, const char *name) {
    return strcmp(name, "start") == 0 || strcmp(name, "end") == 0 ||
           (marks->marks.count > 0 && find_key(marks, name, 0));
}

Mark *marks_add_word(Marks *marks, const char *text) {
    char *key = word_key(text);
    Mark *first = find_key(marks, key, 1);
    size_t occurrence = first ? ++first->count : 1;
    char *numbered =
        first || is_taken(marks, key) ? memory_format("%s#%zu", key, occurrence) : NULL;
    Mark *word = add(marks, &marks->words,
                     (Mark){numbered ? numbered : key, key, (char *)text,
                            .word = marks->words.count, .occurrence = occurrence, .count = 1});
    free(numbered);
    free(key);
    return word;
}

Mark *marks_add_mark(Marks *marks, const char *id) {
    if (is_taken(marks, id)) {
        return NULL;
    }
    return add(marks, &marks->marks, (Mark){(char *)id, (char *)id, .word = SIZE_MAX});
}

const Mark *marks_find(const Marks *marks, const char *name) {
    const Mark *mark = find_key(marks, name, 0);
    const char *hash = strrchr(name, '#');
    char *end = NULL;
    size_t number = hash ? strtoul(hash + 1, &end, 10) : 0;
    bool is_numbered = number > 0 && !*end;
    if (mark || (is_numbered && hash == name)) {
        return mark || number > marks->words.count ? mark : marks->words.items[number - 1];
    }
    char *written =
        memory_checked(strndup(name, is_numbered ? (size_t)(hash - name) : strlen(name)));
    char *word = word_key(written);
    mark = find_key(marks, word, is_numbered ? number : 1);
    free(written);
    free(word);
    return mark;
}
