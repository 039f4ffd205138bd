#include "bml/speech/pcm.h"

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

static uint32_t little_endian(const uint8_t *bytes, size_t count) {
    uint32_t value = 0;
    while (count > 0) {
        value = value << 8 | bytes[--count];
    }
    return value;
}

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

static int from_f32(const uint8_t *bytes) {
    float value = 0;
    memcpy(&value, &(uint32_t){little_endian(bytes, sizeof value)}, sizeof value);
    return isnan(value) ? 0 : (int)lrintf(fminf(fmaxf(value * -INT16_MIN, INT16_MIN), INT16_MAX));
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
    [ENCODING_S32] = {WAV_INTEGER, 4, from_s32},
};

static size_t frame_bytes(PcmFormat format) {
    assert(format.encoding != ENCODING_NONE && format.channels >= 1 &&
           format.channels <= MOST_CHANNELS);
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

size_t pcm_sample_count(PcmFormat format, size_t length) {
    return length / frame_bytes(format) + 1;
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
    size_t needed = samples->count + pcm_sample_count(decoder->format, bytes.length);
    if (needed > samples->capacity) {
        samples->capacity = needed + samples->count / 4;
        samples->items =
            memory_checked(reallocarray(samples->items, samples->capacity, sizeof(int16_t)));
    }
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

/* ---- Files ---- */

static bool has_at(BmlBytes bytes, size_t offset, const char *text) {
    return bytes.length >= offset + strlen(text) &&
           memcmp(bytes.data + offset, text, strlen(text)) == 0;
}

const char *pcm_foreign_format(BmlBytes bytes) {
    static const struct {
        size_t offset;
        const char *signature, *name;
    } signatures[] = {
        {0, "ID3\3", "MP3"}, {0, "ID3\4", "MP3"}, {0, "OggS", "Ogg"},
        {0, "fLaC", "FLAC"}, {4, "ftyp", "MP4"},  {0, "\x1A\x45\xDF\xA3", "WebM"},
        {8, "AIFF", "AIFF"}, {0, "caff", "CAF"},  {0, "RIFX", "big-endian WAV"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (has_at(bytes, signatures[i].offset, signatures[i].signature)) {
            return signatures[i].name;
        }
    }
    return NULL;
}

enum { RIFF_HEAD_BYTES = 12, CHUNK_HEAD_BYTES = 8 };

bool pcm_is_wav(BmlBytes bytes) {
    return (has_at(bytes, 0, "RIFF") || has_at(bytes, 0, "RF64")) && has_at(bytes, 8, "WAVE");
}

static const char *read_format(const uint8_t *chunk, size_t length, PcmFormat *format) {
    enum { TAG = 0, CHANNELS = 2, RATE = 4, BITS = 14, PLAIN_BYTES = 16, SUBFORMAT = 24 };
    if (length < PLAIN_BYTES) {
        return "its \"fmt \" chunk is cut short";
    }
    uint32_t tag = little_endian(chunk + TAG, 2);
    tag = tag == WAV_EXTENSIBLE && length >= SUBFORMAT + 2 ? little_endian(chunk + SUBFORMAT, 2)
                                                           : tag;
    uint32_t channels = little_endian(chunk + CHANNELS, 2);
    uint32_t rate = little_endian(chunk + RATE, 4);
    if (channels < 1 || channels > MOST_CHANNELS) {
        return "it must have 1 to 8 channels";
    }
    if (rate < LOWEST_SAMPLE_RATE || rate > HIGHEST_SAMPLE_RATE) {
        return "its sample rate must be from 8000 to 96000";
    }
    for (Encoding encoding = ENCODING_S16; encoding < ENCODING_COUNT; encoding++) {
        if (encoding_rows[encoding].wav_tag == tag &&
            encoding_rows[encoding].bytes * 8 == little_endian(chunk + BITS, 2)) {
            *format = (PcmFormat){(int)rate, (int)channels, encoding};
            return NULL;
        }
    }
    return "its samples are not integers of 8 to 32 bits, 32-bit floats, mu-law or A-law";
}

const char *pcm_open_wav(BmlBytes *bytes, PcmFormat *format) {
    const uint8_t *file = (const uint8_t *)bytes->data;
    const char *fault = "it has no \"fmt \" chunk before its samples";
    for (size_t at = RIFF_HEAD_BYTES; at + CHUNK_HEAD_BYTES <= bytes->length;) {
        size_t start = at + CHUNK_HEAD_BYTES;
        size_t left = bytes->length - start;
        size_t stated = little_endian(file + at + 4, 4);
        size_t length = stated < left ? stated : left;
        if (has_at(*bytes, at, "data")) {
            *bytes = (BmlBytes){bytes->data + start, stated == 0 ? left : length};
            return fault;
        }
        fault = has_at(*bytes, at, "fmt ") ? read_format(file + start, length, format) : fault;
        at = start + length + length % 2;
    }
    return "it ends before its \"data\" chunk";
}
