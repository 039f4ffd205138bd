/* liblo only encodes. Its own sending looks hosts up each time, and may block. */
#include "server/vmc.h"

#include "base/clock.h"
#include "base/math/geometry.h"
#include "base/memory.h"
#include "libbml.h"
#include "server/common/log.h"

#include <ctype.h>
#include <errno.h>
#include <lo/lo.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    DATAGRAM_BYTES = 1200, /* with its headers, under the 1280 that any IPv6 link carries */
    ELEMENT_HEADER_BYTES = 4,
    LARGEST_PORT = 65535,
};

struct VmcSender {
    int socket;
    struct sockaddr_storage address;
    socklen_t address_bytes;
    BmlRig *presets, *arkit; /* the sets of weights to send; either may be NULL */
    bool has_failed;         /* and said so in the log */
    lo_bundle bundle;        /* what is yet to be sent */
    size_t bundle_bytes;
};

/* ---- The receiver ---- */

bool vmc_target_read(const char *text, VmcTarget *target) {
    const char *equals = strrchr(text, '=');
    const char *host = equals ? equals + 1 : text;
    const char *colon = strrchr(host, ':');
    *target =
        (VmcTarget){.character = equals ? memory_format("%.*s", (int)(equals - text), text) : NULL};
    if (!colon) {
        return false;
    }
    int brackets = host[0] == '[' && colon[-1] == ']';
    target->host = memory_format("%.*s", (int)(colon - host) - 2 * brackets, host + brackets);
    target->port = memory_copy_text(colon + 1);
    char *end = NULL;
    long port = strtol(target->port, &end, 10);
    return *target->host && (brackets || !strchr(target->host, ':')) &&
           isdigit((unsigned char)*target->port) && !*end && port > 0 && port <= LARGEST_PORT;
}

void vmc_target_clear(VmcTarget *target) {
    free(target->character);
    free(target->host);
    free(target->port);
}

/* UDP gives no reply by which to test an address, and most receivers listen only on IPv4. */
static const struct addrinfo *choose_address(const struct addrinfo *addresses) {
    for (const struct addrinfo *address = addresses; address; address = address->ai_next) {
        if (address->ai_family == AF_INET) {
            return address;
        }
    }
    return addresses;
}

static void begin_bundle(VmcSender *sender) {
    sender->bundle = memory_checked(lo_bundle_new(LO_TT_IMMEDIATE));
    sender->bundle_bytes = lo_bundle_length(sender->bundle);
}

static VmcSender *refuse(const VmcTarget *target, const char *cause) {
    fprintf(stderr, "bmld: cannot send VMC to %s: %s\n", log_quote(target->host).text, cause);
    return NULL;
}

/* The socket is not connected, so a receiver's absence is never reported to it. */
VmcSender *vmc_open(const VmcTarget *target, Expressions expressions) {
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(target->host, target->port,
                            &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &addresses);
    if (error) {
        return refuse(target, gai_strerror(error));
    }
    const struct addrinfo *address = choose_address(addresses);
    VmcSender sender = {.address_bytes = address->ai_addrlen};
    memcpy(&sender.address, address->ai_addr, address->ai_addrlen);
    freeaddrinfo(addresses);
    sender.socket = socket(sender.address.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (sender.socket < 0) {
        return refuse(target, strerror(errno));
    }
    sender.presets = expressions & EXPRESSIONS_PRESETS ? bml_rig_create_standard("presets") : NULL;
    sender.arkit = expressions & EXPRESSIONS_ARKIT ? bml_rig_create_standard("arkit") : NULL;
    begin_bundle(&sender);
    return memcpy(memory_allocate(sizeof sender), &sender, sizeof sender);
}

void vmc_close(VmcSender *sender) {
    lo_bundle_free_recursive(sender->bundle);
    bml_rig_destroy(sender->presets);
    bml_rig_destroy(sender->arkit);
    close(sender->socket);
    free(sender);
}

/* ---- Datagrams ---- */

static void flush(VmcSender *sender) {
    _Alignas(uint32_t) char datagram[DATAGRAM_BYTES];
    size_t length = 0;
    lo_bundle_serialise(sender->bundle, datagram, &length);
    if (sendto(sender->socket, datagram, length, 0, (struct sockaddr *)&sender->address,
               sender->address_bytes) < 0 &&
        errno != EAGAIN && !sender->has_failed) {
        sender->has_failed = true;
        log_event("vmc_unsent", "cause=%s", log_quote(strerror(errno)).text);
    }
    lo_bundle_free_recursive(sender->bundle);
    begin_bundle(sender);
}

/* Takes over the message. */
static void post(VmcSender *sender, const char *address, lo_message message) {
    size_t bytes = ELEMENT_HEADER_BYTES + lo_message_length(message, address);
    if (sender->bundle_bytes + bytes > DATAGRAM_BYTES) {
        flush(sender);
    }
    lo_bundle_add_message(sender->bundle, address, message);
    sender->bundle_bytes += bytes;
}

/* `name` may be NULL. */
static lo_message message_of(const char *name, const float *numbers, size_t count) {
    lo_message message = memory_checked(lo_message_new());
    if (name) {
        lo_message_add_string(message, name);
    }
    for (size_t i = 0; i < count; i++) {
        lo_message_add_float(message, numbers[i]);
    }
    return message;
}

/* ---- A pose ---- */

/* Unity's space is ours, mirrored in X. */
static void post_transform(VmcSender *sender, const char *address, const char *name,
                           Transform transform) {
    Transform unity = mirrored_transform(transform);
    const float numbers[] = {unity.translation.x, unity.translation.y, unity.translation.z,
                             unity.rotation.x,    unity.rotation.y,    unity.rotation.z,
                             unity.rotation.w};
    post(sender, address, message_of(name, numbers, COUNT_OF(numbers)));
}

typedef struct {
    char text[32];
} UnityName;

/* Unity and VRM 0.x capitalise VRM 1.0's and ARKit's names, apart from these. */
static UnityName unity_name(const char *ours) {
    // clang-format off
    static const struct { const char *ours, *theirs; } renamed[] = {
        {"leftThumbMetacarpal", "LeftThumbProximal"}, {"leftThumbProximal", "LeftThumbIntermediate"},
        {"rightThumbMetacarpal", "RightThumbProximal"}, {"rightThumbProximal", "RightThumbIntermediate"},
        {"aa", "A"}, {"ih", "I"}, {"ou", "U"}, {"ee", "E"}, {"oh", "O"},
        {"blinkLeft", "Blink_L"}, {"blinkRight", "Blink_R"}, {"happy", "Joy"}, {"sad", "Sorrow"},
    };
    // clang-format on
    const char *text = ours;
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        text = strcmp(ours, renamed[i].ours) == 0 ? renamed[i].theirs : text;
    }
    UnityName name;
    snprintf(name.text, sizeof name.text, "%c%s", toupper(text[0]), text + 1);
    return name;
}

static Vector rest_position(const BmlRig *rig, int joint) {
    BmlJoint rest = bml_rig_joint(rig, joint);
    return VECTOR(rest.position[0], rest.position[1], rest.position[2]);
}

/* As in a VRM 0.x, whose bones have no rest rotations. Some receivers apply positions too, so each
 * is from the parent that the avatar really has. */
static Transform normalized_bone(const BmlAvatar *avatar, int joint, Rotation turn, Vector hips) {
    const BmlRig *rig = bml_avatar_rig(avatar);
    int parent = bml_rig_joint(rig, joint).parent;
    while (parent != NONE && bml_avatar_bone(avatar, parent).node == NONE) {
        parent = bml_rig_joint(rig, parent).parent;
    }
    Vector rest = rest_position(rig, joint);
    return (Transform){turn, parent == NONE ? add(rest, hips)
                                            : subtract(rest, rest_position(rig, parent))};
}

/* The local transform of the model's own node, which a receiver sets directly on a VRM 1.0. */
static Transform original_bone(const BmlAvatar *avatar, int joint, Rotation turn, Vector hips) {
    BmlBone bone = bml_avatar_bone(avatar, joint);
    Transform local = {
        .rotation = compose(compose(rotation_from(bone.before), turn), rotation_from(bone.after))};
    bml_avatar_bone_translation(avatar, joint, hips.raw, local.translation.raw);
    return local;
}

static void post_bones(VmcSender *sender, const BmlAvatar *avatar, const BmlCharacter *character,
                       BmlTime time) {
    size_t weight_count = (size_t)bml_rig_weight_count(bml_avatar_rig(avatar));
    BmlPose pose = {.weights = memory_allocate_array(weight_count, sizeof(float))};
    Vector hips_offset;
    bml_character_sample(character, time, &pose);
    bml_character_sample_hips(character, time, hips_offset.raw);
    bool is_vrm1 = strcmp(bml_avatar_format(avatar), "VRM 1.0") == 0;
    for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
        if (bml_avatar_bone(avatar, joint).node != NONE) {
            UnityName name = unity_name(bml_rig_joint(bml_avatar_rig(avatar), joint).name);
            Transform local = (is_vrm1 ? original_bone : normalized_bone)(
                avatar, joint, rotation_from(pose.joints[joint]), hips_offset);
            post_transform(sender, "/VMC/Ext/Bone/Pos", name.text, local);
        }
    }
    free(pose.weights);
}

/* Zeros are sent too, since a receiver keeps a weight until it is sent another. */
static void post_weights(VmcSender *sender, const BmlRig *rig, const BmlCharacter *character,
                         BmlTime time) {
    if (!rig) {
        return;
    }
    int count = bml_rig_weight_count(rig);
    BmlPose pose = {.weights = memory_allocate_array((size_t)count, sizeof(float))};
    bml_character_sample_as(character, rig, time, &pose);
    for (int i = 0; i < count; i++) {
        post(sender, "/VMC/Ext/Blend/Val",
             message_of(unity_name(bml_rig_weight_name(rig, i)).text, &pose.weights[i], 1));
    }
    free(pose.weights);
}

void vmc_send(VmcSender *sender, const BmlAvatar *avatar, const BmlCharacter *character,
              BmlTime time) {
    lo_message loaded = message_of(NULL, NULL, 0);
    lo_message_add_int32(loaded, 1);
    post(sender, "/VMC/Ext/OK", loaded);
    post(sender, "/VMC/Ext/T", message_of(NULL, &(float){(float)time_to_seconds(time)}, 1));
    post_transform(sender, "/VMC/Ext/Root/Pos", "root", IDENTITY_TRANSFORM);
    post_bones(sender, avatar, character, time);
    post_weights(sender, sender->presets, character, time);
    post_weights(sender, sender->arkit, character, time);
    post(sender, "/VMC/Ext/Blend/Apply", message_of(NULL, NULL, 0));
    flush(sender);
}
