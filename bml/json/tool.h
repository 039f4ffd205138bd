/* A tool for a language model to call: the part of the language that a talking character needs, in
 * a schema that is short, flat, and free of what model providers do not take. */
#pragma once

#include "bml/model/lexicon.h"

/* The tool's input is a message as it stands. `gestures` may be NULL. The caller frees the text. */
char *tool_print(const Lexicon *gestures);
