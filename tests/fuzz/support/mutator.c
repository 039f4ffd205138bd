/* libFuzzer's hooks for inputs with lines of JSON. Changing bytes nearly always breaks the syntax,
 * so most changes are made to one line's tree instead. */
#include "tests/fuzz/support/target.h"
#include "tests/fuzz/support/trees.h"

enum { CHANGES_PER_BYTE_CHANGE = 6 };

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor_data,
                                 size_t donor_size, uint8_t *out, size_t capacity, unsigned seed);

typedef struct {
    size_t start, length;
    cJSON *tree; /* NULL if the line is not JSON */
} Line;

static Line pick_line(const uint8_t *data, size_t size) {
    BmlBytes rest = {(const char *)data, size};
    BmlBytes chosen = {rest.data, 0};
    for (size_t seen = 0; rest.length > 0;) {
        BmlBytes line = take_line(&rest);
        if (line.length > 1 && strchr("{[", line.data[0]) && random_below(++seen) == 0) {
            chosen = line;
        }
    }
    return (Line){(size_t)(chosen.data - (const char *)data), chosen.length,
                  cJSON_ParseWithLength(chosen.data, chosen.length)};
}

/* Writes the line's tree in its place, if that fits, and returns the input's size. */
static size_t put_back(Line line, uint8_t *data, size_t size, size_t capacity) {
    char *text = cJSON_PrintUnformatted(line.tree);
    size_t length = strlen(text);
    size_t end = line.start + line.length;
    if (size - line.length + length <= capacity) {
        memmove(data + line.start + length, data + end, size - end);
        // NOLINTNEXTLINE(bugprone-not-null-terminated-result): the input goes on after the line
        memcpy(data + line.start, text, length);
        size = size - line.length + length;
    }
    free(text);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    srandom(seed);
    Line line = random_below(CHANGES_PER_BYTE_CHANGE) ? pick_line(data, size) : (Line){0};
    if (!line.tree) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    tree_mutate(line.tree);
    size = put_back(line, data, size, capacity);
    cJSON_Delete(line.tree);
    return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor_data,
                                 size_t donor_size, uint8_t *out, size_t capacity, unsigned seed) {
    srandom(seed);
    Line line = pick_line(data, size);
    Line donor = pick_line(donor_data, donor_size);
    size_t new_size = 0;
    if (line.tree && donor.tree && size <= capacity) {
        tree_graft(line.tree, donor.tree);
        new_size = put_back(line, memcpy(out, data, size), size, capacity);
    }
    cJSON_Delete(line.tree);
    cJSON_Delete(donor.tree);
    return new_size;
}
