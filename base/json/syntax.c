#include "base/json/syntax.h"

#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *cause; /* NULL if all is well */
} SyntaxError;

/* These causes are worded differently for a message and for a file. */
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

static SyntaxError check_encoding(Cursor cursor) {
    const char *invalid =
        cursor.next + text_valid_length(cursor.next, (size_t)(cursor.end - cursor.next));
    return invalid < cursor.end
               ? (SyntaxError){invalid, "this is not UTF-8 text; save or send it as UTF-8"}
               : (SyntaxError){0};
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
static SyntaxError check_string(Cursor *cursor) {
    for (const char *next = cursor->next + 1; next < cursor->end && *next != '\n'; next++) {
        if (*next == '"') {
            cursor->next = next;
            return (SyntaxError){0};
        }
        if (*next == '\\' && is_lossy_escape((Cursor){next, cursor->end})) {
            return (SyntaxError){next, "\\u needs four hexadecimal digits, other than 0000"};
        }
        next += *next == '\\' && next + 1 < cursor->end;
    }
    return (SyntaxError){cursor->next, "this string has no closing quote"};
}

static const char *common_mistake(Cursor cursor) {
    static const struct {
        const char *text, *cause;
    } mistakes[] = {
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
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (*cursor.next == *mistakes[i].text && starts_with(cursor, mistakes[i].text)) {
            return mistakes[i].cause;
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

/* Finds the faults that cJSON accepts. With `explains`, which is slower, it also finds the likely
 * cause of those that cJSON refuses. */
static SyntaxError check_tokens(Cursor cursor, const char *const *causes, size_t max_nesting,
                                bool explains) {
    int depth = 0;
    for (; cursor.next < cursor.end; cursor.next++) {
        char letter = *cursor.next;
        depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
        if (depth > (int)max_nesting) {
            return (SyntaxError){cursor.next, too_deep};
        }
        SyntaxError error =
            letter == '"' ? check_string(&cursor)
                          : (SyntaxError){cursor.next, explains ? common_mistake(cursor) : NULL};
        if (error.cause) {
            return error;
        }
    }
    return depth > 0 ? (SyntaxError){cursor.end, causes[ENDS_EARLY]} : (SyntaxError){0};
}

static SyntaxError build_tree(Cursor cursor, const char *const *causes, cJSON **tree) {
    if (skip_space(cursor).next == cursor.end) {
        return (SyntaxError){cursor.end, causes[IS_EMPTY]};
    }
    const char *stop = cursor.next;
    *tree =
        cJSON_ParseWithLengthOpts(cursor.next, (size_t)(cursor.end - cursor.next), &stop, false);
    if (!*tree) {
        return (SyntaxError){stop, "expected a value, a key in double quotes, a colon or a comma"};
    }
    Cursor rest = skip_space((Cursor){stop, cursor.end});
    return rest.next < rest.end ? (SyntaxError){rest.next, causes[GOES_ON]} : (SyntaxError){0};
}

static size_t nesting_of(const cJSON *json) {
    size_t deepest = 0;
    for (const cJSON *item = json->child; item; item = item->next) {
        size_t nesting = item->type & (cJSON_Array | cJSON_Object) ? nesting_of(item) : 0;
        deepest = nesting > deepest ? nesting : deepest;
    }
    return deepest + 1;
}

/* Whether check_tokens could find a fault in a text that cJSON has parsed. Most messages are one
 * line with no escapes, and this is much faster. */
static bool needs_checking(Cursor cursor, const cJSON *tree, size_t max_nesting) {
    size_t length = (size_t)(cursor.end - cursor.next) - 1; /* a final line break is harmless */
    return memchr(cursor.next, '\\', length) || memchr(cursor.next, '\n', length) ||
           nesting_of(tree) > max_nesting;
}

static cJSON *parse(BmlBytes text, TextPosition origin, size_t max_nesting,
                    const char *const *causes, Report *report) {
    text.data = text.data ? text.data : "";
    Cursor cursor = {text.data, text.data + text.length};
    cursor.next += starts_with(cursor, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;

    cJSON *tree = NULL;
    SyntaxError error = check_encoding(cursor);
    if (!error.cause) {
        error = build_tree(cursor, causes, &tree);
        if (error.cause || needs_checking(cursor, tree, max_nesting)) {
            SyntaxError found = check_tokens(cursor, causes, max_nesting, error.cause != NULL);
            error = found.cause ? found : error;
        }
    }
    if (error.cause) {
        TextPosition place =
            text_position_after(origin, cursor.next, (size_t)(error.at - cursor.next));
        report_add(report, NULL,
                   error.cause == too_deep ? "not JSON at line %zu, column %zu: %s of %zu levels"
                                           : "not JSON at line %zu, column %zu: %s",
                   place.line, place.column, error.cause, max_nesting);
        cJSON_Delete(tree);
        return NULL;
    }
    return tree;
}

cJSON *json_parse(BmlBytes text, TextPosition origin, size_t max_nesting, Report *report) {
    return parse(text, origin, max_nesting, message_causes, report);
}

cJSON *json_parse_file(BmlBytes file, Report *report) {
    return parse(file, (TextPosition){1, 1}, MAX_NESTING, file_causes, report);
}

void json_move_members(cJSON *to, cJSON *from) {
    while (from->child) {
        cJSON *member = cJSON_DetachItemViaPointer(from, from->child);
        cJSON_AddItemToObject(to, member->string, member);
    }
    cJSON_Delete(from);
}

char *json_print_and_delete(cJSON *json) {
    char *text = memory_checked(cJSON_PrintUnformatted(json));
    cJSON_Delete(json);
    return text;
}
