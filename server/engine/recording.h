/* Writes and reads the file of `serve --record`. It is JSON Lines: a header with the RunSettings,
 * and then one entry on each line, written when it happens. docs/operating.md gives the format. */
#pragma once

#include "server/engine/resources.h"

enum { RECORDING_VERSION = 3 };

typedef enum {
    RECORDED_MESSAGE,
    RECORDED_REFUSED,   /* a message that got an error, and so changed nothing */
    RECORDED_RECLAIMED, /* the character was removed as unused */
    RECORDED_STOPPED,   /* the daemon was told to stop; it need not name a character */
    RECORDED_VOICED,    /* a voice worker answered, and the message is its chunk */
    RECORDED_UNVOICED,  /* it failed, and the message is the cause */
    RECORDED_KIND_COUNT,
} RecordedKind;

typedef struct {
    RecordedKind kind;
    BmlTime time;
    const char *character; /* or NULL */
    const char *message; /* or NULL. A JSON string when it is written, and plain when it is read */
    uint64_t ticket;     /* of a voice worker's request, or 0 */
} RecordedEntry;

/* A character's name as it is recorded: itself, or "/ff" for each byte if it is not UTF-8. The
 * caller frees it. */
char *recording_encode_name(const char *character);

/* ---- Writing ---- */

/* Returns the file's descriptor, or NONE with errno set. An earlier recording there is kept under
 * the first free name of PATH.1, PATH.2... */
int recording_create(const char *path, const RunSettings *settings);

/* Returns false with errno set. */
bool recording_add(int descriptor, RecordedEntry entry);

/* ---- Reading: a NUL must follow each line ---- */

typedef enum { HEADER_ABSENT, HEADER_READ, HEADER_TOO_NEW, HEADER_DAMAGED } HeaderOutcome;

/* Reads a file's first line into zeroed settings, which borrow from `tree`. Clear both whatever the
 * outcome. */
HeaderOutcome recording_read_header(BmlBytes line, RunSettings *settings, cJSON **tree);

/* Returns NULL if the line is not an entry. `entry` borrows its strings from the result, which the
 * caller deletes. */
cJSON *recording_read_entry(BmlBytes line, RecordedEntry *entry);
