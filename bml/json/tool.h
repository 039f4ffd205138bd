/* A tool for a language model to call: the keys that a talking character needs, in a flat schema.
 */
#pragma once

#include "base/vocabulary.h"
#include "bml/model/lexicon.h"

/* Its definition as indented JSON, which the caller frees. `name` is "tool" for Anthropic's API,
 * "tool-openai" or "tool-gemini"; any other gives NULL. */
char *tool_print(Token name, const Lexicon *gestures);
