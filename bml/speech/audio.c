#include "bml/speech/audio.h"

#include "base/bytes.h"
#include "bml/speech/signatures.h"

#include <string.h>

enum { RIFF_HEAD_BYTES = 12, CHUNK_HEAD_BYTES = 8 };

/* A header that is split between pieces may be this long. */
enum { MAX_HELD_BYTES = 16 * 1024 };

enum { DECODER_BYTES = 128 * 1024 }; /* about what a decoder's state takes */

void audio_clear(Audio *audio) {
    if (audio->stream) {
        audio->decoder->close(audio->stream);
    }
    free(audio->samples.items);
    free(audio->held.items);
    *audio = (Audio){0};
}

size_t audio_bytes(const Audio *audio) {
    return audio->samples.capacity * sizeof(int16_t) + audio->held.capacity +
           (audio->stream ? DECODER_BYTES : 0);
}

/* ---- Finding the samples among the bytes ---- */

/* One pass over a piece. It is made first with no `output`, to find faults. */
typedef struct {
    AudioPlace place;
    BmlBytes rest;
    bool is_last;
    int sample_rate; /* of the samples so far, or 0 */
    Audio *output;
    bool must_wait; /* the rest cannot be read until more has come */
    char *fault;
} Scan;

static void consume(Scan *scan, size_t length) {
    scan->rest = (BmlBytes){scan->rest.data + length, scan->rest.length - length};
}

static size_t at_most(size_t length, size_t most) {
    return length < most ? length : most;
}

static void take_samples(Scan *scan, size_t length) {
    PcmFormat format = scan->place.format;
    if (length == 0) {
        return;
    }
    if (!format.sample_rate) {
        scan->fault = memory_copy_text("audio that is not a whole file needs a \"sampleRate\"");
    } else if (scan->sample_rate && scan->sample_rate != format.sample_rate) {
        scan->fault = memory_copy_text("the sample rate is not that of the audio before it");
    } else if (scan->output) {
        PcmDecoder *pcm = &scan->output->pcm;
        if (format.channels != pcm->format.channels || format.encoding != pcm->format.encoding) {
            pcm->partial_length = 0;
        }
        pcm->format = format;
        pcm_decode(pcm, (BmlBytes){scan->rest.data, length}, &scan->output->samples);
    }
    scan->sample_rate = format.sample_rate;
    consume(scan, length);
}

static void begin_compressed(Scan *scan, const char *format) {
    if (scan->place.part != AUDIO_UNKNOWN) {
        scan->fault =
            memory_format("this is compressed %s, and the audio before it is not", format);
    }
    scan->place.part = AUDIO_COMPRESSED;
    scan->place.compression = format;
}

/* A service that streams cannot know the length, and states 0 or a huge number. */
static void begin_wav_samples(Scan *scan, PcmFormat format, size_t header_bytes, size_t stated) {
    if (format.encoding == ENCODING_NONE) {
        begin_compressed(scan, "WAV");
        return;
    }
    scan->place = (AudioPlace){AUDIO_WAV_SAMPLES, format, .padding = stated % 2,
                               .samples_left = stated && stated < UINT32_MAX ? stated : SIZE_MAX};
    consume(scan, header_bytes);
}

static void read_wav_header(Scan *scan) {
    BmlBytes file = scan->rest;
    PcmFormat format = {0};
    const char *fault = "it has no \"fmt \" chunk before its samples";
    size_t at = RIFF_HEAD_BYTES;
    while (at + CHUNK_HEAD_BYTES <= file.length && memcmp(file.data + at, "data", 4) != 0) {
        size_t start = at + CHUNK_HEAD_BYTES;
        size_t length = at_most(read_little_endian(file.data + at + 4, 4), file.length - start);
        if (memcmp(file.data + at, "fmt ", 4) == 0) {
            fault = pcm_read_wav_format((BmlBytes){file.data + start, length}, &format);
        }
        at = start + length + length % 2;
    }
    if (at + CHUNK_HEAD_BYTES > file.length) {
        scan->must_wait = !scan->is_last && file.length <= MAX_HELD_BYTES;
        fault = "it ends before its \"data\" chunk";
    }
    if (!fault) {
        begin_wav_samples(scan, format, at + CHUNK_HEAD_BYTES,
                          read_little_endian(file.data + at + 4, 4));
    } else if (!scan->must_wait) {
        scan->fault = memory_format("this WAV file cannot be read: %s", fault);
    }
}

/* Returns whether a file begins here. Any piece may begin with one. */
static bool read_file_header(Scan *scan) {
    const char *format = NULL;
    if (signature_of_wav(scan->rest) == SIGNATURE_PRESENT) {
        read_wav_header(scan);
    } else if (signature_of_container(scan->rest, &format) == SIGNATURE_PRESENT) {
        begin_compressed(scan, format);
    } else {
        return false;
    }
    return true;
}

static void read_unknown(Scan *scan) {
    const char *format = NULL;
    if (read_file_header(scan)) {
        return;
    }
    bool may_have_header =
        signature_of_wav(scan->rest) || signature_of_container(scan->rest, &format);
    SignatureMatch frames = signature_of_frames(scan->rest, scan->is_last, &format);
    if (frames == SIGNATURE_PRESENT) {
        begin_compressed(scan, format);
    } else if (!scan->is_last && (may_have_header || frames == SIGNATURE_POSSIBLE)) {
        scan->must_wait = true;
    } else {
        scan->place.part = AUDIO_BARE;
    }
}

static void read_bare(Scan *scan) {
    take_samples(scan, scan->rest.length);
}

static void read_wav_samples(Scan *scan) {
    AudioPlace *place = &scan->place;
    size_t available = at_most(scan->rest.length, place->samples_left);
    SignatureMatch end = SIGNATURE_ABSENT;
    size_t length = signature_find_wav_end((BmlBytes){scan->rest.data, available}, &end);
    if (end == SIGNATURE_POSSIBLE) {
        scan->must_wait = !scan->is_last && available < place->samples_left;
        length = scan->must_wait ? length : available;
    }
    take_samples(scan, length);
    place->samples_left -= length;
    if (end == SIGNATURE_PRESENT || place->samples_left == 0) {
        place->part = AUDIO_WAV_END;
        place->to_skip = place->samples_left == 0 ? place->padding : 0;
    }
}

/* A name of four printable characters, and a length under 16 MiB. */
static bool is_riff_chunk(BmlBytes bytes) {
    bool is_chunk = bytes.length >= CHUNK_HEAD_BYTES && bytes.data[CHUNK_HEAD_BYTES - 1] == 0;
    for (size_t i = 0; is_chunk && i < 4; i++) {
        is_chunk = bytes.data[i] >= ' ' && bytes.data[i] <= '~';
    }
    return is_chunk;
}

/* Some services give the first piece's length in the header, and go on with bare samples. */
static void read_wav_end(Scan *scan) {
    if (!scan->is_last && scan->rest.length < RIFF_HEAD_BYTES) {
        scan->must_wait = true;
    } else if (signature_of_wav(scan->rest) == SIGNATURE_PRESENT) {
        read_wav_header(scan);
    } else if (is_riff_chunk(scan->rest)) {
        size_t length = read_little_endian(scan->rest.data + 4, 4);
        scan->place.to_skip = CHUNK_HEAD_BYTES + length + length % 2;
    } else {
        scan->place.part = AUDIO_WAV_SAMPLES;
        scan->place.samples_left = SIZE_MAX;
    }
}

static bool may_go_on(const Scan *scan) {
    return scan->rest.length > 0 && !scan->fault && !scan->must_wait &&
           scan->place.part != AUDIO_COMPRESSED;
}

static void scan_all(Scan *scan) {
    static void (*const readers[])(Scan *) = {[AUDIO_UNKNOWN] = read_unknown,
                                              [AUDIO_BARE] = read_bare,
                                              [AUDIO_WAV_SAMPLES] = read_wav_samples,
                                              [AUDIO_WAV_END] = read_wav_end};
    bool is_whole_file = scan->is_last && scan->place.part == AUDIO_UNKNOWN;
    if (may_go_on(scan) && scan->place.part != AUDIO_UNKNOWN && !scan->place.to_skip) {
        read_file_header(scan);
    }
    while (may_go_on(scan)) {
        size_t skipped = at_most(scan->place.to_skip, scan->rest.length);
        scan->place.to_skip -= skipped;
        consume(scan, skipped);
        if (is_whole_file && scan->place.part == AUDIO_WAV_END &&
            !is_riff_chunk(scan->rest)) { /* a tag that was appended to the file */
            consume(scan, scan->rest.length);
        }
        if (scan->rest.length > 0) {
            readers[scan->place.part](scan);
        }
    }
}

/* Scans the held bytes and the piece. Returns the memory that the rest may be in, to be freed. */
static char *scan_piece(const Audio *audio, AudioPiece piece, Scan *scan) {
    char *joined = NULL;
    scan->place = audio->place;
    scan->place.format = pcm_format_after(audio->place.format, piece.format);
    if (audio->place.part == AUDIO_WAV_SAMPLES) { /* a file's header outranks the message */
        scan->place.format = audio->place.format;
    }
    scan->sample_rate = audio->sample_rate;
    scan->rest = piece.bytes.length > 0 ? piece.bytes : (BmlBytes){"", 0};
    if (audio->held.count > 0) {
        joined = memory_allocate(audio->held.count + scan->rest.length);
        memcpy(mempcpy(joined, audio->held.items, audio->held.count), scan->rest.data,
               scan->rest.length);
        scan->rest = (BmlBytes){joined, audio->held.count + scan->rest.length};
    }
    scan_all(scan);
    return joined;
}

/* ---- Adding a piece ---- */

static char *decoder_refusal(const BmlDecoder *decoder, const char *format) {
    void *trial = decoder ? decoder->open(format) : NULL;
    if (trial) {
        decoder->close(trial);
        return NULL;
    }
    return memory_format("this is %s; only %s and bare PCM can be read", format,
                         decoder ? "MP3, Ogg, FLAC, WAV" : "uncompressed WAV");
}

bool audio_accepts(Audio *audio, AudioPiece piece, bool is_last, Report *report, const Path *path) {
    Scan scan = {.is_last = is_last};
    free(scan_piece(audio, piece, &scan));
    bool is_bare = scan.place.part == AUDIO_BARE;
    if (audio->lacks_header && piece.bytes.length > 0 && is_bare && !scan.fault) {
        scan.fault =
            memory_copy_text("this audio follows the beginning of a file that was refused");
    }
    if (!scan.fault && scan.place.part == AUDIO_COMPRESSED && !audio->stream) {
        scan.fault = decoder_refusal(piece.decoder, scan.place.compression);
    }
    if (!scan.fault) {
        return true;
    }
    audio->lacks_header |= audio->place.part == AUDIO_UNKNOWN && !is_bare;
    report_add(report, is_bare ? path : PATH_KEY(path, "audio"), "%s", scan.fault);
    free(scan.fault);
    return false;
}

/* A few bytes of compressed silence would otherwise take long to decode. */
static int seconds_allowed(size_t bytes, int max_seconds) {
    const size_t least_seconds = 30;
    const size_t least_bytes_a_second = 100;
    return (int)at_most(least_seconds + bytes / least_bytes_a_second, (size_t)max_seconds);
}

static char *decompress(Audio *audio, BmlBytes bytes, bool is_last, int max_seconds) {
    int seconds = seconds_allowed(bytes.length, max_seconds);
    BmlDecoded decoded = audio->decoder->decode(audio->stream, bytes, is_last, seconds);
    if (decoded.count > (size_t)seconds * (size_t)decoded.sample_rate) {
        return memory_format("this %s is past the limit of %d seconds for a message of its size; "
                             "stream it in smaller chunks",
                             audio->place.compression, seconds);
    }
    if (decoded.count > 0) {
        memcpy(samples_make_room(&audio->samples, decoded.count), decoded.samples,
               decoded.count * sizeof(int16_t));
        audio->samples.count += decoded.count;
        audio->sample_rate = decoded.sample_rate;
    }
    return decoded.error ? memory_format("this is %s, and cannot be decoded: %s",
                                         audio->place.compression, decoded.error)
                         : NULL;
}

char *audio_add(Audio *audio, AudioPiece piece, bool is_last, int max_seconds) {
    Scan scan = {.is_last = is_last, .output = audio};
    char *joined = scan_piece(audio, piece, &scan);
    char *fault = scan.fault; /* of held bytes, in a stream that is ended from outside */
    audio->place = scan.place;
    audio->sample_rate = audio_count(audio) > 0 ? scan.sample_rate : 0;
    ARRAY_CLEAR(audio->held);
    if (!fault && scan.place.part == AUDIO_COMPRESSED && !audio->stream) {
        audio->decoder = piece.decoder;
        audio->stream = piece.decoder ? piece.decoder->open(scan.place.compression) : NULL;
    }
    if (audio->stream) {
        fault = decompress(audio, scan.rest, is_last, max_seconds);
    }
    for (size_t i = 0; scan.must_wait && i < scan.rest.length; i++) {
        ARRAY_PUSH(audio->held, scan.rest.data[i]);
    }
    if (audio->stream && (is_last || fault)) {
        audio->decoder->close(audio->stream);
        audio->stream = NULL;
    }
    free(joined);
    return fault;
}

/* ---- The samples ---- */

void audio_delay(Audio *audio, BmlTime delay) {
    assert(audio->freed == 0);
    Samples *samples = &audio->samples;
    size_t count = samples_in(delay, audio->sample_rate);
    samples_make_room(samples, count);
    memmove(samples->items + count, samples->items, samples->count * sizeof(int16_t));
    memset(samples->items, 0, count * sizeof(int16_t));
    samples->count += count;
}

void audio_free_before(Audio *audio, BmlTime time) {
    const size_t least_share = 8; /* an eighth, so that moving the rest costs little in all */
    Samples *samples = &audio->samples;
    size_t first = time > 0 && audio->sample_rate ? samples_in(time, audio->sample_rate) : 0;
    size_t count = first > audio->freed ? at_most(first - audio->freed, samples->count) : 0;
    if (count == 0 || count < samples->count / least_share) {
        return;
    }
    samples->count -= count;
    audio->freed += count;
    memmove(samples->items, samples->items + count, samples->count * sizeof(int16_t));
    if (samples->count > 0 && samples->count < samples->capacity / 3 * 2) {
        ARRAY_TRIM(*samples);
    }
}
