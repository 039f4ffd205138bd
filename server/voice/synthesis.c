#include "server/voice/synthesis.h"

#include "base/clock.h"
#include "base/text.h"
#include "bml/speech/prose.h"
#include "bml/speech/writing.h"

#include <ctype.h>
#include <endian.h>
#include <flite/flite.h>

/* flite has no header for its voices. */
cst_voice *register_cmu_us_slt(const char *folder);

/* Of flite's opening silence, only enough for the lips to prepare is kept. */
static const BmlTime kept_silence = MILLISECONDS(70);

/* ---- Writing that flite can read ---- */

/* NULL for what is left out, such as an emoji or the asterisks of Markdown. */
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

/* Writes the word as one token of ASCII. Returns whether that has anything to say. */
static bool write_token(FILE *out, const char *word) {
    char token[8 * MAX_WORD_BYTES + 1] = "";
    char *end = token;
    const char *spoken_end = word + earlier((int64_t)prose_spoken_bytes(word), MAX_WORD_BYTES);
    for (const char *next = word; *next && next < spoken_end; next += character_length(next)) {
        uint32_t character = code_point(next);
        const char *spelling = spelling_of(character);
        char letter = (char)(character < 0x80 ? *next : writing_base_letter(character));
        bool is_dash = letter == '-' && next > word && next[-1] == ' ';
        if (spelling || is_dash) {
            end = stpcpy(end, spelling ? spelling : ",");
        } else if (isgraph((unsigned char)letter)) {
            *end++ = letter;
        }
    }
    bool is_spoken = writing_has_word(token);
    size_t stem = strlen(token);
    while (stem > 0 && !isalnum((unsigned char)token[stem - 1])) {
        stem--;
    }
    const char *currency = strstr(word, "€") ? "-euros" : strstr(word, "£") ? "-pounds" : "";
    fprintf(out, "%.*s%s%s ", (int)stem, token, is_spoken ? currency : "",
            is_spoken ? token + stem : "");
    return is_spoken;
}

typedef ARRAY(size_t) Indices;

/* Lists the words in the clip, untimed, and in `spoken` the index of each that became a token. */
static char *write_tokens(const char *sentence, Chunk *chunk, Indices *spoken) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&text, &size));
    for (const char *next = sentence; *next; next += *next == '\t') {
        char *word = memory_checked(strndup(next, strcspn(next, "\t")));
        if (write_token(out, word)) {
            ARRAY_PUSH(*spoken, chunk->tiers[TIER_WORDS].count);
        }
        ARRAY_PUSH(chunk->tiers[TIER_WORDS], (Timed){word, BML_NEVER, 0, STRESS_NONE});
        next += strlen(word);
    }
    fclose(out);
    return memory_checked(text);
}

/* ---- What it made of it ---- */

static Timed phoneme_of(const cst_item *segment, BmlTime start, BmlTime end) {
    bool is_vowel = strcmp(ffeature_string(segment, "ph_vc"), "+") == 0;
    char *name =
        memory_format("%s%s", item_feat_string(segment, "name"),
                      is_vowel ? ffeature_string(segment, "R:SylStructure.parent.stress") : "");
    for (char *letter = name; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    return (Timed){name, start, end, STRESS_UNKNOWN};
}

static size_t token_index(const cst_item *token) {
    size_t index = 0;
    while ((token = item_prev(token))) {
        index++;
    }
    return index;
}

static void time_word(const cst_item *segment, Timed phoneme, const Indices *spoken,
                      Timings *words) {
    const cst_item *token = path_to_item(segment, "R:SylStructure.parent.parent.R:Token.parent");
    size_t index = token ? token_index(token) : SIZE_MAX;
    if (index < spoken->count) {
        Timed *word = &words->items[spoken->items[index]];
        word->start = earlier(word->start, phoneme.start);
        word->end = phoneme.end;
        word->stress =
            ffeature_int(segment, "R:SylStructure.parent.accented") ? STRESS_GIVEN : word->stress;
    }
}

static BmlTime end_of(const cst_item *segment) {
    return time_from_seconds(item_feat_float(segment, "end"));
}

static void take_results(cst_utterance *utterance, const Indices *spoken, Chunk *chunk) {
    const cst_wave *wave = utt_wave(utterance);
    const cst_item *first = relation_head(utt_relation(utterance, "Segment"));
    size_t total = (size_t)wave->num_samples;
    size_t skipped = pcm_index(later(end_of(first) - kept_silence, 0), wave->sample_rate);
    skipped = skipped < total ? skipped : total;
    uint16_t *samples = memory_allocate_array(total - skipped, sizeof *samples);
    for (size_t i = skipped; i < total; i++) {
        samples[i - skipped] = htole16((uint16_t)wave->samples[i]);
    }
    chunk->format = (PcmFormat){wave->sample_rate, 1, ENCODING_S16};
    chunk->audio = (BmlBytes){(char *)samples, (total - skipped) * sizeof *samples};

    BmlTime length = pcm_duration(total - skipped, wave->sample_rate);
    BmlTime time = 0;
    for (const cst_item *segment = first; segment; segment = item_next(segment)) {
        BmlTime end = item_next(segment)
                          ? end_of(segment) - pcm_duration(skipped, wave->sample_rate)
                          : length;
        Timed phoneme = phoneme_of(segment, time, earlier(later(end, time), length));
        ARRAY_PUSH(chunk->tiers[TIER_PHONEMES], phoneme);
        time_word(segment, phoneme, spoken, &chunk->tiers[TIER_WORDS]);
        time = phoneme.end;
    }
}

Chunk synthesize(const char *sentence) {
    Chunk chunk = {0};
    Indices spoken = {0};
    char *text = write_tokens(sentence, &chunk, &spoken);
    if (spoken.count > 0) {
        srand(
            1); /* NOLINT(cert-msc32-c,cert-msc51-cpp): flite's breath noise, which is to repeat */
        cst_utterance *utterance =
            memory_checked(flite_synth_text(text, register_cmu_us_slt(NULL)));
        take_results(utterance, &spoken, &chunk);
        delete_utterance(utterance);
    }
    /* A word that made no sound is where the last one ended. */
    BmlTime time = 0;
    ARRAY_FOREACH(word, chunk.tiers[TIER_WORDS]) {
        word->start = word->start == BML_NEVER ? time : word->start;
        word->end = time = later(word->end, word->start);
    }
    free(spoken.items);
    free(text);
    return chunk;
}
