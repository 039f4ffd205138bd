/* The standard sets of names for a face. */
#pragma once

/* Bits. Each set describes the whole face, so a model that has both moves twice as far if it is
 * sent both. */
typedef enum { EXPRESSIONS_PRESETS = 1, EXPRESSIONS_ARKIT = 2, EXPRESSIONS_BOTH = 3 } Expressions;
