#include "realizer/planner/accents.h"

#include "base/math/curves.h"
#include "bml/model/playback.h"

#include <string.h>

/* What adds to a syllable's strength. */
static const float usual_strength = 0.5F, strength_by_decibel = 0.045F,
                   strength_by_semitone = 0.06F;
static const float strength_by_doubled_length = 0.3F, strength_by_intensity = 1.5F;
static const BmlTime usual_vowel = MILLISECONDS(85);

/* And to a word's. Words are more often stressed early than late, and a word that has been said
 * before is less often stressed at all. */
static const float later_syllable_penalty = 0.08F, stress_bonus = 0.15F, repeated_share = 0.85F;

/* The parts of a syllable before and after its vowel's onset and peak. */
static const BmlTime usual_consonant = MILLISECONDS(60), usual_coda = MILLISECONDS(110);

static const BmlTime pause_between_phrases = MILLISECONDS(220),
                     pause_between_sentences = MILLISECONDS(600);

/* Only this much of a word is searched for its stress. */
static const BmlTime longest_word = MILLISECONDS(1200);

static const Voice *voice_of(const AccentReader *reader) {
    return reader->playback ? reader->playback->voice : NULL;
}

static BmlTime played_at(const AccentReader *reader, BmlTime time) {
    return reader->start + (reader->playback ? playback_offset(reader->playback, time) : time);
}

AccentReader accents_begin(const Speech *speech, const Repertoire *repertoire, BmlTime now) {
    const VoicePlayback *playback = speech->playback;
    AccentReader reader = {playback, speech->phones, repertoire,
                           .start = playback ? playback->start : now,
                           .searched = playback ? playback->sent : 0};
    reader.next_word = playback ? voice_words_before(playback->voice, playback->sent) : 0;
    reader.sentence.first = reader.next_word;
    return reader;
}

BmlTime accents_known_end(const AccentReader *reader) {
    const Phones *letters = &reader->letters;
    return reader->start + (reader->playback ? playback_known_length(reader->playback)
                                             : letters->items[letters->count - 1].end);
}

/* ---- Syllables ---- */

static void add_nucleus(AccentReader *reader, Nucleus nucleus) {
    nucleus.strength = clamp(nucleus.strength, 0, 1);
    reader->nuclei[reader->nucleus_count++] = nucleus;
}

static bool wants_nuclei(const AccentReader *reader, BmlTime until) {
    return reader->nucleus_count < MAX_SYLLABLES && reader->searched < until;
}

/* Vowels that touch are one nucleus. */
static void search_phones(AccentReader *reader, const Phones *phones, BmlTime until) {
    const Phone *end = phones->items + phones->count;
    for (const Phone *phone = phones_at(phones, reader->searched);
         phone < end && wants_nuclei(reader, until);) {
        const Phone *first = phone++;
        while (viseme_is_vowel(first->viseme) && phone < end && viseme_is_vowel(phone->viseme)) {
            phone++;
        }
        BmlTime length = phone[-1].end - first->start;
        if (viseme_is_vowel(first->viseme) && first->start >= reader->searched && length > 0) {
            float strength =
                usual_strength +
                strength_by_doubled_length * log2f((float)length / (float)usual_vowel) +
                strength_by_intensity * (first->intensity - DEFAULT_INTENSITY);
            add_nucleus(reader, (Nucleus){first->start, first->start + length / 2, strength});
        }
        reader->searched = later(reader->searched, phone[-1].end);
    }
}

static void search_sound(AccentReader *reader, const Voice *voice, BmlTime until) {
    int rate = voice_sample_rate(voice);
    const Audio *audio = &voice->audio;
    if (!reader->prosody.sample_rate || reader->samples_read < audio->freed) {
        prosody_init(&reader->prosody, rate);
        reader->samples_read =
            (size_t)later((int64_t)samples_in(earlier(reader->searched, voice->length), rate),
                          (int64_t)audio->freed);
        reader->sound_start = duration_of_samples(reader->samples_read, rate);
    }
    const int16_t *first = audio_at(audio, reader->samples_read);
    const int16_t *next = first;
    const int16_t *end =
        first + later(earlier((int64_t)samples_in(until, rate), (int64_t)audio_count(audio)) -
                          (int64_t)reader->samples_read,
                      0);
    for (Syllable found; reader->nucleus_count < MAX_SYLLABLES &&
                         prosody_read(&reader->prosody, &next, end, &found);) {
        add_nucleus(reader,
                    (Nucleus){reader->sound_start + found.onset, reader->sound_start + found.peak,
                              usual_strength + strength_by_decibel * found.decibels +
                                  strength_by_semitone * found.semitones});
    }
    reader->samples_read += (size_t)(next - first);
    reader->searched = reader->sound_start + prosody_time(&reader->prosody);
}

/* Timings in an alphabet that is not known give no vowels. */
static bool has_timed_vowels(const Alignment *alignment) {
    const size_t most_looked_at = 100;
    bool has_vowel = false;
    for (size_t i = 0; i < alignment->phones.count && i < most_looked_at; i++) {
        has_vowel |= viseme_is_vowel(alignment->phones.items[i].viseme);
    }
    return has_vowel && alignment->tier >= TIER_VISEMES;
}

static void search(AccentReader *reader, BmlTime until) {
    const Voice *voice = voice_of(reader);
    if (!wants_nuclei(reader, until)) {
        return;
    }
    if (!voice) {
        search_phones(reader, &reader->letters, until);
        return;
    }
    reader->has_timed_vowels = reader->has_timed_vowels || has_timed_vowels(&voice->alignment);
    if (!reader->has_timed_vowels && voice_sample_rate(voice)) {
        search_sound(reader, voice, until);
    } else if (voice->alignment.phones.count > 0) {
        search_phones(reader, &voice->alignment.phones, earlier(until, voice->alignment.timed_end));
    }
}

/* Removes the nuclei that peak before `end`. Returns the strongest of those from `start` on, or
 * `otherwise`. */
static Nucleus take_nuclei(AccentReader *reader, BmlTime start, BmlTime end, Nucleus otherwise) {
    Nucleus best = otherwise;
    float to_beat = -1;
    size_t taken = 0;
    for (; taken < reader->nucleus_count && reader->nuclei[taken].peak < end; taken++) {
        Nucleus nucleus = reader->nuclei[taken];
        if (nucleus.peak >= start && nucleus.strength > to_beat) {
            best = nucleus;
            to_beat = nucleus.strength;
        }
        to_beat += to_beat >= 0 ? later_syllable_penalty : 0;
    }
    reader->nucleus_count -= taken;
    memmove(reader->nuclei, reader->nuclei + taken, reader->nucleus_count * sizeof(Nucleus));
    return best;
}

/* ---- Accents ---- */

static Accent syllable_accent(AccentReader *reader) {
    Nucleus nucleus = take_nuclei(reader, 0, reader->nuclei->peak + 1, *reader->nuclei);
    BmlTime time = played_at(reader, nucleus.onset);
    return (Accent){time - usual_consonant, played_at(reader, nucleus.peak) + usual_coda, time,
                    .strength = nucleus.strength};
}

/* A word may have been given no end. */
static BmlTime word_end(const Voice *voice, size_t index) {
    Mark *const *word = &voice->marks.words.items[index];
    BmlTime following = index + 1 < voice->timed_words ? word[1]->time : BML_NEVER;
    return earlier(earlier((*word)->end, following), (*word)->time + longest_word);
}

/* Reads on, and begins a new sentence if that word is past the last. */
static void read_sentence(AccentReader *reader, size_t index) {
    const Voice *voice = voice_of(reader);
    Sentence *sentence = &reader->sentence;
    sentence_read(sentence, reader->repertoire, voice);
    if (index == sentence->first + sentence->count) {
        *sentence = (Sentence){.first = index};
        sentence_read(sentence, reader->repertoire, voice);
    }
    if (index == sentence->first) {
        Sentence following = {.first = index + sentence->count};
        if (sentence->is_closed && mood_is_polite(sentence->good)) {
            sentence_read(&following, reader->repertoire, voice);
        }
        reader->precedes_bad_news = following.bad.emotion;
    }
}

static void read_meaning(AccentReader *reader, size_t index, Accent *accent) {
    const Voice *voice = voice_of(reader);
    const Sentence *sentence = &reader->sentence;
    read_sentence(reader, index);
    index -= sentence->first;
    int rule = sentence_rule(sentence, reader->repertoire, index);
    bool is_weak = rule == RULE_WEAK || rule == RULE_ABBREVIATION;
    accent->rule = rule == NONE || is_weak ? NULL : reader->repertoire->rules.items[rule];
    accent->strength = is_weak ? 0 : accent->strength;
    size_t last = 0;
    Mood mood = sentence_mood(sentence, index, &last);
    accent->mood = mood_is_polite(mood) && reader->precedes_bad_news ? (Mood){0} : mood;
    last = sentence->first + last < voice->timed_words ? sentence->first + last
                                                       : voice->timed_words - 1;
    accent->mood_end = played_at(reader, word_end(voice, last));
    accent->before = reader->last_boundary;
    reader->last_boundary = sentence->words[index].after;
}

static Accent word_accent(AccentReader *reader, const Mark *word) {
    BmlTime end = word_end(voice_of(reader), reader->next_word);
    take_nuclei(reader, 0, word->time, (Nucleus){0});
    search(reader, end + usual_consonant);
    BmlTime guess = earlier(word->time + usual_consonant, end);
    Nucleus nucleus = take_nuclei(reader, word->time, end, (Nucleus){guess, guess, usual_strength});
    float strength = nucleus.strength + (word->is_stressed ? stress_bonus : -stress_bonus);
    Accent accent = {played_at(reader, word->time), played_at(reader, end),
                     played_at(reader, later(nucleus.onset, word->time)),
                     .strength =
                         clamp(strength * (word->occurrence > 1 ? repeated_share : 1), 0, 1)};
    read_meaning(reader, reader->next_word++, &accent);
    return accent;
}

/* NULL if the next word is not timed, or its sound has not arrived. */
static const Mark *next_word(const AccentReader *reader) {
    const Voice *voice = voice_of(reader);
    const Mark *word = voice && reader->next_word < voice->timed_words
                           ? voice->marks.words.items[reader->next_word]
                           : NULL;
    return word && word->time < voice->length ? word : NULL;
}

bool accents_read(AccentReader *reader, BmlTime until, Accent *accent) {
    BmlTime delay = reader->playback ? playback_last_pause(reader->playback).delay : 0;
    until = later(until - reader->start - delay, 0);
    const Mark *word = next_word(reader);
    /* The sound counts by itself where the words leave a long gap, which a breath does not fill. */
    BmlTime wordless_until = word ? word->time - longest_word : BML_NEVER;
    search(reader, earlier(until, wordless_until));
    bool is_wordless = reader->nucleus_count > 0 && reader->nuclei->peak < wordless_until;
    if (!is_wordless && !(word && word->time < until)) {
        return false;
    }
    *accent = is_wordless ? syllable_accent(reader) : word_accent(reader, word);
    accent->pause = reader->last_end ? accent->start - reader->last_end : pause_between_sentences;
    Boundary by_pause = accent->pause >= pause_between_sentences ? BOUNDARY_SENTENCE
                        : accent->pause >= pause_between_phrases ? BOUNDARY_PHRASE
                                                                 : BOUNDARY_NONE;
    accent->before = (Boundary)later(accent->before, by_pause);
    reader->last_end = later(reader->last_end, accent->end);
    return true;
}
