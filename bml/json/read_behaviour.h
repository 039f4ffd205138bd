/* One JSON object to one typed behaviour. */
#pragma once

#include "bml/json/forms.h"

/* Where an entry was found, which decides what it may leave out or add. */
typedef struct {
    const Word *type;             /* implied by its key in the keyed form, or NULL */
    const Vocabulary *other_keys; /* keys that belong to the message, or NULL */
    const BmlContext *context;
    Rules rules;
} Setting;

typedef enum {
    ENTRY_READ,
    ENTRY_LABEL,
    ENTRY_DROPPED,
    ENTRY_FATAL /* dropped, but required */
} EntryOutcome;

/* On ENTRY_READ the caller owns `behaviour`. Whatever is wrong goes into `report`. */
EntryOutcome read_behaviour(const cJSON *json, const Path *path, Setting setting, Report *report,
                            Behaviour *behaviour);
