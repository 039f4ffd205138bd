#include "server/wire/replies.h"

#include "bml/bounds.h"
#include "bml/clock.h"
#include "bml/memory.h"

#include <cJSON.h>
#include <stdio.h>

static cJSON *begin(const char *type, const char *id) {
    cJSON *reply = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(reply, "type", type);
    if (id) {
        cJSON_AddStringToObject(reply, "id", id);
    }
    return reply;
}

static Packet *finish(cJSON *reply) {
    char *text = memory_checked(cJSON_PrintUnformatted(reply));
    Packet *packet = packet_of_text(text);
    free(text);
    cJSON_Delete(reply);
    return packet;
}

static cJSON *with_issues(cJSON *reply, const char *key, Issues issues) {
    cJSON *list = cJSON_AddArrayToObject(reply, key);
    for (size_t i = 0; i < issues.count; i++) {
        cJSON *issue = cJSON_CreateObject();
        cJSON_AddStringToObject(issue, "path", issues.items[i].path);
        cJSON_AddStringToObject(issue, "message", issues.items[i].message);
        cJSON_AddItemToArray(list, issue);
    }
    return reply;
}

Packet *reply_accepted(BmlReceipt receipt, Issues warnings) {
    cJSON *reply = begin("accepted", receipt.id);
    cJSON_AddNumberToObject(reply, "start", time_to_seconds(receipt.start));
    cJSON_AddNumberToObject(reply, "end", time_to_seconds(receipt.end));
    return finish(with_issues(reply, "warnings", warnings));
}

Packet *reply_error(const char *id, Issues errors) {
    return finish(with_issues(begin("error", id), "errors", errors));
}

Packet *reply_warning(const char *id, Issues warnings) {
    return finish(with_issues(begin("warning", id), "warnings", warnings));
}

Packet *reply_progress(const BmlProgress *progress) {
    char sync[MAX_ID_BYTES + sizeof ":strokeStart"];
    snprintf(sync, sizeof sync, "%s%s%s", progress->behaviour ? progress->behaviour : "",
             progress->behaviour ? ":" : "", progress->sync);
    cJSON *reply = begin("progress", progress->block);
    cJSON_AddStringToObject(reply, "sync", sync);
    cJSON_AddNumberToObject(reply, "t", time_to_seconds(progress->time));
    if (progress->interrupted) {
        cJSON_AddTrueToObject(reply, "interrupted");
    }
    return finish(reply);
}

static cJSON *describe_joint(const BmlRig *rig, BmlJoint joint) {
    const double steps_in_a_metre = 1e5;
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "name", joint.name);
    cJSON_AddItemToObject(description, "parent",
                          joint.parent < 0
                              ? cJSON_CreateNull()
                              : cJSON_CreateString(bml_rig_joint(rig, joint.parent).name));
    cJSON *position = cJSON_AddArrayToObject(description, "position");
    for (size_t axis = 0; axis < COUNT_OF(joint.position); axis++) {
        double steps = (double)lround(joint.position[axis] * steps_in_a_metre);
        cJSON_AddItemToArray(position, cJSON_CreateNumber(steps / steps_in_a_metre));
    }
    return description;
}

Packet *reply_rig(const BmlRig *rig) {
    cJSON *reply = begin("rig", NULL);
    cJSON *weights = cJSON_AddArrayToObject(reply, "weights");
    for (int i = 0; i < bml_rig_weight_count(rig); i++) {
        cJSON_AddItemToArray(weights, cJSON_CreateString(bml_rig_weight_name(rig, i)));
    }
    cJSON *joints = cJSON_AddArrayToObject(reply, "joints");
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        cJSON_AddItemToArray(joints, describe_joint(rig, bml_rig_joint(rig, i)));
    }
    return finish(reply);
}
