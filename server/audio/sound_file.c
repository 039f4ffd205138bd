/* AIFF, CAF and the rarer kinds of WAV, through libsndfile. It seeks, so each file is decoded once
 * it is whole. */
#include "server/audio/codec.h"

#include <pthread.h>
#include <sndfile.h>

enum { HEAD_BYTES = 8, LONGEST_FILE_BYTES = 64 << 20, READ_SAMPLES = 4096 };

/* The length of a file that lasts until the stream ends. */
static const uint64_t unstated = UINT64_MAX;

typedef struct {
    SNDFILE *file;
    SF_INFO info;
    const uint8_t *data; /* set at each step, since the input may have moved */
    sf_count_t length, position;
    uint64_t next_chunk; /* of a CAF file whose end is being sought */
} SoundFile;

static sf_count_t on_length(void *state) {
    return ((SoundFile *)state)->length;
}

static sf_count_t on_tell(void *state) {
    return ((SoundFile *)state)->position;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *state) {
    SoundFile *sound = state;
    sf_count_t origin = whence == SEEK_CUR ? sound->position : 0;
    origin = whence == SEEK_END ? sound->length : origin;
    if (offset < -origin) {
        return -1;
    }
    sound->position = offset > sound->length - origin ? sound->length : origin + offset;
    return sound->position;
}

static sf_count_t on_read(void *buffer, sf_count_t bytes, void *state) {
    SoundFile *sound = state;
    bytes = bytes < sound->length - sound->position ? bytes : sound->length - sound->position;
    memcpy(buffer, sound->data + sound->position, (size_t)bytes);
    sound->position += bytes;
    return bytes;
}

/* A CAF file is chunks, up to the next file or the stream's end. */
static uint64_t caf_length(SoundFile *sound, const CodecInput *input) {
    enum { SIZE = 4, CHUNK_HEAD_BYTES = 12 };
    sound->next_chunk = sound->next_chunk ? sound->next_chunk : HEAD_BYTES;
    while (sound->next_chunk + CHUNK_HEAD_BYTES <= input->length) {
        if (input_has(input, sound->next_chunk, "caff")) {
            return sound->next_chunk;
        }
        uint64_t size = read_big_endian(input->data + sound->next_chunk + SIZE, 8);
        if (size > INT32_MAX) {
            return unstated;
        }
        sound->next_chunk += CHUNK_HEAD_BYTES + size;
    }
    return sound->next_chunk > input->length ? sound->next_chunk : unstated;
}

/* A program that writes to a pipe states a length of 0, or a huge one. */
static uint64_t stated_length(SoundFile *sound, const CodecInput *input) {
    enum { SIZE = 4, HUGE_BYTES = 0x7F000000 };
    if (input_has(input, 0, "caff")) {
        return caf_length(sound, input);
    }
    uint64_t size = input_has(input, 0, "RIFF") ? read_little_endian(input->data + SIZE, 4)
                                                : read_big_endian(input->data + SIZE, 4);
    return size == 0 || size >= HUGE_BYTES ? unstated : HEAD_BYTES + size;
}

/* libsndfile would pass over damage in it, and print about it. */
static bool is_mp3_in_wav(const SoundFile *sound) {
    enum { TAG = 8, TAG_BYTES = 2, MP3_TAG = 0x55 };
    const uint8_t *chunk = memmem(sound->data, (size_t)sound->length, "fmt ", 4);
    return *sound->data == 'R' && chunk && sound->data + sound->length - chunk >= TAG + TAG_BYTES &&
           (read_little_endian(chunk + TAG, TAG_BYTES) == MP3_TAG ||
            read_big_endian(chunk + TAG, TAG_BYTES) == MP3_TAG);
}

static void open_file(SoundFile *sound, Mixer *mixer) {
    if (is_mp3_in_wav(sound)) {
        mixer->error = "holds MP3, which is taken only as an MP3 file";
        return;
    }
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* opening writes to globals */
    SF_VIRTUAL_IO callbacks = {on_length, on_seek, on_read, NULL, on_tell};
    pthread_mutex_lock(&mutex);
    sound->file = sf_open_virtual(&callbacks, SFM_READ, &sound->info, sound);
    pthread_mutex_unlock(&mutex);
    if (sound->file) {
        mixer_set_rate(mixer, sound->info.samplerate);
    } else {
        mixer->error = "is damaged, or has an encoding that is not known";
    }
}

static bool begin_file(SoundFile *sound, CodecInput *input, Mixer *mixer) {
    if (input->length > 0 && input->data[0] == 0) {
        input->unwanted = 1; /* pads a file of odd length */
        return true;
    }
    if (input->length < HEAD_BYTES) {
        return false;
    }
    if (!input_has(input, 0, "RIF") && !input_has(input, 0, "RF64") &&
        !input_has(input, 0, "FORM") && !input_has(input, 0, "caff")) {
        mixer->error = AUDIO_DAMAGED;
        return true;
    }
    uint64_t length = stated_length(sound, input);
    if ((length == unstated ? input->length : length) > LONGEST_FILE_BYTES) {
        mixer->error = "is a file of more than 64 MiB, in a format that cannot be streamed";
        return true;
    }
    length = length == unstated && input->is_last ? input->length : length;
    if (length > input->length) {
        return false;
    }
    *sound = (SoundFile){.data = input->data, .length = (sf_count_t)length};
    open_file(sound, mixer);
    return true;
}

static void clear(void *state) {
    SoundFile *sound = state;
    if (sound->file) {
        sf_close(sound->file);
    }
    *sound = (SoundFile){0};
}

static bool step(void *state, CodecInput *input, Mixer *mixer) {
    SoundFile *sound = state;
    if (!sound->file) {
        return begin_file(sound, input, mixer);
    }
    float samples[READ_SAMPLES];
    sound->data = input->data;
    sf_count_t frames = sf_readf_float(sound->file, samples, READ_SAMPLES / sound->info.channels);
    if (frames > 0) {
        mixer_add_interleaved(mixer, samples, (size_t)frames, sound->info.channels);
    } else {
        mixer->error = sf_error(sound->file) ? AUDIO_DAMAGED : NULL;
        input->unwanted = (size_t)sound->length;
        clear(sound);
    }
    return true;
}

static bool is_unfinished(const void *state) {
    return ((const SoundFile *)state)->file != NULL;
}

const Codec sound_file_codec = {sizeof(SoundFile), step, is_unfinished, clear};
