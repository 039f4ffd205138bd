/* One character's entries in a recording, in order of time. Only a few are in memory at once, so a
 * recording may be of any length, and may come from a pipe. */
#pragma once

#include "cli/loading/entry.h"

typedef struct Replay Replay;

/* `file` has been read to the end of its header. It, its `name` and the context are borrowed. */
Replay *replay_create(FILE *file, const char *name, const BmlContext *context,
                      const char *character);

/* NULL is allowed. */
void replay_destroy(Replay *replay);

/* The next entry, or NULL if there are no more. It lasts until replay_pop moves past it. */
const InputEntry *replay_peek(const Replay *replay);
void replay_pop(Replay *replay);

/* Whether any entry that is still to come has content. */
bool replay_has_content(const Replay *replay);

/* Whether the entries have ended early, for a cause that was given on standard error. */
bool replay_has_failed(const Replay *replay);
