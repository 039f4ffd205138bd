/* One outgoing message, encoded once and shared by everyone who gets it, on any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* libwebsockets writes its frame header just before the payload. */
enum { PACKET_HEADROOM = 16 };

typedef struct {
    atomic_uint references;
    bool is_binary;
    size_t length;
    char bytes[]; /* the headroom, then the payload */
} Packet;

/* An empty packet with room for `capacity` bytes, and one reference: the caller's. */
Packet *packet_create(size_t capacity);
Packet *packet_of_text(const char *text);

Packet *packet_retain(Packet *packet);

/* NULL is allowed. */
void packet_release(Packet *packet);

/* Not NUL-terminated. */
static inline char *packet_text(Packet *packet) {
    return packet->bytes + PACKET_HEADROOM;
}
