/* One entry of a block's "data" while it is read, and the reading of its sync points. */
#pragma once

#include "bml/json/forms.h"

typedef struct {
    Reader reader;
    const Path *path;
    const BmlContext *context;
    Rules rules;
    const cJSON *json;
    BehaviourFields fields;
    GivenFields *given;
} Entry;

/* The key of a field as the message spells it, or its usual name if it is absent. */
const char *entry_key(const Entry *entry, const char *name);

#define PATH_OF(entry, name) PATH_KEY((entry)->path, entry_key(entry, name))

/* Fills in the sync points, and the pins if any point is a reference. Returns false after saying
 * why the behaviour is dropped. */
bool entry_read_timing(Entry *entry);

/* Sets every point after the start to `length` after it, whatever the message said. */
void entry_end_after(Entry *entry, BmlTime length);

/* Sets the sync points to `phases`, scaled to the message's `duration` if it has one. */
void entry_set_pace(Entry *entry, const BmlTime phases[SYNC_COUNT]);

/* Reads a constraint's points. Returns false after saying why it is dropped. */
bool entry_finish_constraint(Entry *entry);

/* Where an entry was found, which decides what it may leave out or add. */
typedef struct {
    const Word *type;             /* implied by its key in the keyed form, or NULL */
    const Vocabulary *other_keys; /* keys that belong to the message, or NULL */
    const BmlContext *context;
    Rules rules;
} EntryScope;

typedef enum {
    ENTRY_READ,
    ENTRY_LABEL,
    ENTRY_DROPPED,
    ENTRY_FATAL /* dropped, but required */
} EntryOutcome;

/* On ENTRY_READ the caller owns `behaviour`. Whatever is wrong goes into `report`. */
typedef EntryOutcome BehaviourReader(const cJSON *json, const Path *path, EntryScope scope,
                                     Report *report, Behaviour *behaviour);
