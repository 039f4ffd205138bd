#include "server/voice/reading/markdown.h"

#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "server/voice/reading/markdown_input.h"

#include <md4c-html.h>
#include <string.h>

/* An opening bracket or backtick that is not closed within this is taken to be only itself. */
enum { LONGEST_SPAN_BYTES = 300 };

/* A line this long was wrapped, and its end is no pause. */
enum { WRAPPED_LINE_BYTES = 60 };

enum { LINE_END = 1, PARAGRAPH_END = 2 }; /* in newlines */

typedef struct {
    PlainText plain;
    MarkdownInput input;
    const char *written;
    size_t start;
    const char *seen;          /* the input is dealt with up to here */
    size_t block_start;        /* in the plain text */
    ARRAY(MD_BLOCKTYPE) lists; /* those that are open */
    int code_depth, link_depth;
    bool is_in_code_block, is_after_heading, is_after_marker;
} Converter;

static bool is_input(const Converter *converter, const char *text) {
    return (uintptr_t)text - (uintptr_t)converter->input.text < converter->input.length;
}

static bool is_context(const Converter *converter, const char *place) {
    return place < converter->input.text + converter->input.context_length;
}

static size_t offset_of(const Converter *converter, const char *place) {
    const char *start = converter->input.text + converter->input.context_length;
    return converter->start + (place < start ? 0 : (size_t)(place - start));
}

/* ---- Writing the plain text ---- */

static void put(Converter *converter, const char *bytes, size_t count, const char *place) {
    PlainText *plain = &converter->plain;
    Origin origin = {offset_of(converter, place), converter->code_depth > 0,
                     converter->link_depth > 0};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(plain->text, bytes[i]);
        ARRAY_PUSH(plain->origins, origin);
    }
    plain->first = is_context(converter, place) ? plain->text.count : plain->first;
}

static char last_byte(const Converter *converter, size_t back) {
    return converter->plain.text.items[converter->plain.text.count - back];
}

static void put_space(Converter *converter, const char *place) {
    if (!is_space(last_byte(converter, 1))) {
        put(converter, " ", 1, place);
    }
}

static const char *line_end(const char *at) {
    return at + strcspn(at, "\r\n");
}

static void put_newlines(Converter *converter, size_t count) {
    PlainText *plain = &converter->plain;
    if (last_byte(converter, 1) == ' ') {
        plain->text.items[plain->text.count - 1] = '\n';
    }
    while (last_byte(converter, 1) != '\n' || last_byte(converter, count) != '\n') {
        put(converter, "\n", 1, line_end(converter->seen));
    }
}

static void put_character(Converter *converter, const char *at, const char *place) {
    if (*at == PRODUCT_SIGN) {
        put(converter, "*", 1, place);
    } else if (is_blank(at)) {
        put_space(converter, place);
    } else if (!is_invisible(at)) {
        put(converter, at, character_length(at), place);
    }
}

/* The bytes of emphasis that the parser left at `at`, because its other end has not come. It is
 * dropped now, as it will be then. */
static size_t stray_emphasis_length(const Converter *converter, const char *at) {
    if (!strchr("*_~", *at) || converter->code_depth > 0) {
        return 0;
    }
    size_t length = strspn(at, (char[]){*at, '\0'});
    char before = last_byte(converter, 1);
    bool is_inner = is_alphanumeric(before) && is_alphanumeric(at[length]);
    bool is_alone = is_space(before) && at[length] == ' ';
    return length == 1 && (*at == '~' || is_inner || is_alone) ? 0 : length * !is_inner;
}

static void put_text(Converter *converter, const char *text, size_t size) {
    for (const char *at = text; at < text + size;) {
        size_t stray = stray_emphasis_length(converter, at);
        if (stray == 0) {
            put_character(converter, at, at);
        }
        at += stray ? stray : character_length(at);
    }
}

static void write_html(const char *text, MD_SIZE size, void *file) {
    fwrite(text, 1, size, file);
}

/* The table of entities is md4c's renderer's, which gives "<p>é</p>\n" for "&eacute;". */
static void put_entity(Converter *converter, const char *entity, MD_SIZE size) {
    static const char *const escapes[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}};
    TextStream stream;
    md_html(entity, size, write_html, text_stream_open(&stream), 0, 0);
    char *html = text_stream_close(&stream);
    *strrchr(html, '<') = '\0';
    const char *value = html + strlen("<p>");
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        value = strcmp(value, escapes[i][0]) == 0 ? escapes[i][1] : value;
    }
    if (*value == '&' && value[1]) { /* no such entity */
        put_text(converter, entity, size);
        value = "";
    }
    for (; *value && text_is_utf8(value); value += character_length(value)) {
        put_character(converter, value, entity);
    }
    free(html);
}

/* A tag parts two words, unless it only styles them. */
static void put_tag(Converter *converter, const char *tag) {
    const char *name = tag + 1 + (tag[1] == '/');
    if (*tag == '<' && !word_is_in(name, "a b i u s em strong sub sup span code mark kbd")) {
        put_space(converter, tag);
    }
}

/* Models end lines on purpose, and people wrap them. */
static void put_soft_break(Converter *converter) {
    const char *end = line_end(converter->seen);
    const char *next = end + strspn(end, "\r\n\t >");
    size_t offset = offset_of(converter, end);
    bool is_long =
        offset >= WRAPPED_LINE_BYTES &&
        !memchr(converter->written + offset - WRAPPED_LINE_BYTES, '\n', WRAPPED_LINE_BYTES);
    bool is_row = *next == '|' || last_byte(converter, 1) == '|';
    bool is_item = is_digit(*next) && is_one_of(*digits_end(next), ".)");
    if (!is_row && !is_item && (is_long || is_lower(next))) {
        put_space(converter, end);
    } else {
        put_newlines(converter, LINE_END);
    }
}

/* ---- The parser's callbacks ---- */

static int on_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data) {
    Converter *converter = data;
    if (converter->is_in_code_block) {
        converter->seen = is_input(converter, text) ? text + size : converter->seen;
    } else if (type == MD_TEXT_SOFTBR) {
        put_soft_break(converter);
    } else if (type == MD_TEXT_BR) {
        put_newlines(converter, LINE_END);
    } else if (!is_input(converter, text)) {
        put_space(converter, converter->seen); /* a line's end in code or in a tag */
    } else {
        if (type == MD_TEXT_ENTITY) {
            put_entity(converter, text, size);
        } else if (type == MD_TEXT_HTML) {
            put_tag(converter, text);
        } else {
            put_text(converter, text, size);
        }
        converter->seen = text + size;
        converter->is_after_marker = false;
    }
    return 0;
}

/* The parser gives no place for a block, so this finds the next line that begins, after any
 * bullets and quote marks, with one of `firsts`. */
static const char *find_marker(const Converter *converter, const char *firsts) {
    const char *at = converter->seen;
    bool is_line_start = at == converter->input.text || converter->is_after_marker;
    for (at = is_line_start ? at : line_end(at); *at; at = line_end(at)) {
        at += strspn(at, "\r\n\t >-+*");
        if (is_one_of(*at, firsts)) {
            break;
        }
    }
    return at;
}

static void enter_item(Converter *converter, const MD_BLOCK_LI_DETAIL *item, bool is_numbered) {
    const char *number = is_numbered ? find_marker(converter, "0123456789") : "";
    if (*number && is_one_of(*digits_end(number), ".)")) {
        converter->seen = digits_end(number) + 1;
        put_text(converter, number, (size_t)(converter->seen - number) - 1);
        put(converter, ".", 1, converter->seen - 1);
        put_space(converter, converter->seen);
        converter->is_after_marker = true;
    }
    if (item->is_task) {
        const char *box = item->task_mark == ' ' ? TASK_TO_DO : TASK_DONE;
        put(converter, box, strlen(box), converter->input.text + item->task_mark_offset);
        converter->is_after_marker = true;
    }
}

static void enter_code_block(Converter *converter) {
    const char *fence = find_marker(converter, "`~");
    if (!is_context(converter, fence)) {
        ARRAY_PUSH(converter->plain.code_blocks, offset_of(converter, fence));
    }
    converter->seen = line_end(fence);
    converter->is_in_code_block = true;
    converter->is_after_marker = false;
}

static int on_enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
    Converter *converter = data;
    if (!converter->is_after_marker) {
        bool is_paragraph = type != MD_BLOCK_LI || converter->is_after_heading;
        put_newlines(converter, is_paragraph ? PARAGRAPH_END : LINE_END);
    }
    converter->block_start = converter->plain.text.count;
    converter->is_after_heading = type == MD_BLOCK_H;
    if (type == MD_BLOCK_OL || type == MD_BLOCK_UL) {
        ARRAY_PUSH(converter->lists, type);
    } else if (type == MD_BLOCK_LI) {
        MD_BLOCKTYPE list = converter->lists.items[converter->lists.count - 1];
        enter_item(converter, detail, list == MD_BLOCK_OL);
    } else if (type == MD_BLOCK_CODE) {
        enter_code_block(converter);
    }
    return 0;
}

static int on_leave_block(MD_BLOCKTYPE type, void *detail, void *data) {
    (void)detail;
    Converter *converter = data;
    converter->lists.count -= type == MD_BLOCK_OL || type == MD_BLOCK_UL;
    converter->is_after_marker = false;
    if (type == MD_BLOCK_CODE) {
        const char *next = line_end(converter->seen);
        next += strspn(next, "\r\n\t >");
        converter->seen = is_one_of(*next, "`~") ? line_end(next) : converter->seen;
        converter->is_in_code_block = false;
    }
    return 0;
}

static int change_depth(Converter *converter, MD_SPANTYPE type, int change) {
    converter->code_depth += type == MD_SPAN_CODE ? change : 0;
    converter->link_depth += type == MD_SPAN_A || type == MD_SPAN_IMG ? change : 0;
    return 0;
}

static int on_enter_span(MD_SPANTYPE type, void *detail, void *data) {
    (void)detail;
    return change_depth(data, type, 1);
}

static int on_leave_span(MD_SPANTYPE type, void *detail, void *data) {
    (void)detail;
    return change_depth(data, type, -1);
}

/* ---- The end of a text that is still coming ---- */

/* Whether what the parser left as it is at `at` may become markup when more text comes. */
static bool may_open_span(const char *at, const char *end) {
    bool is_near = end - at < LONGEST_SPAN_BYTES;
    if (*at != '[') {
        return is_near && (*at == '`' || (*at == '<' && (is_letter(at + 1) ||
                                                         is_one_of(at[1], "/!?") || !at[1])));
    }
    const char *close = at + 1;
    for (int depth = 1; *close && close - at < LONGEST_SPAN_BYTES; close++) {
        depth += (*close == '[') - (*close == ']');
        if (depth == 0) {
            bool is_in_address = close[1] == '(' && !*word_end(close);
            bool is_definition = close[1] == ':' && at[-1] == '\n';
            bool is_label_open = close[1] == '[' && !strchr(close + 1, ']');
            return is_in_address ||
                   (is_near && (!close[1] || close[1] == '(' || is_definition || is_label_open));
        }
    }
    return is_near;
}

static size_t find_settled(const PlainText *plain, size_t block_start) {
    const char *text = plain->text.items;
    size_t at = block_start > plain->first ? block_start : plain->first;
    while (at < plain->text.count && (plain->origins.items[at].is_code ||
                                      !may_open_span(text + at, text + plain->text.count))) {
        at++;
    }
    return at;
}

/* Puts the white space that the parser trimmed, and returns whether the last block is closed. */
static bool put_ending(Converter *converter, bool is_last) {
    const char *input_end = converter->input.text + converter->input.length;
    const char *end = line_end(converter->seen);
    const char *next = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : end;
    bool is_closed =
        (*end && converter->is_after_heading) || is_one_of(next[strspn(next, " \t")], "\r\n");
    if (is_last || is_closed || (*end && last_byte(converter, 1) == '|')) {
        put_newlines(converter, is_closed ? PARAGRAPH_END : LINE_END);
    } else if (*end || (end > converter->seen && is_blank(input_end - 1))) {
        put_space(converter, *end ? end : input_end - 1);
    }
    return is_last || is_closed;
}

PlainText markdown_to_plain(const char *text, size_t start, size_t end, bool is_last) {
    /* Tables are left to the reader of "|": the parser knows one only from its second line, and
     * drops a row's extra cells. Indented text and HTML's contents are more often prose than code.
     */
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TASKLISTS | MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_NOHTMLBLOCKS,
        .enter_block = on_enter_block,
        .leave_block = on_leave_block,
        .enter_span = on_enter_span,
        .leave_span = on_leave_span,
        .text = on_text,
    };
    Converter converter = {
        .input = markdown_input(text, start, end), .written = text, .start = start};
    PlainText *plain = &converter.plain;
    converter.seen = converter.input.text;
    put(&converter, "\n\n", PARAGRAPH_END, converter.seen);
    plain->first = plain->text.count;
    if (md_parse(converter.input.text, (MD_SIZE)converter.input.length, &parser, &converter) != 0) {
        memory_checked(NULL); /* it fails only for want of memory */
    }
    bool is_closed = put_ending(&converter, is_last);
    ARRAY_PUSH(plain->origins, (Origin){.offset = end});
    ARRAY_PUSH(plain->text, '\0');
    plain->text.count--;
    plain->settled = is_closed ? plain->text.count : find_settled(plain, converter.block_start);
    free(converter.input.text);
    ARRAY_CLEAR(converter.lists);
    return *plain;
}

void plain_text_clear(PlainText *plain) {
    ARRAY_CLEAR(plain->text);
    ARRAY_CLEAR(plain->origins);
    ARRAY_CLEAR(plain->code_blocks);
}
