#include "server/protocol/packet.h"

#include "base/memory.h"

#include <string.h>

Packet *packet_create(size_t capacity) {
    Packet *packet = memory_checked(malloc(sizeof *packet + PACKET_HEADROOM + capacity));
    atomic_init(&packet->references, 1);
    packet->is_binary = false;
    packet->length = 0;
    return packet;
}

Packet *packet_of_text(const char *text) {
    size_t length = strlen(text);
    Packet *packet = packet_create(length);
    memcpy(packet_text(packet), text, length);
    packet->length = length;
    return packet;
}

Packet *packet_retain(Packet *packet) {
    atomic_fetch_add(&packet->references, 1);
    return packet;
}

void packet_release(Packet *packet) {
    if (packet && atomic_fetch_sub(&packet->references, 1) == 1) {
        free(packet);
    }
}
