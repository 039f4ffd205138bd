#include "server/audio/tags.h"

enum { ID3V1_BYTES = 128, ID3V2_HEAD_BYTES = 10, APE_HEAD_BYTES = 32, LONGEST_APE_KEY = 255 };

static const size_t unknown_yet = SIZE_MAX;

static size_t id3v2_length(const uint8_t *head) {
    enum { FLAGS = 5, SIZE = 6, HAS_FOOTER = 0x10 };
    size_t size = 0;
    for (int i = SIZE; i < ID3V2_HEAD_BYTES; i++) {
        size = size << 7 | (head[i] & 0x7F);
    }
    return size + (head[FLAGS] & HAS_FOOTER ? 2 * ID3V2_HEAD_BYTES : ID3V2_HEAD_BYTES);
}

/* An APE tag need not have a header, so it is skipped an item at a time. An item is its value's
 * length, its flags, a key that ends in a NUL, and the value. */
static size_t ape_item_length(const CodecInput *input) {
    enum { FLAGS = 4, KEY = 8, KNOWN_FLAGS = 7 };
    uint64_t value_bytes = read_little_endian(input->data, 4);
    if (value_bytes == 0 || value_bytes >> 24 ||
        read_little_endian(input->data + FLAGS, 4) > KNOWN_FLAGS) {
        return 0;
    }
    for (size_t end = KEY; end <= KEY + LONGEST_APE_KEY; end++) {
        if (end == input->length) {
            return unknown_yet;
        }
        if (input->data[end] < ' ' || input->data[end] > '~') {
            return input->data[end] == 0 && end > KEY + 1 ? end + 1 + value_bytes : 0;
        }
    }
    return 0;
}

static size_t tag_length(const CodecInput *input) {
    size_t padding = input->data[0] == 0;
    if (input->length < ID3V2_HEAD_BYTES) {
        return input->is_last && padding ? padding : unknown_yet;
    }
    if (input_has(input, 0, "ID3")) {
        return id3v2_length(input->data);
    }
    if (input_has(input, 0, "TAG")) {
        return ID3V1_BYTES;
    }
    size_t length = input_has(input, 0, "APETAGEX") ? APE_HEAD_BYTES : ape_item_length(input);
    return length ? length : padding;
}

bool tag_skip(CodecInput *input, Mixer *mixer) {
    size_t length = tag_length(input);
    if (length == unknown_yet) {
        return false;
    }
    input->unwanted = length;
    mixer->error = length ? NULL : AUDIO_DAMAGED;
    return true;
}
