/* Random changes to a JSON tree. They draw on random(), which the caller seeds. */
#pragma once

#include <cJSON.h>
#include <stdint.h>
#include <stdlib.h>

/* libFuzzer's own mutations of bytes, which use the dictionary. Returns the new size. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static inline size_t random_below(size_t count) {
    return (size_t)random() % count;
}

/* Changes, removes or repeats one value. */
void tree_mutate(cJSON *tree);

/* Copies a value of `donor` to a place where it is likely to mean something. */
void tree_graft(cJSON *tree, cJSON *donor);
