#include "bml/json/read_speech.h"

#include "base/text.h"
#include "bml/json/read_chunk.h"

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
    BehaviourFields *fields = &entry->fields;
    Phones phones = fields->behaviour.speech.phones = phonemes_lower(&fields->transcript);
    BmlTime length = phones.items[phones.count - 1].end;
    if (length > MAX_SYNC_SECONDS * BML_SECOND) {
        return reader_refuse(entry->reader, entry->path,
                             "this speech lasts %g seconds, past the limit of %d",
                             time_to_seconds(length), MAX_SYNC_SECONDS);
    }
    warn_of_odd_text(entry, fields->transcript.text);
    entry_end_after(entry, length);
    return true;
}

/* ---- Voices ---- */

static bool add_chunk(Entry *entry, Voice *voice, const Chunk *chunk) {
    const char *refusal = voice_refusal(voice, chunk);
    if (refusal) {
        return reader_refuse(entry->reader, entry->path, "%s", refusal);
    }
    voice_add(voice, chunk, 0, entry->reader.report, entry->path);
    return true;
}

static void warn_of_foreign_letters(Entry *entry, const SayText *say_text) {
    ARRAY_FOREACH(word, say_text->words) {
        for (const char *next = *word; *next; next += character_length(next)) {
            const uint32_t first_foreign = 0x370; /* Greek, after the last of the accents */
            if (code_point(next) >= first_foreign && char_class(code_point(next)) >= CHAR_LETTER) {
                report_add(entry->reader.report, PATH_OF(entry, "say"),
                           "the voice speaks only English, and passes over the letters of \"%s\"; "
                           "\"audio\" takes speech in any language",
                           excerpt(*word).text);
                return;
            }
        }
    }
}

static void warn_of_long_words(Entry *entry, const SayText *say_text) {
    ARRAY_FOREACH(word, say_text->words) {
        if ((*word)[say_text_spoken_bytes(*word)]) {
            report_add(entry->reader.report, PATH_OF(entry, "say"),
                       "only the first %zu bytes of \"%s\" are spoken",
                       say_text_spoken_bytes(*word), excerpt(*word).text);
        }
    }
}

static void warn_of_repeated_marks(Entry *entry, const SayText *say_text) {
    Marks marks = {0};
    ARRAY_FOREACH(mark, say_text->marks) {
        if (!marks_add_mark(&marks, mark->id)) {
            report_add(entry->reader.report, PATH_OF(entry, "say"),
                       "the speech already has a point named \"%s\"; this mark is passed over",
                       excerpt(mark->id).text);
        }
    }
    marks_clear(&marks);
}

static bool read_say_text(Entry *entry, SayText *say_text) {
    const char *refusal =
        say_text_read(entry->fields.say, say_text, entry->reader.report, PATH_OF(entry, "say"));
    if (refusal) {
        return reader_refuse(entry->reader, PATH_OF(entry, "say"), "%s", refusal);
    }
    warn_of_repeated_marks(entry, say_text);
    return true;
}

/* A text with no word in it, such as "...", is over at once. */
static bool finish_text(Entry *entry, VoiceSpec *voice_spec) {
    warn_of_foreign_letters(entry, &voice_spec->say_text);
    warn_of_long_words(entry, &voice_spec->say_text);
    if (voice_spec->say_text.words.count == 0) {
        voice_spec->voice = voice_create(&voice_spec->say_text, SOURCE_TIMINGS);
        return add_chunk(entry, voice_spec->voice, &(Chunk){.is_last = true});
    }
    voice_spec->synthesizer = entry->context->synthesizer;
    if (!voice_spec->synthesizer.call) {
        report_add(entry->reader.report, PATH_OF(entry, "say"),
                   "there is no voice here, so this is mouthed in silence");
    }
    return true;
}

/* A speech whose audio or timings come from the client. */
static bool finish_given(Entry *entry, VoiceSpec *voice_spec) {
    BehaviourFields *fields = &entry->fields;
    fields->chunk.is_last = !fields->is_stream;
    if (fields->say && voice_spec->say_text.marks.count == 0) {
        report_add(entry->reader.report, PATH_OF(entry, "say"),
                   "beside audio, timings or a stream, \"say\" is not spoken and only places "
                   "marks, of which it has none");
    }
    Voice *voice = voice_create(&voice_spec->say_text, voice_spec->source);
    if (!fields->is_stream) {
        voice_spec->voice = voice;
        return add_chunk(entry, voice, &fields->chunk);
    }
    const char *refusal = voice_refusal(voice, &fields->chunk);
    voice_destroy(voice);
    voice_spec->chunk = fields->chunk;
    fields->chunk = (Chunk){0};
    return !refusal || reader_refuse(entry->reader, entry->path, "%s", refusal);
}

static VoiceSource source_of(const BehaviourFields *fields) {
    if (fields->is_stream || fields->chunk.audio.data) {
        return fields->is_silent ? SOURCE_TIMINGS : SOURCE_AUDIO;
    }
    return chunk_has_timings(&fields->chunk) ? SOURCE_TIMINGS : SOURCE_TEXT;
}

bool entry_finish_speech(Entry *entry) {
    BehaviourFields *fields = &entry->fields;
    VoiceSource source = source_of(fields);
    if (source == SOURCE_TEXT && !fields->say) {
        return fields->transcript.text ? finish_letters(entry)
                                       : reader_refuse(entry->reader, PATH_OF(entry, "text"),
                                                       "\"text\" is missing; a speech needs it, or "
                                                       "\"say\", \"audio\", timings or \"stream\"");
    }
    if (fields->transcript.text) {
        report_add(entry->reader.report, PATH_OF(entry, "text"),
                   "\"text\" is for mouthing phoneme letters, and has no effect on a voice");
    }
    VoiceSpec *voice_spec = fields->behaviour.speech.voice_spec =
        memory_allocate(sizeof *voice_spec);
    *voice_spec = (VoiceSpec){source, .reports_words = fields->reports_words};
    entry_end_after(entry, 0);
    return chunk_finish(entry->reader, &fields->chunk, entry->path) &&
           (!fields->say || read_say_text(entry, &voice_spec->say_text)) &&
           (source == SOURCE_TEXT ? finish_text : finish_given)(entry, voice_spec);
}
