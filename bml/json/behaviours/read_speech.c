/* A speech behaviour: phoneme letters to mouth, a text to say, or a voice that the message brings.
 */
#include "bml/json/behaviours/entry.h"
#include "bml/json/fields/clips.h"
#include "bml/text.h"

/* ---- Phoneme letters ---- */

static void warn_of_odd_text(Entry *entry, const char *text) {
    const char *unknown = phonemes_find_unknown(text);
    if (phonemes_look_like_prose(text)) {
        report_add(
            entry->reader.report, PATH_OF(entry, "text"),
            "this looks like a sentence, and is mouthed letter by letter; \"text\" takes "
            "one-letter ARPABET phonemes, as in \"hElo wRld\", and \"say\" speaks a sentence");
    } else if (unknown) {
        report_add(entry->reader.report, PATH_OF(entry, "text"),
                   "the first character of \"%s\" is not a one-letter ARPABET phoneme; the mouth "
                   "rests on such characters",
                   excerpt(unknown).text);
    }
}

static bool finish_letters(Entry *entry) {
    Draft *draft = &entry->draft;
    Phones phones = draft->behaviour.speech.phones = phonemes_lower(&draft->transcript);
    BmlTime length = phones.items[phones.count - 1].end;
    if (length > MAX_SYNC_SECONDS * BML_SECOND) {
        return reader_refuse(entry->reader, entry->path,
                             "this speech lasts %g seconds, past the limit of %d",
                             time_to_seconds(length), MAX_SYNC_SECONDS);
    }
    warn_of_odd_text(entry, draft->transcript.text);
    entry_end_after(entry, length);
    return true;
}

/* ---- Voices ---- */

static bool add_clip(Entry *entry, Voice *voice, const Clip *clip) {
    const char *refusal = voice_refusal(voice, clip);
    if (refusal) {
        return reader_refuse(entry->reader, entry->path, "%s", refusal);
    }
    voice_add(voice, clip, 0, entry->reader.report, entry->path);
    return true;
}

/* What stands in for a synthesizer: the words, at an ordinary pace, with no sound. */
static Clip mouth_sentence(const char *sentence) {
    const BmlTime breath = MILLISECONDS(300);
    Clip clip = {0};
    BmlTime time = 0;
    for (const char *next = sentence; *next; next += *next == '\t') {
        char *word = memory_checked(strndup(next, strcspn(next, "\t")));
        BmlTime end = time + writing_usual_duration(word);
        ARRAY_PUSH(clip.tiers[TIER_WORDS], (Timed){word, time, end, STRESS_UNKNOWN});
        time = end;
        next += strlen(word);
    }
    ARRAY_PUSH(clip.tiers[TIER_WORDS],
               (Timed){memory_copy_text(""), time, time + breath, STRESS_NONE});
    return clip;
}

static bool synthesize(Entry *entry, Voicing *voicing) {
    Clip (*speak)(const char *) = entry->language->synthesize;
    if (!speak) {
        report_add(entry->reader.report, PATH_OF(entry, "say"),
                   "there is no voice here, so this is mouthed in silence");
    }
    voicing->voice = voice_create(&voicing->prose, speak ? SOURCE_TEXT : SOURCE_TIMINGS);
    size_t count = voicing->prose.sentence_ends.count;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < count; i++) {
        char *sentence = prose_sentence(&voicing->prose, i);
        Clip clip = (speak ? speak : mouth_sentence)(sentence);
        clip.is_relative = true;
        clip.is_last = i + 1 == count;
        is_whole = add_clip(entry, voicing->voice, &clip);
        clip_clear(&clip);
        free(sentence);
    }
    return is_whole;
}

static void warn_of_foreign_letters(Entry *entry, const Prose *prose) {
    ARRAY_FOREACH(word, prose->words) {
        for (const char *next = *word; *next; next += character_length(next)) {
            const uint32_t first_foreign = 0x370; /* Greek, after the last of the accents */
            if (code_point(next) >= first_foreign &&
                writing_kind(code_point(next)) >= SIGN_LETTER) {
                report_add(entry->reader.report, PATH_OF(entry, "say"),
                           "the voice speaks only English, and passes over the letters of \"%s\"; "
                           "\"audio\" takes speech in any language",
                           excerpt(*word).text);
                return;
            }
        }
    }
}

static void warn_of_long_words(Entry *entry, const Prose *prose) {
    ARRAY_FOREACH(word, prose->words) {
        if ((*word)[prose_spoken_bytes(*word)]) {
            report_add(entry->reader.report, PATH_OF(entry, "say"),
                       "only the first %zu bytes of \"%s\" are spoken", prose_spoken_bytes(*word),
                       excerpt(*word).text);
        }
    }
}

static void warn_of_repeated_marks(Entry *entry, const Prose *prose) {
    Marks marks = {0};
    ARRAY_FOREACH(mark, prose->marks) {
        if (!marks_add_mark(&marks, mark->id)) {
            report_add(entry->reader.report, PATH_OF(entry, "say"),
                       "the speech already has a point named \"%s\"; this mark is passed over",
                       excerpt(mark->id).text);
        }
    }
    marks_clear(&marks);
}

static bool read_prose(Entry *entry, Prose *prose) {
    const char *refusal =
        prose_read(entry->draft.say, prose, entry->reader.report, PATH_OF(entry, "say"));
    if (refusal) {
        return reader_refuse(entry->reader, PATH_OF(entry, "say"), "%s", refusal);
    }
    warn_of_repeated_marks(entry, prose);
    return true;
}

/* A text with no word in it, such as "...", is over at once. */
static bool finish_text(Entry *entry, Voicing *voicing) {
    warn_of_foreign_letters(entry, &voicing->prose);
    warn_of_long_words(entry, &voicing->prose);
    if (voicing->prose.words.count == 0) {
        voicing->voice = voice_create(&voicing->prose, SOURCE_TIMINGS);
        return add_clip(entry, voicing->voice, &(Clip){.is_last = true});
    }
    return entry->language->synthesizes_later || synthesize(entry, voicing);
}

static bool finish_given(Entry *entry, Voicing *voicing) {
    Draft *draft = &entry->draft;
    draft->clip.is_last = !draft->is_stream;
    if (draft->say && voicing->prose.marks.count == 0) {
        report_add(entry->reader.report, PATH_OF(entry, "say"),
                   "beside audio, timings or a stream, \"say\" is not spoken and only places "
                   "marks, of which it has none");
    }
    Voice *voice = voice_create(&voicing->prose, voicing->source);
    if (!draft->is_stream) {
        voicing->voice = voice;
        return add_clip(entry, voice, &draft->clip);
    }
    const char *refusal = voice_refusal(voice, &draft->clip);
    voice_destroy(voice);
    voicing->clip = draft->clip;
    draft->clip = (Clip){0};
    return !refusal || reader_refuse(entry->reader, entry->path, "%s", refusal);
}

static VoiceSource source_of(const Draft *draft) {
    if (draft->is_stream || draft->clip.audio.data) {
        return draft->is_silent ? SOURCE_TIMINGS : SOURCE_AUDIO;
    }
    return clip_has_timings(&draft->clip) ? SOURCE_TIMINGS : SOURCE_TEXT;
}

bool entry_finish_speech(Entry *entry) {
    Draft *draft = &entry->draft;
    VoiceSource source = source_of(draft);
    if (source == SOURCE_TEXT && !draft->say) {
        return draft->transcript.text ? finish_letters(entry)
                                      : reader_refuse(entry->reader, PATH_OF(entry, "text"),
                                                      "\"text\" is missing; a speech needs it, or "
                                                      "\"say\", \"audio\", timings or \"stream\"");
    }
    if (draft->transcript.text) {
        report_add(entry->reader.report, PATH_OF(entry, "text"),
                   "\"text\" is for mouthing phoneme letters, and has no effect on a voice");
    }
    Voicing *voicing = draft->behaviour.speech.voicing = memory_allocate(sizeof *voicing);
    *voicing = (Voicing){source, .reports_words = draft->reports_words};
    entry_end_after(entry, 0);
    return clip_finish(entry->reader, &draft->clip, entry->path) &&
           (!draft->say || read_prose(entry, &voicing->prose)) &&
           (source == SOURCE_TEXT ? finish_text : finish_given)(entry, voicing);
}
