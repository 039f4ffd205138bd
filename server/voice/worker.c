#include "server/voice/worker.h"

#include "base/base64.h"
#include "base/clock.h"
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <endian.h>
#include <flite/flite.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* flite has no header for its voices. */
cst_voice *register_cmu_us_slt(const char *folder);

/* Of flite's opening silence, only enough for the lips to prepare is kept. */
static const BmlTime kept_silence = MILLISECONDS(70);

typedef struct {
    char *text;
    BmlTime start, end;
    bool is_stressed;
} Timing;

typedef ARRAY(Timing) Timings;

typedef struct {
    Timings words, phonemes;
    ARRAY(size_t) tokens; /* for each of flite's tokens, the index of its word */
    BmlBytes audio;       /* 16-bit, little-endian */
    int sample_rate;
} Speech;

/* ---- Text that flite can read ---- */

/* The ASCII that replaces a character; "" to drop it; NULL if it has no special spelling. */
static const char *spelling_of(uint32_t character) {
    static const struct {
        uint32_t character;
        const char *spelling;
    } spellings[] = {
        {0xDF, "ss"},  {0xC6, "ae"},    {0xE6, "ae"},        {0x152, "oe"}, {0x153, "oe"},
        {0x2010, "-"}, {0x2011, "-"},   {0x2013, ","},       {0x2014, ","}, {0x2018, "'"},
        {0x2019, "'"}, {0x2026, "..."}, {0xB0, "-degrees-"}, {'*', ""},     {'_', "-"},
        {'`', ""},     {'#', ""},       {'<', ""},           {'>', ""},     {'|', ""},
        {'~', ""},     {' ', ""},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i].character == character) {
            return spellings[i].spelling;
        }
    }
    return NULL;
}

/* Writes the word as one ASCII token. Returns whether the token has a letter or a digit. */
static bool write_token(FILE *out, const char *word) {
    char *token = memory_allocate(strlen(word) * sizeof "-degrees-" + 1);
    char *end = token;
    for (const char *next = word; *next; next += character_length(next)) {
        uint32_t character = code_point(next);
        const char *spelling = spelling_of(character);
        char letter = (char)(character < 0x80 ? *next : text_base_letter(character));
        bool is_dash = letter == '-' && next > word && next[-1] == ' ';
        if (spelling || is_dash) {
            end = stpcpy(end, spelling ? spelling : ",");
        } else if (isgraph((unsigned char)letter)) {
            *end++ = letter;
        }
    }
    size_t stem = strlen(token);
    while (stem > 0 && !isalnum((unsigned char)token[stem - 1])) {
        stem--;
    }
    bool is_spoken = stem > 0;
    const char *currency = strstr(word, "€") ? "-euros" : strstr(word, "£") ? "-pounds" : "";
    fprintf(out, "%.*s%s%s ", (int)stem, token, is_spoken ? currency : "",
            is_spoken ? token + stem : "");
    free(token);
    return is_spoken;
}

/* Lists the words, untimed, and returns the text for flite. The caller frees it. */
static char *write_tokens(const char *words, Speech *speech) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (const char *next = words; *next; next += *next == '\t') {
        char *word = memory_checked(strndup(next, strcspn(next, "\t")));
        if (write_token(out, word)) {
            ARRAY_PUSH(speech->tokens, speech->words.count);
        }
        ARRAY_PUSH(speech->words, (Timing){word, .start = BML_NEVER});
        next += strlen(word);
    }
    return text_stream_close(&stream);
}

/* ---- flite's results ---- */

static Timing phoneme_of(const cst_item *segment, BmlTime start, BmlTime end) {
    bool is_vowel = strcmp(ffeature_string(segment, "ph_vc"), "+") == 0;
    char *name =
        memory_format("%s%s", item_feat_string(segment, "name"),
                      is_vowel ? ffeature_string(segment, "R:SylStructure.parent.stress") : "");
    for (char *letter = name; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return (Timing){name, start, end, false};
}

static size_t token_index(const cst_item *token) {
    size_t index = 0;
    while ((token = item_prev(token))) {
        index++;
    }
    return index;
}

static void time_word(const cst_item *segment, Timing phoneme, Speech *speech) {
    const cst_item *token = path_to_item(segment, "R:SylStructure.parent.parent.R:Token.parent");
    size_t index = token ? token_index(token) : SIZE_MAX;
    if (index < speech->tokens.count) {
        Timing *word = &speech->words.items[speech->tokens.items[index]];
        word->start = earlier(word->start, phoneme.start);
        word->end = phoneme.end;
        word->is_stressed |= ffeature_int(segment, "R:SylStructure.parent.accented") != 0;
    }
}

static BmlTime end_of(const cst_item *segment) {
    return time_from_seconds(item_feat_float(segment, "end"));
}

static void take_results(cst_utterance *utterance, Speech *speech) {
    const cst_wave *wave = utt_wave(utterance);
    const cst_item *first = relation_head(utt_relation(utterance, "Segment"));
    size_t total = (size_t)wave->num_samples;
    size_t skipped = samples_in(later(end_of(first) - kept_silence, 0), wave->sample_rate);
    skipped = skipped < total ? skipped : total;
    uint16_t *samples = memory_allocate_array(total - skipped, sizeof *samples);
    for (size_t i = skipped; i < total; i++) {
        samples[i - skipped] = htole16((uint16_t)wave->samples[i]);
    }
    speech->sample_rate = wave->sample_rate;
    speech->audio = (BmlBytes){(char *)samples, (total - skipped) * sizeof *samples};

    BmlTime length = duration_of_samples(total - skipped, wave->sample_rate);
    BmlTime time = 0;
    for (const cst_item *segment = first; segment; segment = item_next(segment)) {
        BmlTime end = item_next(segment)
                          ? end_of(segment) - duration_of_samples(skipped, wave->sample_rate)
                          : length;
        Timing phoneme = phoneme_of(segment, time, earlier(later(end, time), length));
        ARRAY_PUSH(speech->phonemes, phoneme);
        time_word(segment, phoneme, speech);
        time = phoneme.end;
    }
}

/* ---- The chunk ---- */

/* Frees the timings. */
static void add_timings(cJSON *chunk, const char *key, Timings *timings, bool has_stress) {
    cJSON *list = cJSON_AddArrayToObject(chunk, key);
    ARRAY_FOREACH(timing, *timings) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "value", timing->text);
        json_add_seconds(entry, "start", timing->start);
        json_add_seconds(entry, "end", timing->end);
        if (has_stress) {
            cJSON_AddBoolToObject(entry, "stressed", timing->is_stressed);
        }
        cJSON_AddItemToArray(list, entry);
        free(timing->text);
    }
    free(timings->items);
}

/* Frees the speech. */
static char *print_chunk(Speech *speech, bool is_last) {
    cJSON *chunk = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(chunk, "type", "chunk");
    cJSON_AddTrueToObject(chunk, "relative");
    cJSON_AddBoolToObject(chunk, "last", is_last);
    add_timings(chunk, "words", &speech->words, true);
    add_timings(chunk, "phonemes", &speech->phonemes, false);
    if (speech->audio.length > 0) {
        char *audio = memory_allocate(base64_length(speech->audio.length) + 1);
        bytes_to_base64(audio, speech->audio);
        cJSON_AddNumberToObject(chunk, "sampleRate", speech->sample_rate);
        cJSON_AddStringToObject(chunk, "audio", audio);
        free(audio);
    }
    free((char *)speech->audio.data);
    free(speech->tokens.items);
    return json_print_and_delete(chunk);
}

/* The caller frees the `chunk` message. The same words always give the same one. */
static char *synthesize(const BmlSentence *sentence) {
    Speech speech = {0};
    char *text = write_tokens(sentence->words, &speech);
    if (speech.tokens.count > 0) {
        srand(1); /* flite's breath noise comes from rand */
        cst_utterance *utterance =
            memory_checked(flite_synth_text(text, register_cmu_us_slt(NULL)));
        take_results(utterance, &speech);
        delete_utterance(utterance);
    }
    free(text);
    /* A word that made no sound is placed where the last one ended. */
    BmlTime time = 0;
    ARRAY_FOREACH(word, speech.words) {
        word->start = word->start == BML_NEVER ? time : word->start;
        word->end = time = later(word->end, word->start);
    }
    return print_chunk(&speech, sentence->is_last);
}

/* ---- The process and its protocol ---- */

enum { LAST_SENTENCE = '.', EARLIER_SENTENCE = ',' };

char *worker_request(const BmlSentence *sentence) {
    return memory_format("%c%s\n", sentence->is_last ? LAST_SENTENCE : EARLIER_SENTENCE,
                         sentence->words);
}

BmlMessage *worker_parse_answer(const char *line) {
    return bml_message_parse_in(&(BmlDialect){.max_bytes = SIZE_MAX}, line, strlen(line));
}

BmlMessage *worker_synthesize_here(void *user, const BmlSentence *sentence) {
    (void)user;
    char *line = synthesize(sentence);
    BmlMessage *chunk = worker_parse_answer(line);
    free(line);
    return chunk;
}

void worker_run(void) {
    prctl(PR_SET_NAME, "bmld-voice");
    signal(SIGINT, SIG_IGN);      /* a terminal sends it to the daemon too, which stops this */
    closefrom(STDERR_FILENO + 1); /* a socket that was just being accepted */
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 1) {
        line[strcspn(line, "\n")] = '\0';
        char *chunk = synthesize(&(BmlSentence){line + 1, .is_last = *line == LAST_SENTENCE});
        puts(chunk);
        fflush(stdout);
        free(chunk);
    }
    free(line);
}
