/* The file of `serve --record`, both ways. It is JSON Lines: the set-up, and then an entry a line,
 * each written whole as it happens. docs/operating.md gives the format. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

#include <cJSON.h>

enum { RECORDING_VERSION = 2 };

typedef struct {
    char *name, *file;
    char *overrides; /* NULL if it has none */
} AvatarFiles;

typedef ARRAY(char *) Paths;

/* All but the messages that decides what a character does. It owns its strings. */
typedef struct {
    double fps;
    BmlOptions character;
    double life;
    cJSON *targets;        /* that every character begins with, as {NAME: [x, y, z]}; or NULL */
    Paths gestures, signs; /* folders */
    ARRAY(AvatarFiles) avatars;
    Paths animations;
} Setup;

void setup_clear(Setup *setup);

/* Adds to or changes a set-up's `targets`, and copies `position`. Returns false if a `target`
 * message would be refused. */
bool setup_add_target(cJSON **targets, const char *name, const cJSON *position);

void setup_place_targets(const Setup *setup, BmlCharacter *character);

typedef enum {
    RECORDED_MESSAGE,
    RECORDED_REFUSED,   /* a message that got an error, and so changed nothing */
    RECORDED_RECLAIMED, /* the character was forgotten */
    RECORDED_STOPPED,   /* the daemon was told to stop; it need not name a character */
    RECORDED_VOICED,    /* the voice made a sentence, and the message is its chunk */
    RECORDED_UNVOICED,  /* it could not, and the message is the cause */
    RECORDED_KIND_COUNT,
} RecordedKind;

typedef struct {
    RecordedKind kind;
    BmlTime time;
    const char *character; /* or NULL */
    const char *message; /* or NULL. A JSON string when it is written, and plain when it is read */
    uint64_t ticket;     /* of the voice, or 0 */
} RecordedEntry;

/* A character's name as entries have it: itself, unless it is not UTF-8. The caller frees it. */
char *recording_spell(const char *character);

/* ---- Writing ---- */

/* Returns the file's descriptor, or NONE with errno set. An earlier recording there is kept under
 * the first free name of PATH.1, PATH.2... */
int recording_create(const char *path, const Setup *setup);

/* Returns false with errno set. */
bool recording_add(int descriptor, RecordedEntry entry);

/* ---- Reading: a NUL must follow each line ---- */

typedef enum { SETUP_ABSENT, SETUP_READ, SETUP_FROM_LATER, SETUP_DAMAGED } SetupOutcome;

/* Reads a file's first line. Clear the set-up whatever the outcome. */
SetupOutcome recording_read_setup(BmlBytes line, Setup *setup);

/* The entry borrows from the result, which the caller deletes. NULL if the line is not one. */
cJSON *recording_read_entry(BmlBytes line, RecordedEntry *entry);
