#include "server/protocol/packet.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

Packet *packet_create(size_t capacity) {
    Packet *packet = memory_checked(malloc(sizeof *packet + PACKET_HEADROOM + capacity));
    atomic_init(&packet->references, 1);
    packet->is_binary = false;
    packet->length = 0;
    return packet;
}

Packet *packet_of_bytes(BmlBytes bytes) {
    Packet *packet = packet_create(bytes.length);
    memcpy(packet_text(packet), bytes.data, bytes.length);
    packet->length = bytes.length;
    return packet;
}

Packet *packet_of_text(const char *text) {
    return packet_of_bytes((BmlBytes){text, strlen(text)});
}

Packet *packet_take_text(char *text) {
    Packet *packet = packet_of_text(text);
    free(text);
    return packet;
}

Packet *packet_retain(Packet *packet) {
    assert(packet->references > 0);
    atomic_fetch_add(&packet->references, 1);
    return packet;
}

void packet_release(Packet *packet) {
    if (packet && atomic_fetch_sub(&packet->references, 1) == 1) {
        free(packet);
    }
}
