/* Follows what a character says of its blocks, and aborts where one word contradicts another. */
#pragma once

#include "bml/model/script.h"

enum { MOST_MESSAGES = 16 };

/* The texts are told apart by their addresses, since ids may repeat. */
typedef struct {
    const char *behaviour, *sync;
} Reported;

typedef struct {
    enum { BLOCK_NONE, BLOCK_QUEUED, BLOCK_RUNNING, BLOCK_ENDED } state;
    const char *id;
    Script *script;
    BmlTime start, end; /* as promised; until the end is known, the start is not */
    BmlTime started, sound_end;
    bool has_failed;
    ARRAY(Reported) points;
} Account;

/* Zeroed at first. */
typedef struct {
    BmlTime last_report;
    Account blocks[MOST_MESSAGES]; /* by sender, which is the message's number */
} Ledger;

BmlListener ledger_listener(Ledger *ledger);

/* For a block that was accepted. Retains the script. */
void ledger_open(Ledger *ledger, uint64_t sender, BmlReceipt receipt, Script *script);

void ledger_record(Ledger *ledger, const BmlProgress *progress);

/* Every block must have ended. Frees what the ledger holds. */
void ledger_close(Ledger *ledger);
