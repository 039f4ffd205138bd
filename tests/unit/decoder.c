/* Compressed audio, as libbml hands it to the decoder. libsndfile encodes the inputs. */
#include "server/audio/decoder.h"
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <sndfile.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MP3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
    OPUS = SF_FORMAT_OGG | SF_FORMAT_OPUS,
    VORBIS = SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
    AN_HOUR = 3600,
};

typedef struct {
    const char *name;
    int format, rate, channels;
    int decoded_rate;
    bool pads; /* its last block */
} Kind;

static const Kind kinds[] = {
    {"MP3", MP3, 24000, 1, 24000, false},
    {"Ogg", OPUS, 24000, 1, 48000, false},
    {"Ogg", VORBIS, 22050, 2, 22050, false},
    {"FLAC", FLAC, 16000, 1, 16000, false},
    {"MP3", MP3, 44100, 2, 44100, false},
    {"MP3", MP3, 8000, 1, 8000, false},
    {"Ogg", OPUS, 48000, 3, 48000, false},
    {"FLAC", SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 192000, 2, 96000, false},
    {"WAV", SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, 16000, 1, 16000, true},
    {"WAV", SF_FORMAT_WAV | SF_FORMAT_GSM610, 8000, 1, 8000, true},
    {"WAV", SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG, 8000, 2, 8000, false},
    {"AIFF", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 11025, 1, 11025, false},
    {"CAF", SF_FORMAT_CAF | SF_FORMAT_FLOAT, 8000, 1, 8000, false},
};
static const Kind *const mp3 = &kinds[0], *const opus = &kinds[1], *const flac = &kinds[3];
enum { STREAMED_KINDS = 4 };

#define EACH_KIND(kind, count) for (const Kind *(kind) = kinds; (kind) < kinds + (count); (kind)++)

typedef ARRAY(char) Bytes;

typedef struct {
    ARRAY(int16_t) samples;
    int rate;
    char error[100];
} Result;

static void append(Bytes *bytes, const char *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ARRAY_PUSH(*bytes, data[i]);
    }
}

/* A rising tone, so that a shift in time shows. */
static double sweep(double seconds) {
    return 0.4 * sin(2 * M_PI * (200 + 100 * seconds) * seconds);
}

/* Appends a file. Its channels differ, and their mean is the sweep times `gain`. */
static void encode(Bytes *bytes, const Kind *kind, double seconds, double gain) {
    int descriptor = memfd_create("sound", 0);
    SF_INFO info = {.samplerate = kind->rate, .channels = kind->channels, .format = kind->format};
    SNDFILE *file = sf_open_fd(descriptor, SFM_WRITE, &info, false);
    EXPECT(file, "%s", sf_strerror(NULL));
    ARRAY(double) samples = {0};
    for (long i = 0; i < lround(seconds * kind->rate); i++) {
        for (int channel = 1; channel <= kind->channels; channel++) {
            double share = 2.0 * channel / (kind->channels + 1);
            ARRAY_PUSH(samples, gain * share * sweep((double)i / kind->rate));
        }
    }
    sf_write_double(file, samples.items, (sf_count_t)samples.count);
    sf_close(file);
    free(samples.items);
    char block[BUFSIZ];
    lseek(descriptor, 0, SEEK_SET);
    for (ssize_t length = 0; (length = read(descriptor, block, sizeof block)) > 0;) {
        append(bytes, block, (size_t)length);
    }
    close(descriptor);
}

/* In seeded pieces of 1 to `longest` bytes, or whole if that is 0. */
static Result decode(const Kind *kind, Bytes bytes, size_t longest, bool ends) {
    Result result = {0};
    uint64_t seed = longest;
    void *stream = audio_decoder.open(kind->name);
    for (size_t start = 0; start < bytes.count && !*result.error;) {
        size_t left = bytes.count - start;
        size_t length = longest ? 1 + (size_t)(random_share(&seed) * (double)longest) : left;
        length = length < left ? length : left;
        BmlDecoded decoded = audio_decoder.decode(stream, (BmlBytes){bytes.items + start, length},
                                                  ends && length == left, AN_HOUR);
        for (size_t i = 0; i < decoded.count; i++) {
            ARRAY_PUSH(result.samples, decoded.samples[i]);
        }
        result.rate = decoded.sample_rate;
        snprintf(result.error, sizeof result.error, "%s", decoded.error ? decoded.error : "");
        start += length;
    }
    audio_decoder.close(stream);
    return result;
}

static void expect_sweep(const Result *result, size_t first, size_t count) {
    double noise = 0;
    double signal = 0;
    for (size_t i = 0; i < count; i++) {
        double expected = sweep((double)i / result->rate);
        noise += pow(result->samples.items[first + i] / 32768.0 - expected, 2);
        signal += expected * expected;
    }
    EXPECT(noise < 0.03 * signal, "at %d Hz, the error is %g", result->rate, noise / signal);
}

/* Frees the bytes. */
static void expect_error(const Kind *kind, Bytes *bytes, const char *cause) {
    for (size_t longest = 0; longest <= 50; longest += 50) {
        Result result = decode(kind, *bytes, longest, true);
        EXPECT(strstr(result.error, cause) && strstr(result.error, kind->name),
               "kind %td: \"%s\" does not say \"%s\"", kind - kinds, result.error, cause);
        free(result.samples.items);
    }
    ARRAY_CLEAR(*bytes);
}

START_TEST(files_in_a_row_give_their_own_samples_however_they_are_cut) {
    EACH_KIND(kind, COUNT_OF(kinds)) {
        Bytes bytes = {0};
        encode(&bytes, kind, 0.4, 1);
        encode(&bytes, kind, 0.4, 1);
        Result whole = decode(kind, bytes, 0, true);
        size_t each = (size_t)lround(0.4 * kind->decoded_rate);
        ck_assert_str_eq(whole.error, "");
        ck_assert_int_eq(whole.rate, kind->decoded_rate);
        EXPECT_BETWEEN(whole.samples.count, 2 * each, 2 * each + (kind->pads ? 2048 : 0));
        expect_sweep(&whole, 0, each);
        expect_sweep(&whole, whole.samples.count / 2, each);
        for (size_t longest = 1; longest < 5000; longest *= 16) {
            Result cut = decode(kind, bytes, longest, true);
            ck_assert_str_eq(cut.error, "");
            ck_assert_uint_eq(cut.samples.count, whole.samples.count);
            ck_assert(!memcmp(cut.samples.items, whole.samples.items, 2 * cut.samples.count));
            free(cut.samples.items);
        }
        free(whole.samples.items);
        free(bytes.items);
    }
}

START_TEST(sound_comes_as_soon_as_its_frame_is_whole) {
    EACH_KIND(kind, STREAMED_KINDS) {
        Bytes bytes = {0};
        encode(&bytes, kind, 3, 1);
        Result all = decode(kind, bytes, 100, false);
        ck_assert_uint_eq(all.samples.count, 3 * (size_t)all.rate);
        bytes.count--;
        Result most = decode(kind, bytes, 100, false);
        ck_assert_str_eq(most.error, "");
        ck_assert_uint_gt(most.samples.count, kind->format == VORBIS ? 0 : (size_t)most.rate);
        free(all.samples.items);
        free(most.samples.items);
        free(bytes.items);
    }
}

START_TEST(tags_make_no_sound) {
    static const char id3v2[10 + 130] = "ID3\4\0\0\0\0\1\2\xFF\xF3\x84\xC4";
    static const char id3v1[128] = "TAG\xFF\xF3\x84\xC4";
    static const char ape_edge[32] = "APETAGEX\xD0\7";
    static const char ape_item[] = "\4\0\0\0\0\0\0\0Title\0\xFF\xF3\x84\xC4";
    for (int variant = 0; variant < 4; variant++) {
        const Kind *kind = variant % 2 ? mp3 : flac;
        Bytes bytes = {0};
        for (int file = 0; file < 2; file++) {
            append(&bytes, id3v2, sizeof id3v2);
            append(&bytes, "\0\0\0", 3);
            encode(&bytes, kind, 0.5, 1);
            append(&bytes, ape_edge, variant < 2 ? sizeof ape_edge : 0);
            append(&bytes, ape_item, sizeof ape_item - 1);
            append(&bytes, ape_edge, sizeof ape_edge);
            append(&bytes, id3v1, sizeof id3v1);
        }
        Result result = decode(kind, bytes, 3, true);
        ck_assert_str_eq(result.error, "");
        ck_assert_int_eq((int)result.samples.count, kind->rate);
        free(result.samples.items);
        free(bytes.items);
    }
}

START_TEST(a_file_that_is_cut_short_says_so) {
    uint64_t seed = 1;
    EACH_KIND(kind, COUNT_OF(kinds)) {
        for (int i = 0; i < 3; i++) {
            Bytes bytes = {0};
            encode(&bytes, kind, 0.2, 1);
            bytes.count = 1 + (size_t)(random_share(&seed) * (double)(bytes.count - 2));
            expect_error(kind, &bytes, "is cut short");
        }
    }
}

START_TEST(damage_is_an_error) {
    EACH_KIND(kind, STREAMED_KINDS) {
        Bytes bytes = {0};
        encode(&bytes, kind, 2, 1);
        memset(bytes.items + bytes.count / 2, 'x', 600);
        expect_error(kind, &bytes, "is damaged");
    }
}

START_TEST(mp3_inside_a_wav_file_is_refused) {
    static const char wav[28] = "RIFF\x14\0\0\0WAVEfmt \x08\0\0\0\x55";
    Bytes bytes = {0};
    append(&bytes, wav, sizeof wav);
    expect_error(&kinds[8], &bytes, "holds MP3");
}

START_TEST(rates_that_cannot_be_played_are_errors) {
    Bytes bytes = {0};
    encode(&bytes, &(Kind){.format = FLAC, 4000, 1}, 0.1, 1);
    expect_error(flac, &bytes, "under 8,000 Hz");
    EACH_KIND(kind, STREAMED_KINDS) {
        if (kind != opus) {
            encode(&bytes, kind, 0.5, 1);
            encode(&bytes, &(Kind){.format = kind->format, 32000, 1}, 0.1, 1);
            expect_error(kind, &bytes, "changes its sample rate after 0.50 s");
        }
    }
}

START_TEST(a_file_with_no_sound_says_so) {
    Bytes bytes = {0};
    append(&bytes, "ID3\3\0\0\0\0\0\0", 10);
    expect_error(mp3, &bytes, "has no sound");
    encode(&bytes, &kinds[COUNT_OF(kinds) - 2], 0, 1);
    expect_error(&kinds[COUNT_OF(kinds) - 2], &bytes, "has no sound");
    ck_assert_ptr_null(audio_decoder.open("MP4"));
    ck_assert_ptr_null(audio_decoder.open("WebM"));
}

START_TEST(a_small_file_of_long_silence_is_decoded_only_up_to_the_limit) {
    Bytes bytes = {0};
    encode(&bytes, flac, 30, 0);
    void *stream = audio_decoder.open("FLAC");
    BmlDecoded decoded =
        audio_decoder.decode(stream, (BmlBytes){bytes.items, bytes.count}, true, 2);
    ck_assert_ptr_null(decoded.error);
    EXPECT_BETWEEN((double)decoded.count / decoded.sample_rate, 2.0001, 2.5);
    audio_decoder.close(stream);
    free(bytes.items);
}

SUITE("decoder", files_in_a_row_give_their_own_samples_however_they_are_cut,
      sound_comes_as_soon_as_its_frame_is_whole, tags_make_no_sound,
      a_file_that_is_cut_short_says_so, damage_is_an_error, mp3_inside_a_wav_file_is_refused,
      rates_that_cannot_be_played_are_errors, a_file_with_no_sound_says_so,
      a_small_file_of_long_silence_is_decoded_only_up_to_the_limit)
