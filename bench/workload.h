/* The messages that the benchmarks play, and the rig that plays them. A file that cannot be used
 * ends the program. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    char *text;
    size_t length;
    BmlMessage *message;
} Entry;

typedef struct {
    BmlAvatar *avatar;
    BmlRig *human;
    const BmlRig *rig;    /* the avatar's or the human's */
    ARRAY(Entry) entries; /* at least one */
    BmlContext *context;  /* in which its messages are read, as the daemon's are */
} Workload;

/* Each line of `signs_path` is a message, or an object that has one as its `message`.
 * NULL stands for the built-in human, and for the project's examples. */
Workload workload_read(const char *avatar_path, const char *signs_path);
void workload_clear(Workload *workload);

/* `path` names the message if it is invalid. */
void workload_add(Workload *workload, const char *path, const char *json);
