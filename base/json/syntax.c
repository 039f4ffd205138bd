#include "base/json/syntax.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at; /* NULL if all is well */
    const char *cause;
} Flaw;

/* The causes that name the whole text, for a message and for a file. */
enum { IS_EMPTY, ENDS_EARLY, GOES_ON, WHOLE_CAUSE_COUNT };
static const char *const message_causes[WHOLE_CAUSE_COUNT] = {
    "the message is empty",
    "the message ends before its brackets are closed",
    "there is more text after the end of the message",
};
static const char *const file_causes[WHOLE_CAUSE_COUNT] = {
    "the file is empty",
    "the file ends before its brackets are closed",
    "there is more text after the end of the JSON",
};

static const char too_deep[] = "nesting is past the limit";

typedef struct {
    const char *next, *end;
} Cursor;

static bool starts_with(Cursor cursor, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(cursor.end - cursor.next) >= length && memcmp(cursor.next, prefix, length) == 0;
}

static Cursor skip_space(Cursor cursor) {
    while (cursor.next < cursor.end && isspace((unsigned char)*cursor.next)) {
        cursor.next++;
    }
    return cursor;
}

/* The length of the well-formed UTF-8 character at the cursor, or 0 (Unicode, table 3-7). */
static size_t valid_character_length(Cursor cursor) {
    const unsigned char *bytes = (const unsigned char *)cursor.next;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || (size_t)(cursor.end - cursor.next) < length) {
        return 0;
    }
    for (size_t i = 1; i < length; i++) {
        if (!continues_character(cursor.next[i])) {
            return 0;
        }
    }
    bool overlong = (bytes[0] == 0xE0 && bytes[1] < 0xA0) || (bytes[0] == 0xF0 && bytes[1] < 0x90);
    bool no_such = (bytes[0] == 0xED && bytes[1] > 0x9F) || (bytes[0] == 0xF4 && bytes[1] > 0x8F);
    return overlong || no_such ? 0 : length;
}

static Flaw check_encoding(Cursor cursor) {
    while (cursor.next < cursor.end) {
        size_t length = *cursor.next ? valid_character_length(cursor) : 0;
        if (length == 0) {
            return (Flaw){cursor.next, "this is not UTF-8 text; save or send it as UTF-8"};
        }
        cursor.next += length;
    }
    return (Flaw){0};
}

/* cJSON silently cuts a string short at \u0000, or at a \u without four hexadecimal digits. */
static bool is_lossy_escape(Cursor cursor) {
    if (!starts_with(cursor, "\\u")) {
        return false;
    }
    for (size_t i = 2; i < strlen("\\u0000"); i++) {
        if (i >= (size_t)(cursor.end - cursor.next) || !isxdigit((unsigned char)cursor.next[i])) {
            return true;
        }
    }
    return starts_with(cursor, "\\u0000");
}

/* Moves the cursor from a string's opening quote to its closing one. */
static Flaw check_string(Cursor *cursor) {
    const char *opening = cursor->next++;
    for (; cursor->next < cursor->end && *cursor->next != '\n'; cursor->next++) {
        if (*cursor->next == '"') {
            return (Flaw){0};
        }
        if (is_lossy_escape(*cursor)) {
            return (Flaw){cursor->next, "\\u needs four hexadecimal digits, other than 0000"};
        }
        cursor->next += *cursor->next == '\\' && cursor->next + 1 < cursor->end;
    }
    return (Flaw){opening, "this string has no closing quote"};
}

static const char *foreign_syntax(Cursor cursor) {
    static const struct {
        const char *sign, *cause;
    } signs[] = {
        {"//", "JSON does not allow comments"},
        {"/*", "JSON does not allow comments"},
        {"#", "JSON does not allow comments"},
        {"'", "JSON strings take double quotes, not single ones"},
        {"\u201C", "JSON strings take straight quotes, not curly ones"},
        {"\u201D", "JSON strings take straight quotes, not curly ones"},
        {"\u00A0", "JSON does not allow a no-break space here"},
        {"NaN", "JSON has no NaN"},
        {"Infinity", "JSON has no Infinity"},
        {"True", "JSON spells it true"},
        {"False", "JSON spells it false"},
        {"None", "JSON spells it null"},
        {"```", "this is a Markdown code fence; remove it"},
        {"...", "JSON does not allow \"...\"; fill in or remove what it stands for"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (*cursor.next == *signs[i].sign && starts_with(cursor, signs[i].sign)) {
            return signs[i].cause;
        }
    }
    if (*cursor.next == ',') {
        Cursor after = skip_space((Cursor){cursor.next + 1, cursor.end});
        if (starts_with(after, "}") || starts_with(after, "]")) {
            return "JSON does not allow a trailing comma";
        }
    }
    return NULL;
}

/* Finds what cJSON would let through or could not explain. */
static Flaw check_tokens(Cursor cursor, const char *const *causes, size_t max_nesting) {
    int depth = 0;
    for (; cursor.next < cursor.end; cursor.next++) {
        char letter = *cursor.next;
        depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
        if (depth > (int)max_nesting) {
            return (Flaw){cursor.next, too_deep};
        }
        Flaw fault =
            letter == '"' ? check_string(&cursor) : (Flaw){cursor.next, foreign_syntax(cursor)};
        if (fault.cause) {
            return fault;
        }
    }
    return depth > 0 ? (Flaw){cursor.end, causes[ENDS_EARLY]} : (Flaw){0};
}

static Flaw build_tree(Cursor cursor, const char *const *causes, cJSON **tree) {
    if (skip_space(cursor).next == cursor.end) {
        return (Flaw){cursor.end, causes[IS_EMPTY]};
    }
    const char *stop = cursor.next;
    *tree =
        cJSON_ParseWithLengthOpts(cursor.next, (size_t)(cursor.end - cursor.next), &stop, false);
    if (!*tree) {
        return (Flaw){stop, "expected a value, a key in double quotes, a colon or a comma"};
    }
    Cursor rest = skip_space((Cursor){stop, cursor.end});
    if (rest.next < rest.end) {
        cJSON_Delete(*tree);
        *tree = NULL;
        return (Flaw){rest.next, causes[GOES_ON]};
    }
    return (Flaw){0};
}

TextPosition text_position_after(TextPosition position, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n') {
            position = (TextPosition){position.line + 1, 1};
        } else {
            position.column += !continues_character(text[i]);
        }
    }
    return position;
}

bool text_is_utf8(const char *text) {
    return !check_encoding((Cursor){text, text + strlen(text)}).at;
}

static cJSON *parse(BmlBytes text, TextPosition origin, size_t max_nesting,
                    const char *const *causes, Report *report) {
    Cursor cursor = {text.data, text.data + text.length};
    cursor.next += starts_with(cursor, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;

    cJSON *tree = NULL;
    Flaw fault = check_encoding(cursor);
    fault = fault.at ? fault : check_tokens(cursor, causes, max_nesting);
    fault = fault.at ? fault : build_tree(cursor, causes, &tree);
    if (fault.at) {
        TextPosition place =
            text_position_after(origin, cursor.next, (size_t)(fault.at - cursor.next));
        report_add(report, NULL,
                   fault.cause == too_deep ? "not JSON at line %zu, column %zu: %s of %zu levels"
                                           : "not JSON at line %zu, column %zu: %s",
                   place.line, place.column, fault.cause, max_nesting);
    }
    return tree;
}

cJSON *json_parse(BmlBytes text, TextPosition origin, size_t max_nesting, Report *report) {
    return parse(text, origin, max_nesting, message_causes, report);
}

cJSON *json_parse_file(BmlBytes file, Report *report) {
    return parse(file, (TextPosition){1, 1}, MAX_NESTING, file_causes, report);
}
