#include "base/xml/encoding.h"

#include "base/json/syntax.h"
#include "base/xml/issues.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>

enum { MOST_UTF8_PER_BYTE = 4, MAX_ENCODING_BYTES = 48 };

/* What the first bytes of a file tell of its encoding. */
typedef struct {
    const char *encoding;
    const char *bytes;
    size_t length;     /* of `bytes` */
    size_t bom_length; /* how many of them are a byte-order mark */
    size_t width;      /* bytes in an ASCII character */
    size_t offset;     /* of the one among those that is not zero */
} Signature;

/* The last matches anything. */
static const Signature signatures[] = {
    {"UTF-16LE", "\xFF\xFE", 2, 2, 2, 0},   {"UTF-16BE", "\xFE\xFF", 2, 2, 2, 1},
    {"UTF-16LE", "<\0", 2, 0, 2, 0},        {"UTF-16BE", "\0<", 2, 0, 2, 1},
    {"UTF-8", BYTE_ORDER_MARK, 3, 3, 1, 0}, {"UTF-8", "", 0, 0, 1, 0},
};

static const Signature *signature_of(BmlBytes bytes) {
    const Signature *signature = signatures;
    while (signature->length > 0 &&
           (bytes.length < signature->length ||
            memcmp(bytes.data, signature->bytes, signature->length) != 0)) {
        signature++;
    }
    return signature;
}

bool xml_begins(BmlBytes bytes) {
    const Signature *signature = signature_of(bytes);
    for (size_t i = signature->bom_length + signature->offset; i < bytes.length;
         i += signature->width) {
        if (!bytes.data[i] || !strchr(XML_SPACES, bytes.data[i])) {
            return bytes.data[i] == '<';
        }
    }
    return false;
}

/* Leaves `name` as it is if the XML declaration names no encoding. */
static void read_declared_encoding(BmlBytes bytes, char name[MAX_ENCODING_BYTES]) {
    char head[256];
    snprintf(head, sizeof head, "%.*s",
             (int)(bytes.length < sizeof head ? bytes.length : sizeof head), bytes.data);
    char *declaration = head + strspn(head, XML_SPACES);
    declaration[strcspn(declaration, ">")] = '\0';
    const char *key = strstr(declaration, "encoding");
    if (key && strncmp(declaration, "<?xml", strlen("<?xml")) == 0) {
        sscanf(key, "encoding = %*1[\"']%47[A-Za-z0-9._-]", name);
    }
}

typedef enum { RECODED, UNKNOWN_ENCODING, BAD_BYTES } Outcome;

/* `text` has room for the result. `length` gets the bytes written, also after BAD_BYTES. */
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
    const Signature *signature = signature_of(bytes);
    bytes = (BmlBytes){bytes.data + signature->bom_length, bytes.length - signature->bom_length};
    char *text = memory_checked(malloc(bytes.length * MOST_UTF8_PER_BYTE + 1));
    size_t length = 0;
    const char *encoding = signature->encoding;
    Outcome outcome = recode(bytes, encoding, text, &length);
    char declared[MAX_ENCODING_BYTES] = "UTF-8";
    if (outcome == BAD_BYTES && signature->length == 0) {
        read_declared_encoding(bytes, declared);
        encoding = declared;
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
    Report ignored = {0};
    BmlBytes text = xml_decode(bytes, (TextPosition){1, 1}, &ignored);
    report_clear(&ignored);
    return text;
}
