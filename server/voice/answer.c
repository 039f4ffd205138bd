#include "server/voice/answer.h"

#include "base/clock.h"
#include "base/text.h"
#include "server/voice/answer_chunk.h"

#include <string.h>
#include <unicode/uchar.h>

static const char usual_language[] = "en", unknown_language[] = "und";

VoiceTools *voice_tools_create(const char *const *flags, size_t count) {
    VoiceTools *tools = memory_allocate(sizeof *tools);
    *tools = (VoiceTools){voices_create(flags, count), aligner_create()};
    return tools;
}

void voice_tools_destroy(VoiceTools *tools) {
    if (tools) {
        voices_destroy(tools->voices);
        aligner_destroy(tools->aligner);
        free(tools);
    }
}

static WrittenText written_text(const BmlVoiceRequest *request, const char *lang) {
    return (WrittenText){request->text,
                         request->start,
                         request->word_ends,
                         request->word_count,
                         request->is_last,
                         request->is_urgent,
                         lang};
}

static TimingList untimed_words(const Reading *reading) {
    TimingList words = {0};
    ARRAY_FOREACH(word, reading->words) {
        ARRAY_PUSH(words, (Timing){.text = memory_copy_text(word->text)});
    }
    return words;
}

/* ---- Speech ---- */

/* An engine's own silences are replaced. Before the sound, the lips need this long to prepare. */
static const BmlTime lead = MILLISECONDS(70), least_tail = MILLISECONDS(30);

enum { QUIETEST_SOUND = 150 }; /* a sample's size, about 47 dB below the loudest */

/* Which of an engine's samples are passed on. */
typedef struct {
    PartListener *on_part;
    size_t first, sent; /* equal until a part has been sent */
} Trim;

static size_t first_sound(const Utterance *utterance) {
    size_t index = 0;
    while (index < utterance->samples.count &&
           abs(utterance->samples.items[index]) < QUIETEST_SOUND) {
        index++;
    }
    return index;
}

/* 0 if it is all silent. */
static size_t end_of_sound(const Utterance *utterance) {
    size_t end = utterance->samples.count;
    while (end > 0 && abs(utterance->samples.items[end - 1]) < QUIETEST_SOUND) {
        end--;
    }
    return end;
}

static void trim_start(Trim *trim, const Utterance *utterance) {
    int rate = utterance->sample_rate;
    BmlTime start = utterance->words.count > 0 ? utterance->words.items->start
                    : end_of_sound(utterance)  ? duration_of_samples(first_sound(utterance), rate)
                                               : 0;
    if (trim->sent == trim->first) {
        trim->sent = trim->first = (size_t)earlier(
            (int64_t)samples_in(later(start - lead, 0), rate), (int64_t)utterance->samples.count);
    }
}

static Sound sound_between(const Utterance *utterance, size_t first, size_t end) {
    return (Sound){utterance->samples.items + first, end - first, utterance->sample_rate};
}

/* Silence is held back, since it may be the end. */
static void send_part(void *user, const Utterance *so_far) {
    const BmlTime shortest_part = MILLISECONDS(100);
    Trim *trim = user;
    size_t end = end_of_sound(so_far);
    trim_start(trim, so_far);
    if (end >= trim->sent + samples_in(shortest_part, so_far->sample_rate)) {
        char *part =
            answer_chunk_print(&(AnswerChunk){.sound = sound_between(so_far, trim->sent, end)});
        trim->on_part(part);
        free(part);
        trim->sent = end;
    }
}

/* Makes the samples end with the pause, of which the next part's lead is a share. */
static void end_with_pause(Utterance *utterance, const Trim *trim, BmlTime pause) {
    int rate = utterance->sample_rate;
    size_t count = utterance->words.count;
    size_t end =
        count ? samples_in(utterance->words.items[count - 1].end, rate) : end_of_sound(utterance);
    end = end > 0 && end < utterance->samples.count ? end : utterance->samples.count;
    end = (end > trim->sent ? end : trim->sent) + samples_in(later(pause - lead, least_tail), rate);
    while (utterance->samples.count < end) {
        ARRAY_PUSH(utterance->samples, 0);
    }
    utterance->samples.count = end;
}

static Utterance speak(ChosenVoice voice, const Reading *reading, double rate, Trim *trim) {
    const char **words = memory_allocate_array(reading->words.count, sizeof *words);
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (size_t i = 0; i < reading->words.count; i++) {
        words[i] = reading->words.items[i].text;
        fprintf(out, "%s%s", i > 0 && !reading->words.items[i].is_joined ? " " : "", words[i]);
    }
    char *text = text_stream_close(&stream);
    if (trim->on_part) {
        trim->on_part("");
    }
    Utterance utterance = voices_speak(voice, &(Phrase){text, words, reading->words.count, rate,
                                                        trim->on_part ? send_part : NULL, trim});
    free(text);
    free((void *)words);
    return utterance;
}

static void align_utterance(Aligner *aligner, Utterance *utterance, const Reading *reading,
                            const char *lang) {
    utterance->words = untimed_words(reading);
    Aligned aligned = aligner_align(aligner, sound_between(utterance, 0, utterance->samples.count),
                                    &utterance->words, lang, ALIGN_WHOLE);
    if (utterance->phonemes.count == 0) {
        TimingList none = utterance->phonemes;
        utterance->phonemes = aligned.phonemes;
        aligned.phonemes = none;
    }
    timings_clear(&aligned.phonemes);
}

static char *print_utterance(VoiceTools *tools, AnswerChunk *chunk, Utterance *utterance,
                             const char *lang, Trim *trim) {
    if (utterance->samples.count > 0) {
        trim_start(trim, utterance);
        end_with_pause(utterance, trim,
                       time_scaled(chunk->reading->pause, 1 / chunk->request->rate));
        if (utterance->words.count == 0) {
            align_utterance(tools->aligner, utterance, chunk->reading, lang);
        }
        chunk->sound = sound_between(utterance, trim->sent, utterance->samples.count);
        chunk->from = duration_of_samples(trim->first, utterance->sample_rate);
        chunk->until = duration_of_samples(utterance->samples.count, utterance->sample_rate);
        chunk->spoken = utterance->words;
        chunk->phonemes = utterance->phonemes;
    }
    chunk->warning = utterance->warning;
    return answer_chunk_print(chunk);
}

/* A character's voice gives way to a speech's language. */
static char *choose_voice(Voices *voices, const BmlVoiceRequest *request, ChosenVoice *voice) {
    const char *name = request->voice ? request->voice : request->usual_voice;
    char *failure = voices_choose(voices, name, request->lang, voice);
    if (!failure || request->voice || !request->usual_voice) {
        return failure;
    }
    char *unknown = voices_choose(voices, name, NULL, voice);
    free(failure);
    return unknown ? unknown : voices_choose(voices, NULL, request->lang, voice);
}

static char *synthesize(VoiceTools *tools, const BmlVoiceRequest *request, PartListener *on_part,
                        char **failure) {
    ChosenVoice voice;
    *failure = choose_voice(tools->voices, request, &voice);
    if (*failure) {
        return NULL;
    }
    const char *lang = strcmp(voice.lang, "*") == 0 ? usual_language : voice.lang;
    WrittenText written = written_text(request, lang);
    Reading reading = reading_next(&written);
    Trim trim = {.on_part = on_part};
    Utterance utterance =
        reading.words.count > 0 ? speak(voice, &reading, request->rate, &trim) : (Utterance){0};
    AnswerChunk chunk = {request, &reading, .word_count = reading.taken};
    *failure = memory_copy_text(utterance.error);
    char *text = *failure ? NULL : print_utterance(tools, &chunk, &utterance, lang, &trim);
    utterance_clear(&utterance);
    reading_clear(&reading);
    return text;
}

/* ---- Alignment ---- */

/* A written word such as "$25" is several spoken ones, which share its time by their lengths. */
static void share_given_times(const BmlVoiceRequest *request, const Reading *reading,
                              TimingList *spoken) {
    for (size_t first = 0, end = 0; first < spoken->count; first = end) {
        size_t written = reading->words.items[first].written;
        size_t letters = 0;
        for (; end < spoken->count && reading->words.items[end].written == written; end++) {
            letters += strlen(spoken->items[end].text);
        }
        BmlTime start = later(request->word_times[2 * written] - request->offset, 0);
        BmlTime length = later(request->word_times[2 * written + 1] - request->offset - start, 0);
        for (size_t i = first; i < end; i++) {
            spoken->items[i].start = start;
            start += time_scaled(length, (double)strlen(spoken->items[i].text) /
                                             (double)later((int64_t)letters, 1));
            spoken->items[i].end = start;
        }
    }
}

/* With no language given, a transcript is English unless it is mostly in another script. */
static const char *language_of_transcript(const BmlVoiceRequest *request) {
    const uint32_t first_foreign = 0x370; /* Greek, after the last of the accents */
    int balance = 0;
    for (const char *next = request->text + request->start;
         next < request->text + request->word_ends[request->word_count - 1];
         next += character_length(next)) {
        uint32_t code = code_point(next);
        balance += text_base_letter(code)                              ? 1
                   : code >= first_foreign && u_isalpha((UChar32)code) ? -1
                                                                       : 0;
    }
    return request->lang ? request->lang : balance >= 0 ? usual_language : unknown_language;
}

static char *align(VoiceTools *tools, const BmlVoiceRequest *request) {
    const char *lang = language_of_transcript(request);
    WrittenText written = written_text(request, lang);
    Reading reading = reading_all(&written);
    TimingList spoken = untimed_words(&reading);
    if (request->word_times) {
        share_given_times(request, &reading, &spoken);
    }
    AlignMode mode = request->word_times ? ALIGN_TIMED_WORDS
                     : request->is_last  ? ALIGN_WHOLE
                                         : ALIGN_BEGINNING;
    Sound sound = {request->samples, request->sample_count, request->sample_rate};
    Aligned aligned = aligner_align(tools->aligner, sound, &spoken, lang, mode);
    AnswerChunk chunk = {request, &reading, .spoken = spoken, .phonemes = aligned.phonemes,
                         .warning = request->word_times ? NULL : aligned.warning};
    chunk.word_count = aligned.word_count < spoken.count
                           ? reading.words.items[aligned.word_count].written
                           : request->word_count;
    char *text = answer_chunk_print(&chunk);
    timings_clear(&aligned.phonemes);
    timings_clear(&spoken);
    reading_clear(&reading);
    return text;
}

/* ---- Either ---- */

char *answer_make(VoiceTools *tools, const BmlVoiceRequest *request, PartListener *on_part,
                  char **failure) {
    return request->sample_rate ? align(tools, request)
                                : synthesize(tools, request, on_part, failure);
}

BmlMessage *answer_parse(const char *chunk) {
    return bml_message_parse_in(&(BmlDialect){.max_bytes = SIZE_MAX}, chunk, strlen(chunk));
}

BmlMessage *answer_here(void *user, const BmlVoiceRequest *request, char **failure) {
    char *text = answer_make(user, request, NULL, failure);
    BmlMessage *chunk = text ? answer_parse(text) : NULL;
    free(text);
    return chunk;
}
