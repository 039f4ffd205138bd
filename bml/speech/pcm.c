#include "bml/speech/pcm.h"

#include "base/bytes.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// clang-format off
const Vocabulary pcm_encodings = {"encoding", .prefix = "pcm_", .words = (const Word[]){
    {"s16le", ENCODING_S16}, {"f32le", ENCODING_F32}, {"mulaw", ENCODING_MU_LAW},
    {"alaw", ENCODING_A_LAW}, {"u8", ENCODING_U8}, {"s24le", ENCODING_S24}, {"s32le", ENCODING_S32},
    {0},
}};
// clang-format on

/* ---- Samples ---- */

static int from_s16(const uint8_t *bytes) {
    return (int16_t)(bytes[0] | bytes[1] << 8);
}

static int from_s24(const uint8_t *bytes) {
    return from_s16(bytes + 1);
}

static int from_s32(const uint8_t *bytes) {
    return from_s16(bytes + 2);
}

static int from_u8(const uint8_t *bytes) {
    return (bytes[0] + INT8_MIN) * (UINT8_MAX + 1);
}

static int from_real(double value) {
    return isnan(value) ? 0 : (int)lrint(fmin(fmax(value * -INT16_MIN, INT16_MIN), INT16_MAX));
}

static int from_f32(const uint8_t *bytes) {
    float value = 0;
    memcpy(&value, &(uint32_t){read_little_endian(bytes, sizeof value)}, sizeof value);
    return from_real(value);
}

static int from_f64(const uint8_t *bytes) {
    uint64_t bits = (uint64_t)read_little_endian(bytes + 4, 4) << 32 | read_little_endian(bytes, 4);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return from_real(value);
}

/* ITU-T G.711: a sign, three bits of exponent and four of mantissa. */
static int from_mu_law(const uint8_t *bytes) {
    const int bias = 0x84;
    int code = ~bytes[0] & 0xFF;
    int size = ((((code & 0xF) << 3) + bias) << (code >> 4 & 7)) - bias;
    return code & 0x80 ? -size : size;
}

static int from_a_law(const uint8_t *bytes) {
    int code = bytes[0] ^ 0x55;
    int exponent = code >> 4 & 7;
    int mantissa = ((code & 0xF) << 4) + 8;
    int size = exponent ? (mantissa + 0x100) << (exponent - 1) : mantissa;
    return code & 0x80 ? size : -size;
}

enum { WAV_INTEGER = 1, WAV_FLOAT = 3, WAV_A_LAW = 6, WAV_MU_LAW = 7, WAV_EXTENSIBLE = 0xFFFE };

static const struct {
    uint32_t wav_tag;
    size_t bytes;
    int (*read)(const uint8_t *bytes);
} encoding_rows[ENCODING_COUNT] = {
    [ENCODING_S16] = {WAV_INTEGER, 2, from_s16},      [ENCODING_F32] = {WAV_FLOAT, 4, from_f32},
    [ENCODING_MU_LAW] = {WAV_MU_LAW, 1, from_mu_law}, [ENCODING_A_LAW] = {WAV_A_LAW, 1, from_a_law},
    [ENCODING_U8] = {WAV_INTEGER, 1, from_u8},        [ENCODING_S24] = {WAV_INTEGER, 3, from_s24},
    [ENCODING_S32] = {WAV_INTEGER, 4, from_s32},      [ENCODING_F64] = {WAV_FLOAT, 8, from_f64},
};

static size_t frame_bytes(PcmFormat format) {
    assert(format.encoding != ENCODING_NONE && format.channels >= 1 &&
           format.channels <= MOST_CHANNELS * MOST_DECIMATION);
    return encoding_rows[format.encoding].bytes * (size_t)format.channels;
}

PcmFormat pcm_format_after(PcmFormat old, PcmFormat given) {
    PcmFormat format = {given.sample_rate ? given.sample_rate : old.sample_rate,
                        given.channels ? given.channels : old.channels,
                        given.encoding ? given.encoding : old.encoding};
    format.channels = format.channels ? format.channels : 1;
    format.encoding = format.encoding ? format.encoding : ENCODING_S16;
    return format;
}

int16_t *samples_make_room(Samples *samples, size_t count) {
    if (samples->count + count >= samples->capacity) {
        samples->capacity = samples->count + count + 1 + samples->count / 4;
        samples->items =
            memory_checked(reallocarray(samples->items, samples->capacity, sizeof(int16_t)));
    }
    return samples->items + samples->count;
}

static void add_frames(PcmFormat format, const uint8_t *bytes, size_t count, Samples *samples) {
    if (format.encoding == ENCODING_S16 && format.channels == 1) { /* a fast path */
        int16_t *out = samples->items + samples->count;
        for (size_t i = 0; i < count; i++) {
            out[i] = (int16_t)from_s16(bytes + 2 * i);
        }
        samples->count += count;
        return;
    }
    int (*read)(const uint8_t *) = encoding_rows[format.encoding].read;
    for (size_t i = 0; i < count; i++) {
        int sum = 0;
        for (int channel = 0; channel < format.channels; channel++) {
            sum += read(bytes);
            bytes += encoding_rows[format.encoding].bytes;
        }
        samples->items[samples->count++] =
            (int16_t)(format.channels > 1 ? sum / format.channels : sum);
    }
}

void pcm_decode(PcmDecoder *decoder, BmlBytes bytes, Samples *samples) {
    size_t frame = frame_bytes(decoder->format);
    assert(decoder->partial_length < frame);
    samples_make_room(samples, bytes.length / frame + 1);
    const uint8_t *next = (const uint8_t *)bytes.data;
    const uint8_t *end = next + bytes.length;
    while (decoder->partial_length > 0 && next < end) {
        decoder->partial[decoder->partial_length++] = *next++;
        if (decoder->partial_length == frame) {
            add_frames(decoder->format, decoder->partial, 1, samples);
            decoder->partial_length = 0;
        }
    }
    size_t count = (size_t)(end - next) / frame;
    add_frames(decoder->format, next, count, samples);
    for (next += count * frame; next < end; next++) {
        decoder->partial[decoder->partial_length++] = *next;
    }
}

/* ---- WAV's description of them ---- */

const char *pcm_read_wav_format(BmlBytes chunk, PcmFormat *format) {
    enum { TAG = 0, CHANNELS = 2, RATE = 4, BITS = 14, PLAIN_BYTES = 16, SUBFORMAT = 24 };
    if (chunk.length < PLAIN_BYTES) {
        return "its \"fmt \" chunk is cut short";
    }
    uint32_t tag = read_little_endian(chunk.data + TAG, 2);
    if (tag == WAV_EXTENSIBLE && chunk.length >= SUBFORMAT + 2) {
        tag = read_little_endian(chunk.data + SUBFORMAT, 2);
    }
    uint32_t channels = read_little_endian(chunk.data + CHANNELS, 2);
    uint32_t rate = read_little_endian(chunk.data + RATE, 4);
    if (channels < 1 || channels > MOST_CHANNELS) {
        return "it must have 1 to 8 channels";
    }
    if (rate < LOWEST_SAMPLE_RATE || rate > HIGHEST_SAMPLE_RATE * MOST_DECIMATION) {
        return "its sample rate must be from 8000 to 384000";
    }
    *format = (PcmFormat){(int)rate, (int)channels, ENCODING_NONE};
    while (format->sample_rate > HIGHEST_SAMPLE_RATE) {
        format->sample_rate /= 2;
        format->channels *= 2;
    }
    for (Encoding encoding = ENCODING_S16; encoding < ENCODING_COUNT; encoding++) {
        if (encoding_rows[encoding].wav_tag == tag &&
            encoding_rows[encoding].bytes * 8 == read_little_endian(chunk.data + BITS, 2)) {
            format->encoding = encoding;
        }
    }
    return NULL;
}
