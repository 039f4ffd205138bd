/* The warnings that each running block has been given by the body. A block gets each warning once,
 * however many of its behaviours have the same fault. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed or cleared log is empty. */
typedef struct {
    void *tree; /* for tsearch */
} WarningLog;

void warning_log_clear(WarningLog *log);

/* Records a copy of `key` for the block with that serial. Returns false if the block had that key
 * already, in any letter case. */
bool warning_log_add(WarningLog *log, uint64_t block, const char *key);

/* Call it when the block is over. */
void warning_log_forget(WarningLog *log, uint64_t block);
