#include "server/protocol/rigs.h"

#include "base/json/numbers.h"
#include "base/memory.h"
#include "server/protocol/frames.h"
#include "server/protocol/replies.h"

static cJSON *describe_joint(const BmlAvatar *avatar, int index) {
    const BmlRig *rig = bml_avatar_rig(avatar);
    BmlJoint joint = bml_rig_joint(rig, index);
    BmlBone bone = bml_avatar_bone(avatar, index);
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "name", joint.name);
    cJSON_AddItemToObject(description, "parent",
                          joint.parent < 0
                              ? cJSON_CreateNull()
                              : cJSON_CreateString(bml_rig_joint(rig, joint.parent).name));
    json_add_metres(description, "position", joint.position);
    if (bone.node >= 0) {
        cJSON_AddNumberToObject(description, "node", bone.node);
        if (bone.node_name) {
            cJSON_AddStringToObject(description, "nodeName", bone.node_name);
        }
        json_add_rotation(description, "before", bone.before);
        json_add_rotation(description, "after", bone.after);
    }
    return description;
}

/* Not rounded, since a node's own units may be of any size. */
static void describe_reparentings(cJSON *reply, const BmlAvatar *avatar) {
    size_t count = 0;
    const BmlReparenting *changes = bml_avatar_reparentings(avatar, &count);
    cJSON *list = count > 0 ? cJSON_AddArrayToObject(reply, "reparentings") : NULL;
    for (size_t i = 0; i < count; i++) {
        cJSON *change = cJSON_CreateObject();
        cJSON_AddNumberToObject(change, "node", changes[i].node);
        cJSON_AddNumberToObject(change, "parent", changes[i].parent);
        cJSON_AddItemToObject(change, "position", cJSON_CreateFloatArray(changes[i].position, 3));
        json_add_rotation(change, "rotation", changes[i].rotation);
        cJSON_AddItemToObject(change, "scale", cJSON_CreateFloatArray(changes[i].scale, 3));
        cJSON_AddItemToArray(list, change);
    }
}

static cJSON *describe_morphs(BmlTarget target) {
    cJSON *morphs = cJSON_CreateArray();
    for (size_t i = 0; i < target.morph_count; i++) {
        cJSON *morph = cJSON_CreateObject();
        cJSON_AddNumberToObject(morph, "mesh", target.morphs[i].mesh);
        cJSON_AddNumberToObject(morph, "index", target.morphs[i].index);
        json_add_factor(morph, "weight", target.morphs[i].weight);
        cJSON_AddItemToArray(morphs, morph);
    }
    return morphs;
}

static void describe_weights(cJSON *reply, const BmlAvatar *avatar) {
    const BmlRig *rig = bml_avatar_rig(avatar);
    cJSON *weights = cJSON_AddArrayToObject(reply, "weights");
    cJSON *morphs = cJSON_AddObjectToObject(reply, "morphs");
    cJSON *expressions = cJSON_AddObjectToObject(reply, "expressions");
    for (int i = 0; i < bml_rig_weight_count(rig); i++) {
        const char *name = bml_rig_weight_name(rig, i);
        BmlTarget target = bml_avatar_target(avatar, i);
        cJSON_AddItemToArray(weights, cJSON_CreateString(name));
        if (target.morph_count > 0 || target.expression) {
            cJSON_AddItemToObject(morphs, name, describe_morphs(target));
        }
        if (target.expression) {
            cJSON_AddStringToObject(expressions, name, target.expression);
        }
    }
}

/* Adds the frame's pose as `rest`, and releases the frame. */
static void add_rest(cJSON *reply, Packet *frame) {
    cJSON *rest = memory_checked(cJSON_ParseWithLength(packet_text(frame), frame->length));
    cJSON_DeleteItemFromObject(rest, "type");
    cJSON_DeleteItemFromObject(rest, "seq");
    cJSON_DeleteItemFromObject(rest, "t");
    cJSON_AddItemToObject(reply, "rest", rest);
    packet_release(frame);
}

static Packet *encode_body_at_rest(const BmlRig *rig) {
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.no_idle = true});
    BmlPose pose;
    pose.weights = memory_allocate_array((size_t)bml_rig_weight_count(rig), sizeof(float));
    bml_character_sample(character, 0, &pose);
    float hips[3];
    bml_character_sample_hips(character, 0, hips);
    FrameEncoder *encoder = frame_encoder_create(rig);
    Packet *frame = frame_encode_json(encoder, 0, 0, &pose, hips);
    frame_encoder_destroy(encoder);
    free(pose.weights);
    bml_character_destroy(character);
    return frame;
}

static Packet *encode_face_at_rest(const BmlFace *face) {
    BmlRig *rig = bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.no_idle = true});
    BmlLayer layers[BML_MAX_LAYERS];
    bml_character_sample_face(character, bml_character_add_face(character, face), 0, layers);
    FrameEncoder *encoder = frame_encoder_create_for_face(face);
    Packet *frame = frame_encode_face(encoder, 0, 0, layers);
    frame_encoder_destroy(encoder);
    bml_character_destroy(character);
    bml_rig_destroy(rig);
    return frame;
}

Packet *reply_rig(const BmlAvatar *avatar, const char *name, const char *url) {
    cJSON *reply = reply_begin("rig", NULL);
    describe_weights(reply, avatar);
    cJSON *joints = cJSON_AddArrayToObject(reply, "joints");
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        cJSON_AddItemToArray(joints, describe_joint(avatar, i));
    }
    describe_reparentings(reply, avatar);
    BmlPlacement placement = bml_avatar_placement(avatar);
    cJSON *model = cJSON_AddObjectToObject(reply, "avatar");
    cJSON_AddStringToObject(model, "name", name);
    cJSON_AddStringToObject(model, "url", url);
    json_add_metres(model, "position", placement.position);
    json_add_rotation(model, "rotation", placement.rotation);
    json_add_factor(model, "scale", placement.scale);
    add_rest(reply, encode_body_at_rest(bml_avatar_rig(avatar)));
    return reply_finish(reply);
}

Packet *reply_face_rig(const BmlFace *face, const char *name, const char *url) {
    cJSON *reply = reply_begin("rig", NULL);
    cJSON_AddStringToObject(reply, "face", name);
    if (url) {
        cJSON_AddStringToObject(reply, "art", url);
    }
    char *text = bml_face_describe(face);
    cJSON *description = memory_checked(cJSON_Parse(text));
    cJSON_AddItemToObject(reply, "layers", cJSON_DetachItemFromObject(description, "layers"));
    cJSON_Delete(description);
    free(text);
    add_rest(reply, encode_face_at_rest(face));
    return reply_finish(reply);
}
