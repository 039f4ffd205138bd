/* A behaviour whose fields have been read, and now need judging together. */
#pragma once

#include "bml/json/forms.h"

typedef struct {
    Reader reader;
    const Path *path;
    const BmlContext *context;
    Rules rules;
    const cJSON *json;
    Draft draft;
    Given given;
} Entry;

/* The key of a field as the message spells it, or its usual name if it is absent. */
const char *entry_key(const Entry *entry, const char *name);

#define PATH_OF(entry, name) PATH_KEY((entry)->path, entry_key(entry, name))

/* ---- read_timing.c ---- */

/* Fills in the sync points, and the pins if any point is a reference. Returns false after saying
 * why the behaviour is dropped. */
bool entry_read_timing(Entry *entry);

/* For a behaviour whose length is its own, whatever the message says. */
void entry_end_after(Entry *entry, BmlTime length);

/* For one that has phases of its own, which `duration` scales. */
void entry_set_pace(Entry *entry, const BmlTime phases[SYNC_COUNT]);

bool entry_finish_constraint(Entry *entry);

/* ---- read_speech.c ---- */

bool entry_finish_speech(Entry *entry);

/* ---- read_sign.c ---- */

bool entry_finish_sign(Entry *entry);
