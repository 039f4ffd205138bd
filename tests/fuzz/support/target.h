/* What every fuzz target has: libFuzzer's entry point, and a way to state what must hold. */
#pragma once

#include "libbml.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, it stays in a release build. */
#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
        abort();
    }
}

/* Takes a line and its newline off `rest`, and returns the line. */
static inline BmlBytes take_line(BmlBytes *rest) {
    const char *newline = memchr(rest->data, '\n', rest->length);
    BmlBytes line = {rest->data, newline ? (size_t)(newline - rest->data) : rest->length};
    size_t taken = line.length + (newline != NULL);
    *rest = (BmlBytes){rest->data + taken, rest->length - taken};
    return line;
}
