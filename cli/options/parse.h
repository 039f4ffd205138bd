/* Reading the command line by the table of option_rows.h. */
#pragma once

#include "cli/options/options.h"

/* `arguments` begins with the command's name. Returns false after saying what is wrong.
 * Clear the options either way. */
bool options_parse(Command command, int count, char **arguments, Options *options);
void options_clear(Options *options);

/* One line for each option of any of `commands`. */
void options_describe(FILE *out, unsigned commands);
