#include "bml/json/plain.h"

#include "base/json/syntax.h"
#include "base/memory.h"

#include <limits.h>
#include <string.h>

enum { NODES_IN_BLOCK = 256 };

/* With no more digits than this, a number's digits and its power of ten are exact as doubles, so
 * their quotient is rounded as strtod would round it. */
enum { MOST_EXACT_DIGITS = 15 };

typedef struct NodeBlock {
    struct NodeBlock *older;
    size_t used;
    cJSON nodes[NODES_IN_BLOCK];
} NodeBlock;

typedef struct {
    PlainTree tree;
    char *next; /* in the tree's copy of the text, which ends in NUL */
} Scan;

static cJSON *new_node(PlainTree *tree) {
    if (!tree->blocks || tree->blocks->used == NODES_IN_BLOCK) {
        NodeBlock *block = memory_checked(malloc(sizeof *block));
        block->older = tree->blocks;
        block->used = 0;
        tree->blocks = block;
    }
    cJSON *node = &tree->blocks->nodes[tree->blocks->used++];
    *node = (cJSON){0};
    return node;
}

static void skip_space(Scan *scan) {
    while (*scan->next == ' ' || *scan->next == '\n' || *scan->next == '\t' ||
           *scan->next == '\r') {
        scan->next++;
    }
}

/* Passes over `letter` and any space before it, if it is next. */
static bool take(Scan *scan, char letter) {
    if (*scan->next != letter) {
        skip_space(scan);
    }
    bool is_next = *scan->next == letter;
    scan->next += is_next;
    return is_next;
}

/* After the opening quote. The closing one becomes the string's NUL. */
static bool read_string(Scan *scan, char **string) {
    char *end = *string = scan->next;
    unsigned bits = 0;
    for (; *end != '"'; end++) {
        if ((unsigned char)*end < ' ' || *end == '\\') {
            return false;
        }
        bits |= (unsigned char)*end;
    }
    *end = '\0';
    scan->next = end + 1;
    return bits <= SCHAR_MAX || text_is_utf8(*string);
}

/* Adds them to `number`, and returns how many there were. */
static size_t read_digits(Scan *scan, double *number) {
    const char *first = scan->next;
    for (; *scan->next >= '0' && *scan->next <= '9'; scan->next++) {
        *number = *number * 10 + (*scan->next - '0');
    }
    return (size_t)(scan->next - first);
}

/* cJSON, unlike strtod, ignores the locale. */
static bool read_long_number(Scan *scan, const char *first, cJSON *node) {
    scan->next += strspn(scan->next, "0123456789eE+-");
    const char *stop = NULL;
    cJSON *number = cJSON_ParseWithLengthOpts(first, (size_t)(scan->next - first), &stop, false);
    bool is_whole = number && stop == scan->next;
    node->valuedouble = cJSON_GetNumberValue(number);
    cJSON_Delete(number);
    return is_whole;
}

static bool read_number(Scan *scan, cJSON *node) {
    const char *first = scan->next;
    bool is_negative = *first == '-';
    scan->next += is_negative;
    double digits = 0;
    size_t whole = read_digits(scan, &digits);
    bool has_point = *scan->next == '.';
    scan->next += has_point;
    size_t decimals = read_digits(scan, &digits);
    node->type = cJSON_Number;
    if (whole == 0 || (has_point && decimals == 0)) {
        return false;
    }
    if (whole + decimals > MOST_EXACT_DIGITS || *scan->next == 'e' || *scan->next == 'E') {
        return read_long_number(scan, first, node);
    }
    double power = is_negative ? -1 : 1;
    for (size_t i = 0; i < decimals; i++) {
        power *= 10;
    }
    node->valuedouble = digits / power;
    return true;
}

static bool read_word(Scan *scan, const char *word, int type, cJSON *node) {
    bool matches = strncmp(scan->next, word, strlen(word)) == 0;
    scan->next += matches ? strlen(word) : 0;
    node->type = type;
    return matches;
}

static bool read_value(Scan *scan, size_t levels_left, cJSON *node);

/* After the opening bracket of an array or an object. */
static bool read_children(Scan *scan, size_t levels_left, cJSON *parent) {
    bool has_keys = parent->type == cJSON_Object;
    char closing = has_keys ? '}' : ']';
    if (take(scan, closing)) {
        return true;
    }
    cJSON **link = &parent->child;
    do {
        cJSON *child = *link = new_node(&scan->tree);
        link = &child->next;
        if (has_keys &&
            !(take(scan, '"') && read_string(scan, &child->string) && take(scan, ':'))) {
            return false;
        }
        if (!read_value(scan, levels_left, child)) {
            return false;
        }
    } while (take(scan, ','));
    return take(scan, closing);
}

static bool read_value(Scan *scan, size_t levels_left, cJSON *node) {
    skip_space(scan);
    switch (*scan->next) {
    case '"':
        scan->next++;
        node->type = cJSON_String;
        return read_string(scan, &node->valuestring);
    case '{':
    case '[':
        node->type = *scan->next++ == '{' ? cJSON_Object : cJSON_Array;
        return levels_left > 0 && read_children(scan, levels_left - 1, node);
    case 't':
        return read_word(scan, "true", cJSON_True, node);
    case 'f':
        return read_word(scan, "false", cJSON_False, node);
    case 'n':
        return read_word(scan, "null", cJSON_NULL, node);
    default:
        return read_number(scan, node);
    }
}

PlainTree plain_tree_read(BmlBytes text, size_t max_nesting) {
    char *copy = memory_checked(malloc(text.length + 1));
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    Scan scan = {{.strings = copy}, copy};
    cJSON *root = new_node(&scan.tree);
    if (read_value(&scan, max_nesting < CJSON_NESTING_LIMIT ? max_nesting : CJSON_NESTING_LIMIT,
                   root)) {
        skip_space(&scan);
        scan.tree.root = scan.next == copy + text.length ? root : NULL;
    }
    return scan.tree;
}

void plain_tree_clear(PlainTree *tree) {
    while (tree->blocks) {
        NodeBlock *older = tree->blocks->older;
        free(tree->blocks);
        tree->blocks = older;
    }
    free(tree->strings);
    *tree = (PlainTree){0};
}
