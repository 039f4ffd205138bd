/* Numbers as files store them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An unsigned integer of up to four bytes. */
static inline uint32_t read_little_endian(const void *bytes, size_t count) {
    uint32_t value = 0;
    while (count > 0) {
        value = value << 8 | ((const uint8_t *)bytes)[--count];
    }
    return value;
}
