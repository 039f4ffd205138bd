/* What one message may ask for. docs/operating.md lists these for users. */
#pragma once

/* Unless a BmlDialect says otherwise. */
enum { MAX_MESSAGE_BYTES = 4 * 1024 * 1024, MAX_NESTING = 32, MAX_BEHAVIOURS = 20000 };

enum {
    MAX_ID_BYTES = 256,
    MAX_SYNC_SECONDS = 24 * 60 * 60,
    MAX_ARRIVAL_SECONDS = 366 * 24 * 60 * 60,
    MAX_LISTED_ISSUES = 100,
    MIN_FPS = 1,
    MAX_FPS = 1000,
};
