#include "base/json/syntax.h"

#include "base/json/brackets.h"
#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at;
    const char *cause;  /* NULL if all is well */
    const char *opener; /* the bracket that should have been closed there, or NULL */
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
static const char no_closing_quote[] = "this string has no closing quote";
static const char unclosed_bracket[] = "a bracket is not closed";

#define ERROR_START "not JSON at line "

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
               ? (SyntaxError){invalid, .cause = "this is not UTF-8 text; save or send it as UTF-8"}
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

static bool has_unpaired_quote(Cursor line) {
    bool is_unpaired = false;
    for (; line.next < line.end && *line.next != '\n'; line.next++) {
        is_unpaired ^= *line.next == '"';
        line.next += *line.next == '\\' && line.next + 1 < line.end;
    }
    return is_unpaired;
}

/* A string that lacks its closing quote ends at the next string's opening one, so that text follows
 * it directly. `string` is from its opening quote on. */
static SyntaxError explain_text_after(Cursor string, const char *text) {
    return has_unpaired_quote(string)
               ? (SyntaxError){string.next, .cause = no_closing_quote}
               : (SyntaxError){text,
                               .cause = "expected a colon or a comma; a quote in a string is \\\""};
}

/* Moves the cursor from a string's opening quote to its closing one. */
static SyntaxError check_string(Cursor *cursor) {
    for (const char *next = cursor->next + 1; next < cursor->end && *next != '\n'; next++) {
        if (*next == '"' && next + 1 < cursor->end && isalnum((unsigned char)next[1])) {
            return explain_text_after(*cursor, next + 1);
        }
        if (*next == '"') {
            cursor->next = next;
            return (SyntaxError){0};
        }
        if (*next == '\\' && is_lossy_escape((Cursor){next, cursor->end})) {
            return (SyntaxError){next,
                                 .cause = "\\u needs four hexadecimal digits, other than 0000"};
        }
        next += *next == '\\' && next + 1 < cursor->end;
    }
    return (SyntaxError){cursor->next, .cause = no_closing_quote};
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
static SyntaxError check_tokens(Cursor cursor, size_t max_nesting, bool explains) {
    int depth = 0;
    for (const char *start = cursor.next; cursor.next < cursor.end; cursor.next++) {
        char letter = *cursor.next;
        depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
        if (depth > (int)max_nesting) {
            return (SyntaxError){cursor.next, .cause = too_deep};
        }
        if (letter == '"' && cursor.next > start && isalnum((unsigned char)cursor.next[-1])) {
            return (SyntaxError){cursor.next,
                                 .cause = has_unpaired_quote(cursor)
                                              ? "the string that ends here has no opening quote"
                                              : "expected a comma before this string"};
        }
        SyntaxError error =
            letter == '"'
                ? check_string(&cursor)
                : (SyntaxError){cursor.next, .cause = explains ? common_mistake(cursor) : NULL};
        if (error.cause) {
            return error;
        }
    }
    return (SyntaxError){0};
}

/* A better account of the `error` that cJSON found, if there is one. */
static SyntaxError explain(SyntaxError error, Cursor cursor, const char *const *causes,
                           size_t max_nesting) {
    SyntaxError found = check_tokens(cursor, max_nesting, true);
    MissingBracket missing =
        json_find_missing_bracket((BmlBytes){cursor.next, (size_t)(cursor.end - cursor.next)});
    if (!missing.opener || (found.cause && found.at <= missing.noticed)) {
        return found.cause ? found : error;
    }
    bool is_at_end = skip_space((Cursor){missing.place, cursor.end}).next == cursor.end;
    return (SyntaxError){missing.place, is_at_end ? causes[ENDS_EARLY] : unclosed_bracket,
                         missing.opener};
}

static SyntaxError build_tree(Cursor cursor, const char *const *causes, cJSON **tree) {
    if (skip_space(cursor).next == cursor.end) {
        return (SyntaxError){cursor.end, .cause = causes[IS_EMPTY]};
    }
    const char *stop = cursor.next;
    *tree =
        cJSON_ParseWithLengthOpts(cursor.next, (size_t)(cursor.end - cursor.next), &stop, false);
    if (!*tree) {
        return (SyntaxError){
            stop, .cause = "expected a value, a key in double quotes, a colon or a comma"};
    }
    Cursor rest = skip_space((Cursor){stop, cursor.end});
    return rest.next < rest.end ? (SyntaxError){rest.next, .cause = causes[GOES_ON]}
                                : (SyntaxError){0};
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

static void report_error(Report *report, SyntaxError error, const char *text, TextPosition origin,
                         size_t max_nesting) {
    char detail[96] = "";
    if (error.cause == too_deep) {
        snprintf(detail, sizeof detail, " of %zu levels", max_nesting);
    } else if (error.opener) {
        snprintf(detail, sizeof detail, "; \"%c\" is missing here, for the \"%c\" on line %zu",
                 *error.opener == '{' ? '}' : ']', *error.opener,
                 text_position_after(origin, text, (size_t)(error.opener - text)).line);
    }
    TextPosition place = text_position_after(origin, text, (size_t)(error.at - text));
    report_add(report, NULL, ERROR_START "%zu, column %zu: %s%s", place.line, place.column,
               error.cause, detail);
}

size_t json_issue_line(const BmlIssue *issue) {
    bool is_syntax = strncmp(issue->message, ERROR_START, strlen(ERROR_START)) == 0;
    return is_syntax ? strtoul(issue->message + strlen(ERROR_START), NULL, 10) : 0;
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
        if (error.cause) {
            error = explain(error, cursor, causes, max_nesting);
        } else if (needs_checking(cursor, tree, max_nesting)) {
            error = check_tokens(cursor, max_nesting, false);
        }
    }
    if (error.cause) {
        report_error(report, error, cursor.next, origin, max_nesting);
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
