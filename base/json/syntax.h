/* Text to a JSON tree, with errors that give the line, the column and the likely cause. */
#pragma once

#include "base/report.h"
#include "base/text.h"

#include <cJSON.h>

/* Returns the tree, which the caller deletes, or NULL after adding an error to `report`.
 * Every string in the tree is valid UTF-8. `origin` is where `text` begins in its file. */
cJSON *json_parse(BmlBytes text, TextPosition origin, size_t max_nesting, Report *report);

/* The same for a whole file, which its errors do not call a message. */
cJSON *json_parse_file(BmlBytes file, Report *report);

/* The line that an error of those two names, or 0 for any other issue. */
size_t json_issue_line(const BmlIssue *issue);

/* Moves all members of the object `from` to the end of `to`, and deletes `from`. */
void json_move_members(cJSON *to, cJSON *from);

/* One line of JSON, which the caller frees. */
char *json_print_and_delete(cJSON *json);
