#include "server/protocol/writing.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

char *write_escaped(char *out, const char *text) {
    for (const char *byte = text; *byte; byte++) {
        if ((unsigned char)*byte < ' ' && *byte != '\n') {
            out += sprintf(out, "\\u%04x", *byte);
            continue;
        }
        if (*byte == '"' || *byte == '\\' || *byte == '\n') {
            *out++ = '\\';
        }
        *out++ = (char)(*byte == '\n' ? 'n' : *byte);
    }
    return out;
}

char *json_quote(const char *text) {
    char *quoted = memory_allocate(LONGEST_ESCAPE_BYTES * strlen(text) + sizeof "''");
    *quoted = '"';
    *write_escaped(quoted + 1, text) = '"';
    return quoted;
}

char *write_key(char *out, const char *key) {
    if (out[-1] != '{') {
        *out++ = ',';
    }
    out = stpcpy(out, key);
    *out++ = ':';
    return out;
}

char *write_frame_head(char *out, int64_t sequence, BmlTime time) {
    out = write_fixed(stpcpy(out, "{\"type\":\"frame\",\"seq\":"), sequence, 1);
    return write_fixed(stpcpy(out, ",\"t\":"), time, BML_SECOND);
}
