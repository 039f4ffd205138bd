/* Writes the decoder's seeds, a short tone in each format: sounds FOLDER */
#include "base/memory.h"

#include <math.h>
#include <sndfile.h>

enum { FRAMES = 1200, MOST_CHANNELS = 2 };

static const SF_INFO formats[] = {
    {.samplerate = 8000, 1, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    {.samplerate = 44100, 2, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    {.samplerate = 24000, 1, SF_FORMAT_OGG | SF_FORMAT_OPUS},
    {.samplerate = 8000, 1, SF_FORMAT_OGG | SF_FORMAT_VORBIS},
    {.samplerate = 16000, 1, SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
    {.samplerate = 192000, 2, SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
    {.samplerate = 8000, 1, SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM},
    {.samplerate = 8000, 1, SF_FORMAT_WAV | SF_FORMAT_GSM610},
    {.samplerate = 8000, 1, SF_FORMAT_AIFF | SF_FORMAT_PCM_S8},
    {.samplerate = 8000, 1, SF_FORMAT_CAF | SF_FORMAT_ALAC_16},
};

int main(int count, char **arguments) {
    float tone[FRAMES * MOST_CHANNELS];
    for (size_t i = 0; i < COUNT_OF(tone); i++) {
        tone[i] = sinf((float)i / 8) / 2;
    }
    for (size_t i = 0; count == 2 && i < COUNT_OF(formats); i++) {
        char *path = memory_format("%s/%zu", arguments[1], i);
        SF_INFO info = formats[i];
        SNDFILE *file = sf_open(path, SFM_WRITE, &info);
        free(path);
        if (!file) {
            fprintf(stderr, "sounds: %s\n", sf_strerror(NULL));
            return EXIT_FAILURE;
        }
        sf_writef_float(file, tone, FRAMES);
        sf_close(file);
    }
    return count == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
