/* The text, audio, phones and words of one speech, as far as they have arrived. All times are on
 * the audio's clock. voice_input.h adds to it. */
#pragma once

#include "bml/speech/chunk.h"
#include "bml/speech/marks.h"
#include "bml/speech/say_text.h"
#include "bml/speech/words.h"

typedef enum {
    SOURCE_UNKNOWN, /* a stream whose first chunk will tell */
    SOURCE_AUDIO,
    SOURCE_TIMINGS, /* timings with no audio, which are mouthed in silence */
    SOURCE_TEXT,    /* a synthesizer speaks it */
} VoiceSource;

/* What a synthesizer or an aligner has yet to do for a voice. */
typedef enum {
    WORK_NONE,
    WORK_SYNTHESIS,
    WORK_TRANSCRIPT, /* to time the words of its text in its audio */
    WORK_PHONEMES,   /* to find the phonemes of words that the sender has timed */
} VoiceWork;

typedef struct {
    VoiceSource source;
    SayText text;
    uint16_t first_half; /* of a surrogate pair that ended the last piece of text, or 0 */
    Audio audio;
    Alignment alignment;
    Marks marks;
    BmlTime length;    /* of the audio, or of the timings if there is none */
    unsigned revision; /* counts the changes */

    bool can_align;     /* there is an aligner, and it has not failed */
    bool borrows_audio; /* from a voice that outlives it */
    bool has_all_input; /* from its sender */
    bool is_complete;   /* and its length and the times of its words are final */
    bool was_cut;       /* another speech ended it, at what is now its length */

    size_t timed_words;                /* how many of the words have their times */
    size_t passed_words, passed_marks; /* how many were played some time ago */

    /* The marks that are from the text, and take their times from words. */
    MarkList text_marks;
    size_t read_text_marks, placed_text_marks;

    /* What the sender's timings have given. */
    Tier given_tier;       /* the most exact */
    Tier word_tier;        /* times the words: whichever of words and characters came first */
    size_t matched_words;  /* the text's words before this one have been matched to timings */
    ARRAY(Letter) letters; /* the word that character timings have begun, and its text */
    char spelling[MAX_WORD_BYTES + 1];
    bool is_spelling_joined;      /* no space came before that word */
    ARRAY(BmlTime) letter_starts; /* see Mark.first_letter */
    bool has_warned_of_word_limit;

    /* How far a synthesizer or an aligner has got. */
    size_t answered_words; /* of the text, or for WORK_PHONEMES of the marks */
    size_t answered_bytes; /* of the text */
    BmlTime answered_time;
    char *last_warning;     /* which is not given again at once */
    size_t words_from_text; /* how many of the marks' words, from the first, are the text's */
} Voice;

Voice *voice_create(VoiceSource source, bool can_align);
void voice_destroy(Voice *voice);
size_t voice_bytes(const Voice *voice);

/* 0 while there is no audio. */
static inline int voice_sample_rate(const Voice *voice) {
    return voice->audio.sample_rate;
}

VoiceWork voice_work(const Voice *voice);

/* Its length so far, and a guess at that of the text that is yet to be synthesized. */
BmlTime voice_expected_length(const Voice *voice);

/* When a mark is reached, or BML_NEVER while the audio is shorter than that. */
static inline BmlTime voice_mark_time(const Voice *voice, const Mark *mark) {
    if (mark->time < voice->length) {
        return mark->time;
    }
    return voice->is_complete ? voice->length : BML_NEVER;
}

/* How many words are reached before `time`, which is not before those that have passed. */
size_t voice_words_before(const Voice *voice, BmlTime time);

/* Frees the audio that is long before `played`, and counts the words and marks there. Returns the
 * time before which nothing is needed, which may be negative. */
BmlTime voice_free_played(Voice *voice, BmlTime played);

/* Completes the voice, at no more than `length`. */
void voice_cut(Voice *voice, BmlTime length);

/* Writes the words that had begun by `played`, as the sender spelt them, and counts them in
 * `heard`. Its `word` is set to a copy of the last, and any earlier copy is freed. */
void voice_write_heard(const Voice *voice, BmlTime played, FILE *out, BmlHeard *heard);
