/* What the benchmarks play, and on whom. A file that cannot be used ends the program. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    char *text;
    size_t length;
    BmlMessage *message;
} Sign;

typedef struct {
    BmlAvatar *avatar;
    BmlRig *human;
    const BmlRig *rig; /* one of those two */
    ARRAY(Sign) signs; /* at least one */
} Repertoire;

/* Each line of `signs_path` is a message, or an object that has one as its `message`.
 * NULL stands for the built-in human, and for the project's examples. */
Repertoire repertoire_read(const char *avatar_path, const char *signs_path);
void repertoire_clear(Repertoire *repertoire);

/* `path` names the message if it is invalid. */
void repertoire_add(Repertoire *repertoire, const char *path, const char *json);
