#include "bml/message.h"

#include "bml/bounds.h"

BmlMessage *message_create_refusal(const char *reason) {
    BmlMessage *message = memory_allocate(sizeof *message);
    report_add(&message->report, NULL, "%s", reason);
    return message;
}

BmlMessage *message_create_too_long(void) {
    BmlMessage *message = memory_allocate(sizeof *message);
    report_add(&message->report, NULL, "the message is past the limit of %d bytes",
               MAX_MESSAGE_BYTES);
    return message;
}

void bml_message_destroy(BmlMessage *message) {
    if (message) {
        report_clear(&message->report);
        script_release(message->script);
        free(message->id);
        free(message->avatar);
        free(message->face);
        free(message);
    }
}

bool bml_message_is_valid(const BmlMessage *message) {
    return message->kind != MESSAGE_INVALID;
}

const BmlIssue *bml_message_issues(const BmlMessage *message, size_t *count) {
    *count = message->report.issues.count;
    return message->report.issues.items;
}
