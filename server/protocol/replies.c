#include "server/protocol/replies.h"

#include "base/base64.h"
#include "base/clock.h"
#include "base/decimal.h"
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "base/limits.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

cJSON *reply_begin(const char *type, const char *id) {
    cJSON *reply = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(reply, "type", type);
    if (id) {
        cJSON_AddStringToObject(reply, "id", id);
    }
    return reply;
}

Packet *reply_finish(cJSON *reply) {
    return packet_take_text(json_print_and_delete(reply));
}

Packet *reply_with_tag(Packet *reply, const char *tag) {
    if (!tag) {
        return packet_retain(reply);
    }
    assert(reply->length > 0 && packet_text(reply)[reply->length - 1] == '}');
    Packet *tagged = packet_create(reply->length + sizeof ",'tag':" + strlen(tag));
    char *out = mempcpy(packet_text(tagged), packet_text(reply), reply->length - 1);
    tagged->length = reply->length - 1 + (size_t)sprintf(out, ",\"tag\":%s}", tag);
    return tagged;
}

/* ---- Answers ---- */

void reply_add_issues(cJSON *object, const char *key, const BmlIssue *issues, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < count; i++) {
        cJSON *issue = cJSON_CreateObject();
        cJSON_AddStringToObject(issue, "path", issues[i].path);
        cJSON_AddStringToObject(issue, "message", issues[i].message);
        cJSON_AddItemToArray(list, issue);
    }
}

static Packet *finish_with_issues(cJSON *reply, const char *key, const BmlIssue *issues,
                                  size_t count) {
    reply_add_issues(reply, key, issues, count);
    return reply_finish(reply);
}

static cJSON *begin_for_block(const char *type, const char *id, uint64_t handle) {
    assert(handle > 0);
    cJSON *reply = reply_begin(type, id);
    cJSON_AddNumberToObject(reply, "handle", (double)handle);
    return reply;
}

Packet *reply_accepted(BmlReceipt receipt, BmlBlock block, const Report *warnings) {
    cJSON *reply = begin_for_block("accepted", receipt.id, block.handle);
    cJSON_AddStringToObject(reply, "composition", block.composition);
    json_add_seconds(reply, "start", receipt.start);
    json_add_seconds(reply, "end", receipt.end);
    return finish_with_issues(reply, "warnings", warnings->issues.items, warnings->issues.count);
}

Packet *reply_error(const char *id, const Report *errors) {
    return finish_with_issues(reply_begin("error", id), "errors", errors->issues.items,
                              errors->issues.count);
}

Packet *reply_warning(const char *id, const Report *warnings) {
    return finish_with_issues(reply_begin("warning", id), "warnings", warnings->issues.items,
                              warnings->issues.count);
}

Packet *reply_refusal(const char *reason, bool is_closing) {
    cJSON *reply = reply_begin("error", NULL);
    if (is_closing) {
        cJSON_AddTrueToObject(reply, "closing");
    }
    return finish_with_issues(reply, "errors", &(BmlIssue){"", reason}, 1);
}

/* ---- Events ---- */

/* `{"type":TYPE,"id":ID,"handle":N`, in at most LONGEST_EVENT_HEAD bytes. */
static char *write_event_head(char *out, const char *type, const char *id, uint64_t handle) {
    out = stpcpy(stpcpy(stpcpy(out, "{\"type\":\""), type), "\",\"id\":\"");
    return write_fixed(stpcpy(write_escaped(out, id), "\",\"handle\":"), (int64_t)handle, 1);
}

enum {
    LONGEST_ID = MAX_ID_BYTES * LONGEST_ESCAPE_BYTES,
    LONGEST_EVENT_HEAD = LONGEST_ID + sizeof "{'type':'progress','id':'','handle':" LONGEST_WHOLE,
};

static Packet *reply_end_of_cut_speech(const BmlProgress *progress, uint64_t handle,
                                       BmlHeard heard) {
    cJSON *reply = begin_for_block("progress", progress->block, handle);
    cJSON_AddStringToObject(reply, "sync", progress->sync);
    json_add_seconds(reply, "t", progress->time);
    if (progress->interrupted) {
        cJSON_AddTrueToObject(reply, "interrupted");
    }
    json_add_seconds(reply, "spoken", heard.spoken);
    if (heard.word) {
        cJSON_AddStringToObject(reply, "word", heard.word);
        cJSON_AddNumberToObject(reply, "wordIndex", (double)heard.word_count - 1);
        cJSON_AddStringToObject(reply, "heard", heard.words);
    }
    return reply_finish(reply);
}

/* Written without cJSON, because one block can have 100,000 sync points at one instant. */
Packet *reply_progress(const BmlProgress *progress, uint64_t handle, BmlHeard heard) {
    if (heard.has_voice) {
        return reply_end_of_cut_speech(progress, handle, heard);
    }
    assert(strlen(progress->block) <= MAX_ID_BYTES && strlen(progress->sync) <= MAX_ID_BYTES);
    char text[LONGEST_EVENT_HEAD + 2 * LONGEST_ID +
              sizeof ",'sync':':strokeStart','t':." LONGEST_WHOLE ",'interrupted':true}"];
    char *out = stpcpy(write_event_head(text, "progress", progress->block, handle), ",\"sync\":\"");
    if (progress->behaviour) {
        out = stpcpy(write_escaped(out, progress->behaviour), ":");
    }
    out = write_fixed(stpcpy(write_escaped(out, progress->sync), "\",\"t\":"), progress->time,
                      BML_SECOND);
    stpcpy(out, progress->interrupted ? ",\"interrupted\":true}" : "}");
    return packet_of_text(text);
}

Packet *reply_notice(const BmlNotice *notice, uint64_t handle) {
    if (notice->kind == BML_SCHEDULED) {
        cJSON *reply = begin_for_block("scheduled", notice->block, handle);
        json_add_seconds(reply, "start", notice->start);
        json_add_seconds(reply, "end", notice->end);
        return reply_finish(reply);
    }
    bool is_error = notice->kind == BML_FAILED;
    cJSON *reply = begin_for_block(is_error ? "error" : "warning", notice->block, handle);
    cJSON_AddTrueToObject(reply, "late");
    return finish_with_issues(reply, is_error ? "errors" : "warnings", notice->issues,
                              notice->issue_count);
}

Packet *reply_audio(const BmlSound *sound, uint64_t handle) {
    uint16_t *samples = memory_allocate_array(sound->count, sizeof *samples);
    for (size_t i = 0; i < sound->count; i++) {
        samples[i] = htole16((uint16_t)sound->samples[i]);
    }
    BmlBytes bytes = {(char *)samples, sound->count * sizeof *samples};
    Packet *packet = packet_create(LONGEST_EVENT_HEAD +
                                   sizeof ",'t':." LONGEST_WHOLE ",'sampleRate':96000,'pcm':''}" +
                                   base64_length(bytes.length));
    char *out = write_event_head(packet_text(packet), "audio", sound->block, handle);
    out = write_fixed(stpcpy(out, ",\"t\":"), sound->time, BML_SECOND);
    out = write_fixed(stpcpy(out, ",\"sampleRate\":"), sound->sample_rate, 1);
    out = stpcpy(bytes_to_base64(stpcpy(out, ",\"pcm\":\""), bytes), "\"}");
    packet->length = (size_t)(out - packet_text(packet));
    free(samples);
    return packet;
}

/* ---- JSON strings ---- */

char *write_escaped(char *out, const char *text) {
    for (const char *byte = text; *byte; byte++) {
        if ((unsigned char)*byte < ' ' && *byte != '\n') {
            out += sprintf(out, "\\u%04x", *byte);
            continue;
        }
        if (*byte == '"' || *byte == '\\' || *byte == '\n') {
            *out++ = '\\';
        }
        *out++ = (char)(*byte == '\n' ? 'n' : *byte);
    }
    return out;
}

char *json_quote(const char *text) {
    char *quoted = memory_allocate(LONGEST_ESCAPE_BYTES * strlen(text) + sizeof "''");
    *quoted = '"';
    *write_escaped(quoted + 1, text) = '"';
    return quoted;
}
