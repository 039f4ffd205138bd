/* Reads a file of conversation rules, such as conversation/english.json. */
#pragma once

#include "base/report.h"
#include "bml/model/repertoire.h"

/* Adds the rules to `repertoire`. A rule whose name is taken adds its words to that rule, and
 * replaces the other keys that it gives. Returns false, with the errors in `report` and nothing
 * added, if anything in the file is wrong. */
bool read_rules(BmlBytes file, Repertoire *repertoire, Report *report);
