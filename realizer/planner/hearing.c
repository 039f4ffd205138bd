#include "realizer/planner/hearing.h"

#include "bml/speech/prosody.h"

/* What it plans belongs to no block, and is stopped under this number. */
static const uint64_t own_block = UINT64_MAX;

/* The refusal in hearing_add names these. */
static const BmlTime longest_backlog = 600 * BML_SECOND;
enum { MAX_COMING = 3000 };

/* Listeners nod a few tenths of a second into a pause (Ward and Tsukahara, 2000). */
static const BmlTime pause_before_nod = MILLISECONDS(260), pause_after_turn = MILLISECONDS(1100);

/* How much voice it takes to be noticed, to earn a nod, and to need thinking about. */
static const BmlTime least_noticed = MILLISECONDS(120), least_between_nods = MILLISECONDS(650),
                     least_thought_about = MILLISECONDS(300);

static const BmlTime thinking_time = MILLISECONDS(3500);

typedef struct VoiceDetector {
    Audio audio;
    Prosody prosody;
    size_t samples; /* so far */
} VoiceDetector;

void hearing_init(Hearing *hearing, LowPriority *low, uint64_t seed) {
    *hearing = (Hearing){{low, seed, RANDOM_HEARING, .block = own_block, .last_start = FOREVER},
                         .next_event = BML_NEVER};
    hearing_stop(hearing);
}

void hearing_clear(Hearing *hearing) {
    if (hearing->detector) {
        audio_clear(&hearing->detector->audio);
    }
    free(hearing->detector);
    free(hearing->activity.items);
    free(hearing->coming.items);
}

/* ---- From sound to activity ---- */

static const BmlTime frame = MILLISECONDS(20);

static int64_t milliseconds_heard(const VoiceDetector *detector) {
    return duration_of_samples(detector->samples, detector->prosody.sample_rate) / BML_MILLISECOND;
}

/* Fills `activity` in whole milliseconds, so that its text in a recording is exact. */
static void detect_voice(VoiceDetector *detector, const Samples *samples, Numbers *activity) {
    size_t frame_samples = samples_in(frame, detector->prosody.sample_rate);
    int64_t run_start = milliseconds_heard(detector);
    const int16_t *end = samples->items + samples->count;
    ARRAY_PUSH(*activity, 0);
    for (const int16_t *next = samples->items; next < end;) {
        int64_t frame_start = milliseconds_heard(detector);
        const int16_t *frame_end = next + earlier((int64_t)frame_samples, end - next);
        detector->samples += (size_t)(frame_end - next);
        while (prosody_read(&detector->prosody, &next, frame_end, &(Syllable){0})) {
        }
        BmlTime last_sound = detector->prosody.last_sound;
        bool is_voice = last_sound > 0 && last_sound > prosody_time(&detector->prosody) - frame;
        if (is_voice != (activity->count % 2 == 0)) {
            ARRAY_PUSH(*activity, 0);
            run_start = frame_start;
        }
        activity->items[activity->count - 1] =
            (float)((double)(milliseconds_heard(detector) - run_start) / 1000);
    }
}

/* Returns false after reporting why the sound cannot be read. */
static bool read_sound(Hearing *hearing, const Chunk *chunk, Numbers *activity, Report *report) {
    hearing->detector =
        hearing->detector ? hearing->detector : memory_allocate(sizeof *hearing->detector);
    VoiceDetector *detector = hearing->detector;
    Audio *audio = &detector->audio;
    audio->sample_rate = 0; /* another microphone may have another */
    if (!audio_accepts(audio, chunk->audio, chunk->is_last, report, NULL)) {
        audio->lacks_header &= !chunk->is_last;
        return false;
    }
    char *fault = audio_add(audio, chunk->audio, chunk->is_last, MAX_DECODED_CHUNK_SECONDS);
    if (audio->samples.count > 0 && audio->sample_rate != detector->prosody.sample_rate) {
        prosody_init(&detector->prosody, audio->sample_rate);
        detector->samples = 0;
    }
    if (audio->samples.count > 0) {
        detect_voice(detector, &audio->samples, activity);
    }
    ARRAY_CLEAR(audio->samples);
    if (fault || chunk->is_last) { /* what follows may be in another format, or else keeps this */
        PcmFormat format = audio->place.format;
        audio_clear(audio);
        audio->place.format = format;
    }
    if (fault) {
        report_add(report, PATH_KEY(NULL, "audio"), "%s", fault);
    }
    bool is_read = fault == NULL;
    free(fault);
    return is_read;
}

/* ---- Taking messages ---- */

static BmlTime run_length(float seconds) {
    return MILLISECONDS(llround(seconds * 1000.0));
}

static BmlTime total_length(const Numbers *activity) {
    BmlTime length = 0;
    ARRAY_FOREACH(seconds, *activity) {
        length += run_length(*seconds);
    }
    return length;
}

/* A microphone's sound that was held up on its way would leave the listener behind for good. So
 * between turns, silence that arrives at its own pace is skipped while there is a backlog. */
static bool should_catch_up(const Hearing *hearing, BmlTime now) {
    BmlTime length = total_length(&hearing->activity);
    return hearing->activity.count == 1 && hearing->next == hearing->coming.count &&
           hearing->turn_end == BML_NEVER && hearing->heard_until > now &&
           now - hearing->arrived >= length / 2;
}

static void queue_activity(Hearing *hearing, BmlTime now) {
    ARRAY_KEEP(span, hearing->coming, span >= hearing->coming.items + hearing->next);
    hearing->next = 0;
    BmlTime time = later(hearing->heard_until, now);
    for (size_t i = 0; i < hearing->activity.count; i++) {
        BmlTime length = run_length(hearing->activity.items[i]);
        if (i % 2 == 1 && length > 0) {
            ARRAY_PUSH(hearing->coming, (Span){time, length});
        }
        time += length;
    }
    if (hearing->was_last) {
        ARRAY_PUSH(hearing->coming, (Span){time, 0});
    }
    hearing->heard_until = time;
    hearing->next_event = now;
}

static bool has_room(const Hearing *hearing, const Numbers *activity, BmlTime now) {
    return later(hearing->heard_until - now, 0) + total_length(activity) <= longest_backlog &&
           hearing->coming.count - hearing->next + activity->count / 2 <= MAX_COMING;
}

bool hearing_add(Hearing *hearing, const BmlMessage *message, BmlTime now, Report *report) {
    const Chunk *chunk = &message->chunk;
    Numbers activity = {0};
    bool has_sound = chunk->audio.bytes.length > 0 || (hearing->detector && chunk->is_last);
    if (has_sound && !read_sound(hearing, chunk, &activity, report)) {
        free(activity.items);
        return false;
    }
    ARRAY_FOREACH(seconds, message->activity) {
        ARRAY_PUSH(activity, *seconds);
    }
    if (!has_room(hearing, &activity, now)) {
        free(activity.items);
        report_add(report, NULL,
                   "this is past the limit of ten minutes, or 3000 stretches of voice, that are "
                   "yet to be heard");
        return false;
    }
    free(hearing->activity.items);
    hearing->activity = activity;
    hearing->was_last = chunk->is_last;
    if (chunk->is_last || !should_catch_up(hearing, now)) {
        queue_activity(hearing, now);
    }
    hearing->arrived = now;
    return true;
}

/* ---- Reacting ---- */

static void set_state(Hearing *hearing, State state) {
    hearing->state = state;
    life_attend(&hearing->writer.low->body->life, state);
}

static void end_turn(Hearing *hearing) {
    hearing->talked = hearing->talked_at_nod = 0;
    hearing->nod_due = hearing->turn_end = BML_NEVER;
}

void hearing_stop(Hearing *hearing) {
    ARRAY_CLEAR(hearing->coming);
    hearing->next = 0;
    hearing->heard_until = 0;
    hearing->next_event = hearing->thinking_end = BML_NEVER;
    end_turn(hearing);
    set_state(hearing, STATE_NONE);
}

static void hear_voice(Hearing *hearing, Span voice) {
    hearing->talked += voice.duration;
    hearing->nod_due = span_end(voice) + pause_before_nod;
    hearing->turn_end = span_end(voice) + pause_after_turn;
    if (hearing->talked >= least_noticed) {
        if (hearing->state == STATE_THINKING) {
            low_priority_stop(hearing->writer.low, own_block, hearing->writer.now);
        }
        hearing->thinking_end = BML_NEVER;
        set_state(hearing, STATE_LISTENING);
    }
}

/* A listener's nod goes down first. The more has been said, the likelier it is to be a double one.
 */
static void nod(Hearing *hearing) {
    const BmlTime swing = MILLISECONDS(190);
    const BmlTime recovery = MILLISECONDS(260);
    const float seconds_for_double_nod = 4;
    PlanWriter *writer = &hearing->writer;
    BmlTime said = hearing->talked - hearing->talked_at_nod;
    hearing->nod_due = BML_NEVER;
    if (said < least_between_nods) {
        return;
    }
    int repetition = plan_chance(writer, (float)time_to_seconds(said) / seconds_for_double_nod);
    BmlTime start = plan_earliest(writer);
    BmlTime relax = start + (repetition > 0 ? 4 * swing : swing);
    plan_head(
        writer,
        (HeadMove){HEAD_TILT_FORWARD, plan_between(writer, 0.2F, 0.3F), .repetition = repetition},
        (PlannedTimes){start, start + swing, .relax = relax, relax + recovery});
    hearing->talked_at_nod = hearing->talked;
}

static void think(Hearing *hearing) {
    const BmlTime turn = MILLISECONDS(500);
    const BmlTime look = MILLISECONDS(2200);
    PlanWriter *writer = &hearing->writer;
    if (hearing->talked >= least_thought_about) {
        BmlTime start = plan_earliest(writer);
        plan_look_away(
            writer,
            life_thinks_to_left(&writer->low->body->life) ? DIRECTION_WORD_UP_LEFT
                                                          : DIRECTION_WORD_UP_RIGHT,
            0.2F, (PlannedTimes){start, start + turn, .relax = start + look, start + look + turn});
        hearing->thinking_end = writer->now + thinking_time;
        set_state(hearing, STATE_THINKING);
    } else if (hearing->state == STATE_LISTENING) {
        set_state(hearing, STATE_NONE);
    }
    end_turn(hearing);
}

void hearing_update(Hearing *hearing, BmlTime now) {
    bool is_speaking = mouth_has_voice(&hearing->writer.low->body->mouth);
    if (now < hearing->next_event && !(is_speaking && hearing->state)) {
        return;
    }
    hearing->writer.now = now;
    for (;
         hearing->next < hearing->coming.count && hearing->coming.items[hearing->next].start <= now;
         hearing->next++) {
        Span voice = hearing->coming.items[hearing->next];
        if (voice.duration > 0) {
            hear_voice(hearing, voice);
        } else {
            hearing->turn_end = earlier(hearing->turn_end, now + pause_before_nod);
        }
    }
    if (hearing->next == hearing->coming.count) {
        ARRAY_CLEAR(hearing->coming);
        hearing->next = 0;
    }
    if (is_speaking) { /* what the microphone picks up may be the character's own voice */
        end_turn(hearing);
        low_priority_stop(hearing->writer.low, own_block, now);
        hearing->thinking_end = now;
    }
    if (hearing->nod_due <= now) {
        nod(hearing);
    }
    if (hearing->turn_end <= now) {
        think(hearing);
    }
    if (hearing->thinking_end <= now) {
        hearing->thinking_end = BML_NEVER;
        set_state(hearing, STATE_NONE);
    }
    BmlTime next_voice = hearing->next < hearing->coming.count
                             ? hearing->coming.items[hearing->next].start
                             : BML_NEVER;
    hearing->next_event = earlier(earlier(next_voice, hearing->nod_due),
                                  earlier(hearing->turn_end, hearing->thinking_end));
}
