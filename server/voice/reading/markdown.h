/* Takes the Markdown out of a text, and keeps where each byte came from. */
#pragma once

#include "server/voice/reading/reading.h"

/* These stand for the boxes of a task list. */
#define TASK_TO_DO "☐"
#define TASK_DONE "☒"

typedef struct {
    size_t offset; /* in the written text */
    bool is_code, is_link;
} Origin;

/* Its only white space is a single " ", "\n" at the end of a line or a list's item, and "\n\n" at
 * the end of a paragraph or a heading. It ends in none of them if its last word may yet grow. It
 * begins with "\n\n", so a reader may look two bytes back. A numbered item keeps its number. */
typedef struct {
    ARRAY(char) text;          /* a NUL follows it */
    ARRAY(Origin) origins;     /* of each byte, and of the NUL */
    size_t first;              /* what is before this was read already, and is only context */
    size_t settled;            /* from here on, it may yet turn out to be a link, a tag or code */
    ARRAY(size_t) code_blocks; /* where in the written text each begins; they are left out */
} PlainText;

/* Of the written text from `start` to `end`, where it ends for good if `is_last`. */
PlainText markdown_to_plain(const char *text, size_t start, size_t end, bool is_last);

void plain_text_clear(PlainText *plain);
