#include "bml/speech/signatures.h"

#include "base/clock.h"
#include "base/memory.h"

#include <string.h>

/* In a pattern, a dot stands for any byte. */
static SignatureMatch match_pattern(BmlBytes bytes, const char *pattern) {
    for (size_t i = 0; pattern[i]; i++) {
        if (i == bytes.length) {
            return SIGNATURE_POSSIBLE;
        }
        if (pattern[i] != '.' && pattern[i] != bytes.data[i]) {
            return SIGNATURE_ABSENT;
        }
    }
    return SIGNATURE_PRESENT;
}

SignatureMatch signature_of_wav(BmlBytes bytes) {
    return (SignatureMatch)later(match_pattern(bytes, "RIFF....WAVE"),
                                 match_pattern(bytes, "RF64....WAVE"));
}

SignatureMatch signature_of_container(BmlBytes bytes, const char **format) {
    static const struct {
        const char *pattern, *format;
    } signatures[] = {
        {"ID3\2", "MP3"}, {"ID3\3", "MP3"},
        {"ID3\4", "MP3"}, {"OggS", "Ogg"},
        {"fLaC", "FLAC"}, {"....ftyp", "MP4"},
        {"caff", "CAF"},  {"FORM....AIF", "AIFF"},
        {"RIFX", "WAV"},  {"\x1A\x45\xDF\xA3", "WebM"},
    };
    SignatureMatch best = SIGNATURE_ABSENT;
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        SignatureMatch match = match_pattern(bytes, signatures[i].pattern);
        if (match > best && (*signatures[i].pattern != '.' || bytes.length > strlen("...."))) {
            best = match;
            *format = signatures[i].format;
        }
    }
    return best;
}

/* ---- Frames ---- */

enum { FRAME_HEADER_BYTES = 6 };

/* These two give the bytes of the frame that has this header, or 0 if it is no header. */

/* Layer III, of MPEG 1, 2 or 2.5. */
static size_t mp3_frame_bytes(const uint8_t *header) {
    static const size_t kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const size_t rates[4][4] = {
        {11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    int version = header[1] >> 3 & 3;
    bool is_mpeg1 = version == 3;
    size_t rate = rates[version][header[2] >> 2 & 3];
    size_t bit_rate = 1000 * kilobits[is_mpeg1][header[2] >> 4];
    size_t samples = is_mpeg1 ? 1152 : 576;
    return header[0] == 0xFF && (header[1] & 0xE6) == 0xE2 && rate && bit_rate
               ? samples / 8 * bit_rate / rate + (header[2] >> 1 & 1)
               : 0;
}

/* ADTS. */
static size_t aac_frame_bytes(const uint8_t *header) {
    size_t bytes = (size_t)((header[3] & 3) << 11 | header[4] << 3 | header[5] >> 5);
    return header[0] == 0xFF && (header[1] & 0xF6) == 0xF0 && bytes > FRAME_HEADER_BYTES ? bytes
                                                                                         : 0;
}

/* Quiet samples often look like one header, and seldom like two that agree. */
static SignatureMatch match_frames(BmlBytes bytes, bool is_whole,
                                   size_t (*frame_bytes)(const uint8_t *)) {
    const int enough_frames = 3;
    int frames = 0;
    for (size_t at = 0; frames < enough_frames; frames++) {
        if (at + FRAME_HEADER_BYTES > bytes.length) {
            return !is_whole    ? SIGNATURE_POSSIBLE
                   : frames > 1 ? SIGNATURE_PRESENT
                                : SIGNATURE_ABSENT;
        }
        size_t length = frame_bytes((const uint8_t *)bytes.data + at);
        if (length == 0 || bytes.data[at + 1] != bytes.data[1]) {
            return SIGNATURE_ABSENT;
        }
        at += length;
    }
    return SIGNATURE_PRESENT;
}

SignatureMatch signature_of_frames(BmlBytes bytes, bool is_whole, const char **format) {
    if (bytes.length > 0 && *bytes.data != '\xFF') {
        return SIGNATURE_ABSENT;
    }
    SignatureMatch mp3 = match_frames(bytes, is_whole, mp3_frame_bytes);
    SignatureMatch aac = match_frames(bytes, is_whole, aac_frame_bytes);
    *format = mp3 >= aac ? "MP3" : "AAC";
    return mp3 >= aac ? mp3 : aac;
}

/* ---- The end of a WAV file whose length is not known ---- */

size_t signature_find_wav_end(BmlBytes bytes, SignatureMatch *match) {
    static const char *const patterns[] = {"LIST....INFO", "LIST....adtl", "id3 ....ID3",
                                           "ID3 ....ID3", "RIFF....WAVE"};
    size_t end = bytes.length;
    *match = SIGNATURE_ABSENT;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const char *found = bytes.data;
        for (; (found = memchr(found, *patterns[i], (size_t)(bytes.data + end - found))); found++) {
            size_t at = (size_t)(found - bytes.data);
            SignatureMatch here = match_pattern((BmlBytes){found, bytes.length - at}, patterns[i]);
            if (here != SIGNATURE_ABSENT) {
                end = at;
                *match = here;
                break;
            }
        }
    }
    return end;
}
