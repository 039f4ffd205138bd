#include "server/audio/decoder.h"

#include "server/audio/codec.h"

typedef struct {
    const char *name;
    const Codec *codec;
} Format;

static const Format formats[] = {
    {"MP3", &mp3_codec},        {"Ogg", &ogg_codec},         {"FLAC", &flac_codec},
    {"WAV", &sound_file_codec}, {"AIFF", &sound_file_codec}, {"CAF", &sound_file_codec},
};

typedef struct {
    const Format *format;
    void *state;
    uint8_t *buffer; /* begins with the input */
    size_t capacity;
    CodecInput input;
    Mixer mixer;
    size_t sample_count; /* in all */
    char *error;
} Stream;

static void *open_stream(const char *name) {
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (strcmp(format->name, name) == 0) {
            Stream *stream = memory_allocate(sizeof *stream);
            stream->format = format;
            stream->state = memory_allocate(format->codec->state_bytes);
            return stream;
        }
    }
    return NULL;
}

/* Moves the input to a new buffer that has room for `capacity` bytes. */
static void move_input(Stream *stream, size_t capacity) {
    uint8_t *buffer = memory_checked(malloc(capacity + 1));
    if (stream->input.length > 0) {
        memcpy(buffer, stream->input.data, stream->input.length);
    }
    free(stream->buffer);
    stream->input.data = stream->buffer = buffer;
    stream->capacity = capacity;
}

static void append_input(Stream *stream, BmlBytes bytes) {
    size_t length = stream->input.length + bytes.length;
    if (!stream->buffer || length > stream->capacity) {
        move_input(stream, length + stream->input.length);
    }
    if (bytes.length > 0) {
        memcpy(stream->buffer + stream->input.length, bytes.data, bytes.length);
    }
    stream->input.length = length;
}

/* Returns whether all the unwanted bytes had arrived. */
static bool skip_unwanted(CodecInput *input) {
    size_t skipped = input->unwanted < input->length ? input->unwanted : input->length;
    input->data += skipped;
    input->length -= skipped;
    input->unwanted -= skipped;
    return input->unwanted == 0;
}

static const char *error_at_end(const Stream *stream) {
    if (stream->input.length > 0 || stream->input.unwanted > 0 ||
        stream->format->codec->is_unfinished(stream->state)) {
        return AUDIO_CUT_SHORT;
    }
    return stream->sample_count == 0 ? "has no sound in it" : NULL;
}

static char *describe_error(const Stream *stream) {
    const Mixer *mixer = &stream->mixer;
    if (stream->sample_count == 0) {
        return memory_format("the %s audio %s", stream->format->name, mixer->error);
    }
    return memory_format("the %s audio %s after %.2f s", stream->format->name, mixer->error,
                         (double)stream->sample_count / mixer->sample_rate);
}

static BmlDecoded decode(void *opened, BmlBytes bytes, bool is_last, int max_seconds) {
    Stream *stream = opened;
    Mixer *mixer = &stream->mixer;
    ARRAY_CLEAR(mixer->samples);
    append_input(stream, bytes);
    stream->input.is_last = is_last;
    bool needs_bytes = false;
    while (!needs_bytes && !mixer->error &&
           (int64_t)mixer->samples.count <= (int64_t)max_seconds * mixer->sample_rate) {
        needs_bytes = !skip_unwanted(&stream->input) ||
                      !stream->format->codec->step(stream->state, &stream->input, mixer);
    }
    if (stream->input.data != stream->buffer) {
        move_input(stream, stream->input.length);
    }
    stream->sample_count += mixer->samples.count;
    if (is_last && needs_bytes && !mixer->error) {
        mixer->error = error_at_end(stream);
    }
    if (mixer->error && !stream->error) {
        stream->error = describe_error(stream);
    }
    return (BmlDecoded){mixer->samples.items, mixer->samples.count, mixer->sample_rate,
                        stream->error};
}

static void close_stream(void *opened) {
    Stream *stream = opened;
    stream->format->codec->clear(stream->state);
    free(stream->state);
    free(stream->buffer);
    free(stream->mixer.samples.items);
    free(stream->error);
    free(stream);
}

const BmlDecoder audio_decoder = {open_stream, decode, close_stream};
