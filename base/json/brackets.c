#include "base/json/brackets.h"

#include "base/memory.h"

#include <cJSON.h>
#include <ctype.h>
#include <string.h>

/* ---- Tokens ---- */

/* Besides these, a token's kind is its one character: a bracket, a comma or a colon. */
enum { TOKEN_END = 0, TOKEN_STRING = '"', TOKEN_OPEN_STRING = '\n', TOKEN_WORD = 'a' };

/* A token, with its place. Columns count bytes, from 0. */
typedef struct {
    char kind;
    const char *start, *stop;
    const char *text_end;
    size_t column;
    size_t indent; /* the column of its line's first token */
    bool begins_line;
} JsonToken;

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

static bool is_comment(const char *next, const char *end) {
    return end - next >= 2 && next[0] == '/' && next[1] == '/';
}

/* A string that lacks its closing quote ends with its line. A letter just after a quote shows that
 * the quote opens the next string. */
static void read_string(JsonToken *token) {
    const char *next = token->start + 1;
    const char *end = token->text_end;
    for (; next < end && *next != '"' && *next != '\n'; next++) {
        next += *next == '\\' && next + 1 < end;
    }
    if (next < end && *next == '"' && !(next + 1 < end && isalnum((unsigned char)next[1]))) {
        token->stop = next + 1;
        return;
    }
    const char *newline = memchr(next, '\n', (size_t)(end - next));
    token->kind = TOKEN_OPEN_STRING;
    token->stop = newline ? newline : end;
}

static void read_token(JsonToken *token) {
    const char *end = token->text_end;
    token->kind = *token->start;
    token->stop = token->start + 1;
    if (token->kind == TOKEN_STRING) {
        read_string(token);
    } else if (!is_one_of(token->kind, "{}[],:")) {
        token->kind = TOKEN_WORD;
        while (token->stop < end && !is_one_of(*token->stop, "{}[],:\" \t\r\n") &&
               !is_comment(token->stop, end)) {
            token->stop++;
        }
    }
}

/* Skips space, and comments, whose brackets and quotes must not count. */
static JsonToken token_after(JsonToken last) {
    JsonToken token = {TOKEN_END, last.stop, .text_end = last.text_end,
                       .column = last.column + (size_t)(last.stop - last.start)};
    for (bool in_comment = false; token.start < token.text_end; token.start++) {
        bool ends_line = *token.start == '\n';
        in_comment = !ends_line && (in_comment || is_comment(token.start, token.text_end));
        if (!in_comment && !is_one_of(*token.start, " \t\r\n")) {
            break;
        }
        token.begins_line |= ends_line;
        token.column = ends_line ? 0 : token.column + 1;
    }
    token.indent = token.begins_line || last.start == last.stop ? token.column : last.indent;
    token.stop = token.start;
    if (token.start < token.text_end) {
        read_token(&token);
    }
    return token;
}

static JsonToken first_token(BmlBytes text, size_t column) {
    return token_after((JsonToken){TOKEN_END, text.data, text.data, text.data + text.length,
                                   .column = column, .indent = column});
}

static bool opens(JsonToken token) {
    return is_one_of(token.kind, "{[");
}

static bool closes(JsonToken token) {
    return is_one_of(token.kind, "}]");
}

static char closer_of(char opener) {
    return opener == '{' ? '}' : ']';
}

/* JSON or XML, on a new line that is indented no more than the message before it. */
static bool may_begin_message(JsonToken token, JsonToken former) {
    return token.begins_line && token.column <= former.indent &&
           (opens(token) || (token.kind == TOKEN_WORD && *token.start == '<'));
}

/* ---- The missing bracket ---- */

/* An object or an array that is being read. */
typedef struct {
    JsonToken opener;
    JsonToken first;      /* of its content */
    MissingBracket guess; /* where the indentation first says that it, or one inside it, ended */
} Container;

typedef struct {
    ARRAY(Container) open;
    JsonToken token;
    const char *value_end; /* of the last value, or else of the last opening bracket */
} Scanner;

static void advance(Scanner *scanner) {
    if (scanner->token.kind != ',') {
        scanner->value_end = scanner->token.stop;
    }
    scanner->token = token_after(scanner->token);
}

/* Whether the token is indented as a part of `outer`, and not of `inner`. */
static bool is_outdented(JsonToken token, const Container *inner, const Container *outer) {
    bool is_flat = inner->first.begins_line && inner->first.column <= inner->opener.indent;
    if (!token.begins_line || is_flat) {
        return false;
    }
    return closes(token)
               ? token.column < inner->opener.indent
               : token.column <= inner->opener.indent || token.column == outer->first.column;
}

/* In one of the same kind, a container that is left open takes the rest of that one's content and
 * its closing bracket, and the text stays JSON for now. Only the indentation shows it. */
static void weigh_indentation(Scanner *scanner) {
    Container *inner = &scanner->open.items[scanner->open.count - 1];
    JsonToken token = scanner->token;
    if (scanner->open.count < 2 || inner->opener.kind != inner[-1].opener.kind) {
        return;
    }
    if (!inner->guess.opener && is_outdented(token, inner, inner - 1)) {
        inner->guess = (MissingBracket){inner->opener.start, .place = scanner->value_end};
    }
    bool is_aligned = token.begins_line && token.column == inner->opener.indent &&
                      inner->opener.indent > inner[-1].opener.indent;
    if (closes(token) && !is_aligned && !inner[-1].guess.opener) {
        inner[-1].guess = inner->guess;
    }
}

static bool is_key(JsonToken token) {
    return token.kind == TOKEN_STRING && token_after(token).kind == ':';
}

/* Reads a value, or only the bracket that opens it. Returns false if there is neither. */
static bool read_value(Scanner *scanner) {
    JsonToken token = scanner->token;
    if (!opens(token) && token.kind != TOKEN_STRING && token.kind != TOKEN_WORD) {
        return false;
    }
    advance(scanner);
    if (opens(token)) {
        ARRAY_PUSH(scanner->open, (Container){token, .first = scanner->token});
    }
    return true;
}

typedef enum { STEP_TAKEN, STEP_LACKS_BRACKET, STEP_FAILED } Step;

/* Reads the next member of the innermost container, or its closing bracket. */
static Step take_step(Scanner *scanner) {
    const Container *inner = &scanner->open.items[scanner->open.count - 1];
    bool is_object = inner->opener.kind == '{';
    bool has_comma = scanner->token.kind == ',';
    bool is_separated = has_comma || scanner->token.start == inner->first.start;
    if (has_comma) {
        advance(scanner);
    }
    JsonToken token = scanner->token;
    weigh_indentation(scanner);
    if (token.kind == closer_of(inner->opener.kind)) {
        scanner->open.count--;
        advance(scanner);
        return STEP_TAKEN;
    }
    if (token.kind == TOKEN_END || closes(token) || (is_object ? opens(token) : is_key(token)) ||
        ((is_object || !is_separated) && may_begin_message(token, scanner->open.items->opener))) {
        return STEP_LACKS_BRACKET;
    }
    if (!is_separated || is_object != is_key(token)) {
        return STEP_FAILED;
    }
    if (is_object) {
        advance(scanner);
        advance(scanner);
    }
    if (scanner->token.kind == TOKEN_END) {
        return STEP_LACKS_BRACKET;
    }
    return read_value(scanner) ? STEP_TAKEN : STEP_FAILED;
}

static bool has_too_few_closers(JsonToken token, char opener) {
    ptrdiff_t depth = 0;
    for (; token.kind != TOKEN_END; token = token_after(token)) {
        if (token.kind == TOKEN_OPEN_STRING) {
            return false; /* the rest of its line cannot be counted */
        }
        depth += (token.kind == opener) - (token.kind == closer_of(opener));
    }
    return depth > 0;
}

MissingBracket json_find_missing_bracket(BmlBytes text) {
    Scanner scanner = {.token = first_token(text, 0)};
    Step step = read_value(&scanner) ? STEP_TAKEN : STEP_FAILED;
    while (step == STEP_TAKEN && scanner.open.count > 0 &&
           scanner.open.count <= CJSON_NESTING_LIMIT) {
        step = take_step(&scanner);
    }
    MissingBracket missing = {0};
    if (step == STEP_LACKS_BRACKET) {
        const Container *inner = &scanner.open.items[scanner.open.count - 1];
        if (has_too_few_closers(first_token(text, 0), inner->opener.kind)) {
            missing = inner->guess.opener
                          ? inner->guess
                          : (MissingBracket){inner->opener.start, .place = scanner.value_end};
            missing.noticed = scanner.token.start;
        }
    }
    free(scanner.open.items);
    return missing;
}

/* ---- The end of a message ---- */

/* The bracket that closes `token`, or else a token of another kind. */
static JsonToken find_closer(JsonToken token, size_t max_nesting) {
    for (size_t depth = 0; token.kind != TOKEN_END && token.kind != TOKEN_OPEN_STRING;
         token = token_after(token)) {
        depth = depth + opens(token) - closes(token);
        if (depth == 0 || depth > max_nesting) {
            break;
        }
    }
    return token;
}

static bool is_followed_as_a_value(JsonToken token, size_t max_nesting) {
    JsonToken closer = find_closer(token, max_nesting);
    return closes(closer) && is_one_of(token_after(closer).kind, ",]}");
}

/* A bracket that begins a line may still be the broken message's own, if it is where a value
 * belongs. */
static const char *broken_message_end(JsonToken first, size_t max_nesting) {
    ptrdiff_t arrays = 0;
    for (JsonToken last = first;;) {
        JsonToken token = token_after(last);
        arrays += (last.kind == '[') - (last.kind == ']');
        bool wants_value = opens(first) && opens(token) &&
                           (is_one_of(last.kind, "[:") || (last.kind == ',' && arrays > 0));
        if (token.kind == TOKEN_END || (may_begin_message(token, first) && !wants_value &&
                                        !is_followed_as_a_value(token, max_nesting))) {
            return token.kind == TOKEN_END ? token.start : last.stop;
        }
        last = token;
    }
}

size_t json_message_length(BmlBytes text, size_t column, size_t max_nesting) {
    JsonToken first = first_token(text, column - 1);
    if (first.start > text.data) { /* a comment, which is an error of its own */
        return (size_t)(first.start - text.data);
    }
    JsonToken closer = opens(first) ? find_closer(first, max_nesting) : (JsonToken){0};
    return (size_t)((closes(closer) ? closer.stop : broken_message_end(first, max_nesting)) -
                    text.data);
}
