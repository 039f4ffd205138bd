/* One outgoing message. It is encoded once, and shared among threads by a reference count. */
#pragma once

#include "libbml.h"

#include <stdatomic.h>

/* libwebsockets writes its frame header just before the payload. */
enum { PACKET_HEADROOM = 16 };

typedef struct {
    atomic_uint references;
    bool is_binary;
    size_t length;
    char bytes[]; /* the headroom, then the payload */
} Packet;

/* The caller holds the one reference to a new packet. This one is empty, with room for `capacity`
 * bytes. */
Packet *packet_create(size_t capacity);

/* These copy their argument. The last also frees it. */
Packet *packet_of_bytes(BmlBytes bytes);
Packet *packet_of_text(const char *text);
Packet *packet_take_text(char *text);

Packet *packet_retain(Packet *packet);

/* NULL is allowed. */
void packet_release(Packet *packet);

/* Not NUL-terminated. */
static inline char *packet_text(Packet *packet) {
    return packet->bytes + PACKET_HEADROOM;
}
