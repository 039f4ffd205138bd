/* Printing users' text, which must not steer the terminal or start a line of its own. */
#pragma once

#include "libbml.h"

#include <stdio.h>

void print_visibly(FILE *out, const char *text);

/* The rest of a line that began with the issue's file: ": warning: POINTER: cause". */
void print_issue(FILE *out, const char *severity, BmlIssue issue);
