/* liblo encodes. It does not send, because it looks hosts up while sending, and may block. */
#include "server/portable/vmc.h"

#include "base/clock.h"
#include "server/journal/log.h"
#include "server/portable/snapshot.h"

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
    Expressions expressions;
    bool has_failed;  /* and said so in the log */
    lo_bundle bundle; /* what is yet to be sent */
    size_t bundle_bytes;
};

/* ---- Where to ---- */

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

/* Nothing answers, so no address can be tried, and receivers mostly listen on IPv4 alone. */
static const struct addrinfo *likeliest(const struct addrinfo *addresses) {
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
static VmcSender *open_socket(const VmcTarget *target, const struct addrinfo *address,
                              Expressions expressions) {
    int descriptor = socket(address->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        return refuse(target, strerror(errno));
    }
    VmcSender *sender = memory_allocate(sizeof *sender);
    *sender =
        (VmcSender){descriptor, .address_bytes = address->ai_addrlen, .expressions = expressions};
    memcpy(&sender->address, address->ai_addr, address->ai_addrlen);
    begin_bundle(sender);
    return sender;
}

VmcSender *vmc_open(const VmcTarget *target, Expressions expressions) {
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(target->host, target->port,
                            &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &addresses);
    if (error) {
        return refuse(target, gai_strerror(error));
    }
    VmcSender *sender = open_socket(target, likeliest(addresses), expressions);
    freeaddrinfo(addresses);
    return sender;
}

void vmc_close(VmcSender *sender) {
    lo_bundle_free_recursive(sender->bundle);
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
    const float numbers[] = {unity.shift.x, unity.shift.y, unity.shift.z, unity.turn.x,
                             unity.turn.y,  unity.turn.z,  unity.turn.w};
    post(sender, address, message_of(name, numbers, COUNT_OF(numbers)));
}

typedef struct {
    char text[32];
} BoneName;

/* Unity names a thumb's bones as it does a finger's. */
static BoneName unity_name(int joint) {
    static const char *const thumb[FINGER_JOINT_COUNT] = {"Proximal", "Intermediate", "Distal"};
    const char *ours = joint_table[joint].name;
    int bone = joint_in_arm(joint) - ARM_DIGITS;
    BoneName name;
    if (bone >= 0 && bone < FINGER_JOINT_COUNT) {
        snprintf(name.text, sizeof name.text, "%sThumb%s",
                 joint < JOINT_RIGHT_ARM ? "Left" : "Right", thumb[bone]);
    } else {
        snprintf(name.text, sizeof name.text, "%c%s", toupper(ours[0]), ours + 1);
    }
    return name;
}

/* Some receivers apply positions too, so each is from the parent that the avatar really has. */
static void post_bone(VmcSender *sender, const BmlRig *rig, const Snapshot *snapshot, int joint) {
    int parent = joint_table[joint].parent;
    while (parent != NONE && rig->anatomy.lacks[parent]) {
        parent = joint_table[parent].parent;
    }
    Vector position = rig_offset(rig, joint, parent);
    post_transform(sender, "/VMC/Ext/Bone/Pos", unity_name(joint).text,
                   (Transform){snapshot->joints[joint],
                               parent == NONE ? add(position, snapshot->hips) : position});
}

/* Zeros are sent too, since a receiver keeps a weight until it hears another. */
static void post_face(VmcSender *sender, const Snapshot *snapshot) {
    static const char address[] = "/VMC/Ext/Blend/Val";
    for (int i = 0; sender->expressions & EXPRESSIONS_PRESETS && i < PRESET_COUNT; i++) {
        post(sender, address, message_of(presets[i].old_name, &snapshot->presets[i], 1));
    }
    for (int i = 0; sender->expressions & EXPRESSIONS_ARKIT && i < ARKIT_COUNT; i++) {
        post(sender, address, message_of(arkit_name(i).text, &snapshot->arkit[i], 1));
    }
    post(sender, "/VMC/Ext/Blend/Apply", message_of(NULL, NULL, 0));
}

void vmc_send(VmcSender *sender, const BmlRig *rig, const Snapshot *snapshot) {
    lo_message loaded = message_of(NULL, NULL, 0);
    lo_message_add_int32(loaded, 1);
    post(sender, "/VMC/Ext/OK", loaded);
    post(sender, "/VMC/Ext/T",
         message_of(NULL, &(float){(float)time_to_seconds(snapshot->time)}, 1));
    post_transform(sender, "/VMC/Ext/Root/Pos", "root", IDENTITY_TRANSFORM);
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (!rig->anatomy.lacks[joint]) {
            post_bone(sender, rig, snapshot, joint);
        }
    }
    post_face(sender, snapshot);
    flush(sender);
}
