#include "server/voice/reading/markdown_input.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_MARKER_BYTES = 64, LOOK_BEHIND_BYTES = 80, SHORTEST_FENCE_BYTES = 3 };

/* The end of the markers that begin a line, which alone decide what block it is in. */
static const char *markers_end(const char *line, const char *end) {
    const char *at = line;
    while (at < end && at < line + MAX_MARKER_BYTES && strchr(" \t>-+*#=.)0123456789", *at)) {
        at++;
    }
    const char *fence = at;
    while (at < end && *at == *fence && strchr("`~", *at)) {
        at++;
    }
    bool is_fence = at - fence >= SHORTEST_FENCE_BYTES &&
                    (*fence == '~' || !memchr(at, '`', (size_t)(end - at)));
    return is_fence ? at : fence;
}

static void write_outline(FILE *file, const char *line, const char *end) {
    const char *rest = markers_end(line, end);
    fwrite(line, 1, (size_t)(rest - line), file);
    fputs(rest + strspn(rest, " \t") < end ? "x\n" : "\n", file);
}

/* No part ends inside a span, so what could open one here is closed already, and is blanked. */
static void write_last_line(FILE *file, const char *line, const char *end) {
    const char *at = markers_end(line, end);
    fwrite(line, 1, (size_t)(at - line), file);
    if (end - at > LOOK_BEHIND_BYTES) {
        fputc('x', file);
        for (at = end - LOOK_BEHIND_BYTES; continues_character(*at);) {
            at++;
        }
    }
    for (; at < end; at++) {
        fputc(strchr("`[<", *at) ? '"' : *at, file);
    }
}

/* Keeps "2*3" and "2**3" from being emphasis. */
static void hide_operators(char *text) {
    for (char *at = strchr(text, '*'); at; at = strchr(at + 1, '*')) {
        int before = at > text ? (unsigned char)at[-1] : 0;
        int after = (unsigned char)at[1];
        if (isdigit(before) && after == '*' && isdigit((unsigned char)at[2])) {
            at[0] = ' ';
            at[1] = '^';
        } else if ((isdigit(before) && (isalnum(after) || after == '(')) ||
                   (isdigit(after) && (isalpha(before) || before == ')'))) {
            *at = PRODUCT_SIGN;
        }
    }
}

MarkdownInput markdown_input(const char *text, size_t start, size_t end) {
    TextStream stream;
    FILE *file = text_stream_open(&stream);
    const char *line = text;
    for (const char *at = text + strcspn(text, "\r\n"); at < text + start;
         at = line + strcspn(line, "\r\n")) {
        write_outline(file, line, at);
        line = at + 1 + (at[0] == '\r' && at[1] == '\n' && at + 1 < text + start);
    }
    write_last_line(file, line, text + start);
    fwrite(text + start, 1, end - start, file);
    MarkdownInput input = {.text = text_stream_close(&stream)};
    input.length = strlen(input.text);
    input.context_length = input.length - (end - start);
    hide_operators(input.text);
    size_t mark_bytes = strlen(BYTE_ORDER_MARK);
    if (strncmp(input.text, BYTE_ORDER_MARK, mark_bytes) == 0) {
        memset(input.text, ' ', mark_bytes);
    }
    return input;
}
