#include "bml/xml/encoding.h"

#include "base/json/syntax.h"
#include "base/text.h"
#include "bml/xml/issues.h"

#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_UTF8_PER_BYTE = 4 };

typedef struct {
    const char *encoding;
    const char *signature;
    size_t length;  /* of the signature */
    size_t skipped; /* of those bytes, the byte-order mark */
    size_t width;   /* of an ASCII character */
    size_t offset;  /* of its byte that is not zero */
} Layout;

/* The last matches anything. */
static const Layout layouts[] = {
    {"UTF-16LE", "\xFF\xFE", 2, 2, 2, 0},   {"UTF-16BE", "\xFE\xFF", 2, 2, 2, 1},
    {"UTF-16LE", "<\0", 2, 0, 2, 0},        {"UTF-16BE", "\0<", 2, 0, 2, 1},
    {"UTF-8", BYTE_ORDER_MARK, 3, 3, 1, 0}, {"UTF-8", "", 0, 0, 1, 0},
};

static const Layout *layout_of(BmlBytes bytes) {
    const Layout *layout = layouts;
    while (layout->length > 0 && (bytes.length < layout->length ||
                                  memcmp(bytes.data, layout->signature, layout->length) != 0)) {
        layout++;
    }
    return layout;
}

bool xml_begins(BmlBytes bytes) {
    const Layout *layout = layout_of(bytes);
    for (size_t i = layout->skipped + layout->offset; i < bytes.length; i += layout->width) {
        if (!bytes.data[i] || !strchr(XML_SPACES, bytes.data[i])) {
            return bytes.data[i] == '<';
        }
    }
    return false;
}

typedef struct {
    char name[48];
} Declared;

/* UTF-8 if it declares none. */
static Declared declared_encoding(BmlBytes bytes) {
    char head[256];
    snprintf(head, sizeof head, "%.*s",
             (int)(bytes.length < sizeof head ? bytes.length : sizeof head), bytes.data);
    char *declaration = head + strspn(head, XML_SPACES);
    declaration[strcspn(declaration, ">")] = '\0';
    const char *key = strstr(declaration, "encoding");
    Declared encoding = {"UTF-8"};
    if (key && strncmp(declaration, "<?xml", strlen("<?xml")) == 0) {
        sscanf(key, "encoding = %*1[\"']%47[A-Za-z0-9._-]", encoding.name);
    }
    return encoding;
}

typedef enum { RECODED, UNKNOWN_ENCODING, BAD_BYTES } Outcome;

/* `text` has room for the result. `length` counts what was recoded, also on failure. */
static Outcome recode(BmlBytes bytes, const char *encoding, char *text, size_t *length) {
    iconv_t recoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)recoder == -1) {
        return UNKNOWN_ENCODING;
    }
    char *in = (char *)bytes.data;
    char *out = text;
    size_t room = bytes.length * MOST_UTF8_PER_BYTE;
    bool is_whole = iconv(recoder, &in, &bytes.length, &out, &room) != (size_t)-1 &&
                    iconv(recoder, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(recoder);
    *length = (size_t)(out - text);
    return is_whole ? RECODED : BAD_BYTES;
}

BmlBytes xml_decode(BmlBytes bytes, TextPosition origin, Report *report) {
    const Layout *layout = layout_of(bytes);
    bytes = (BmlBytes){bytes.data + layout->skipped, bytes.length - layout->skipped};
    char *text = memory_checked(malloc(bytes.length * MOST_UTF8_PER_BYTE + 1));
    size_t length = 0;
    const char *encoding = layout->encoding;
    Outcome outcome = recode(bytes, encoding, text, &length);
    Declared declared = declared_encoding(bytes);
    if (outcome == BAD_BYTES && layout->length == 0) {
        encoding = declared.name;
        outcome = recode(bytes, encoding, text, &length);
    }
    if (outcome == RECODED) {
        text[length] = '\0';
        return (BmlBytes){text, length};
    }
    if (outcome == UNKNOWN_ENCODING) {
        xml_report(report, origin, "the encoding \"%s\" is unknown; save the file as UTF-8",
                   encoding);
    } else {
        xml_report(report, text_position_after(origin, text, length),
                   "this is not %s; save the file as UTF-8, or name its encoding, as in "
                   "<?xml version=\"1.0\" encoding=\"windows-1252\"?>",
                   encoding);
    }
    free(text);
    return (BmlBytes){0};
}

BmlBytes xml_decode_quietly(BmlBytes bytes) {
    Report unread = {0};
    BmlBytes text = xml_decode(bytes, (TextPosition){1, 1}, &unread);
    report_clear(&unread);
    return text;
}
