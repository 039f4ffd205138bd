#include "bml/model/message.h"

void bml_message_destroy(BmlMessage *message) {
    if (message) {
        report_clear(&message->report);
        script_release(message->script);
        repertoire_release(message->repertoire);
        chunk_clear(&message->chunk);
        free(message->activity.items);
        free(message->id);
        free(message->tag);
        free(message->json);
        free(message->name);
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

BmlEnvelope bml_message_envelope(const BmlMessage *message) {
    return (BmlEnvelope){message->type, message->id, message->tag, message->at,
                         message->is_bml_xml};
}

const char *message_why_no_chunk(const BmlMessage *answer) {
    if (answer->kind == MESSAGE_INVALID) {
        return answer->report.issues.items->message;
    }
    return answer->kind == MESSAGE_CHUNK ? NULL : "the voice's answer is not a chunk";
}
