/* Limits that every reader of JSON shares. */
#pragma once

enum { MAX_NESTING = 32, MAX_ID_BYTES = 256, MAX_NAME_BYTES = 64 };
