/* A `sign` behaviour: its glosses are looked up, and their signs are joined into one script. */
#pragma once

#include "bml/json/entry.h"

/* Call it when the entry's fields have been read. `read` reads the behaviours that each sign is
 * lowered to. Returns false after saying why the entry is dropped. */
bool entry_finish_sign(Entry *entry, BehaviourReader *read);
