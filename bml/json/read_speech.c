#include "bml/json/read_speech.h"

#include "bml/speech/voice_input.h"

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

static void warn_of_idle_keys(Entry *entry, const VoiceSpec *spec, const Voice *voice) {
    const VoiceChoice *choice = &spec->choice;
    Report *report = entry->reader.report;
    bool is_given = spec->source == SOURCE_AUDIO || spec->source == SOURCE_TIMINGS;
    if (entry->fields.transcript.text) {
        report_add(report, PATH_OF(entry, "text"),
                   "\"text\" is for mouthing phoneme letters, and has no effect on a voice");
    }
    if (is_given && (*choice->voice || choice->rate > 0)) {
        report_add(report, PATH_OF(entry, *choice->voice ? "voice" : "rate"),
                   "this is for text that is synthesized, and has no effect on audio or timings");
    }
    if (!is_given && !spec->synthesizer.is_set && voice->text.words.count > 0) {
        report_add(report, PATH_OF(entry, "say"),
                   "there is no voice here, so this is mouthed in silence");
    }
    if (is_given && voice->text.words.count > 0 && voice->text.marks.count == 0 &&
        voice_work(voice) != WORK_TRANSCRIPT) {
        report_add(report, PATH_OF(entry, "say"),
                   "%s \"say\" is not spoken and only places marks, of which it has none",
                   voice->can_align ? "beside timings," : "with no aligner, a transcript in");
    }
}

/* A stream's beginning is only checked here, since each playback goes on from it by itself. */
static bool begin_voice(Entry *entry, VoiceSpec *spec, Voice *voice) {
    Reader reader = entry->reader;
    Report found = {0};
    char *fault = NULL;
    Chunk chunk = spec->chunk;
    bool is_valid = voice_accepts(voice, &chunk, &found, entry->path);
    if (!is_valid) {
        reader_refuse(reader, PATH_WHOLE(found.issues.items->path), "%s",
                      found.issues.items->message);
    } else {
        chunk.audio = spec->is_stream ? (AudioPiece){0} : chunk.audio;
        fault = voice_add(voice, &chunk,
                          (ChunkPlace){0, spec->is_stream ? &found : reader.report, entry->path});
    }
    if (fault) {
        is_valid = reader_refuse(reader, PATH_OF(entry, "audio"), "%s", fault);
    }
    free(fault);
    report_clear(&found);
    return is_valid;
}

static bool finish_voice(Entry *entry, VoiceSpec *spec) {
    Voice *voice = voice_create(spec->source, spec->aligner.is_set);
    if (!begin_voice(entry, spec, voice)) {
        voice_destroy(voice);
        return false;
    }
    warn_of_idle_keys(entry, spec, voice);
    VoiceWork work = voice_work(voice);
    spec->mark_count =
        marks_count(&voice->marks) + (work == WORK_TRANSCRIPT ? voice->text.words.count : 0);
    if (spec->is_stream || work == WORK_SYNTHESIS) {
        voice_destroy(voice);
        return true;
    }
    spec->voice = voice;
    free((char *)spec->chunk.audio.bytes.data);
    spec->chunk.audio = (AudioPiece){0};
    if (work == WORK_NONE) {
        chunk_clear(&spec->chunk);
    }
    return true;
}

static VoiceSource source_of(const BehaviourFields *fields) {
    const AudioPiece *audio = &fields->chunk.audio;
    if (fields->is_silent && (fields->is_stream || audio->bytes.data)) {
        return SOURCE_TIMINGS;
    }
    if (fields->is_stream) {
        return audio->format.encoding || audio->format.channels || audio->format.sample_rate ||
                       audio->bytes.length > 0 || chunk_has_timings(&fields->chunk)
                   ? SOURCE_AUDIO
                   : SOURCE_UNKNOWN;
    }
    if (audio->bytes.data) {
        return SOURCE_AUDIO;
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
    VoiceSpec *spec = fields->behaviour.speech.voice_spec = memory_allocate(sizeof *spec);
    *spec = (VoiceSpec){source,
                        .chunk = fields->chunk,
                        .is_stream = fields->is_stream,
                        .reports_words = fields->reports_words,
                        .choice = fields->choice,
                        .synthesizer = entry->context->synthesizer,
                        .aligner = entry->context->aligner};
    spec->has_old_rules = entry->context->has_old_speech_rules;
    spec->source = source == SOURCE_UNKNOWN && spec->has_old_rules ? SOURCE_AUDIO : source;
    fields->chunk = (Chunk){0};
    spec->chunk.say = memory_copy_text(fields->say);
    spec->chunk.audio.decoder = entry->context->decoder;
    spec->chunk.is_last = !spec->is_stream;
    entry_end_after(entry, 0);
    return finish_voice(entry, spec);
}
