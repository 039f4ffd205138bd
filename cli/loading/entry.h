/* What a script and a recording are both made of. */
#pragma once

#include "server/engine/recording.h"
#include "server/protocol/request.h"

/* A message, or another event of a recording. */
typedef struct {
    RecordedKind kind;
    Request *request; /* for RECORDED_MESSAGE */
    BmlBytes source;  /* of that request, within a script's text; of a recording, only a length */
    char *sentence;   /* for RECORDED_VOICED a chunk, and for RECORDED_UNVOICED the failure */
    uint64_t ticket;  /* of that sentence */
    size_t order;     /* within a script, from 1 */
    size_t line;      /* where it begins */
    BmlTime time;     /* its `at`, or else that of the message before it */
} InputEntry;

/* Whether it may give the character something to play. */
static inline bool entry_has_content(const InputEntry *entry) {
    return entry->request || entry->sentence;
}

static inline void entry_clear(InputEntry *entry) {
    request_destroy(entry->request);
    free(entry->sentence);
}
