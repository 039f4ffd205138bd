#include "bml/model/message.h"

BmlMessage *message_create_refusal(const char *reason) {
    BmlMessage *message = memory_allocate(sizeof *message);
    report_add(&message->report, NULL, "%s", reason);
    return message;
}

Report *message_refuse(BmlMessage *message) {
    message->kind = MESSAGE_INVALID;
    report_clear(&message->report);
    return &message->report;
}

void message_add_issues(BmlMessage *message, const BmlIssue *issues, size_t count,
                        bool are_errors) {
    message->kind = are_errors ? MESSAGE_INVALID : message->kind;
    for (size_t i = 0; i < count; i++) {
        report_add(&message->report, PATH_WHOLE(issues[i].path), "%s", issues[i].message);
    }
}

bool message_acts(const BmlMessage *message) {
    return message->kind == MESSAGE_BEHAVIOURS || message->kind == MESSAGE_STOP ||
           message->kind == MESSAGE_AVATAR || message->kind == MESSAGE_CHUNK ||
           message->kind == MESSAGE_TARGET;
}

void bml_message_destroy(BmlMessage *message) {
    if (message) {
        report_clear(&message->report);
        script_release(message->script);
        free(message->id);
        free(message->name);
        chunk_clear(&message->chunk);
        free(message->face);
        free(message->json);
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
