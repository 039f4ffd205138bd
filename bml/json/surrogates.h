/* A JavaScript program that cuts a text anywhere may cut a surrogate pair, and then writes each
 * half as an escape. That is not Unicode, so the halves are taken out before the JSON is parsed. */
#pragma once

#include "bml/speech/chunk.h"

/* If a string in `json` begins with a second half or ends with a first, returns a copy with those
 * in `halves` instead, which the caller frees. Otherwise the data is NULL. */
BmlBytes surrogates_remove(BmlBytes json, CutPair *halves);
