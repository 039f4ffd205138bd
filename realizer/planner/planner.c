#include "realizer/planner/planner.h"

#include "bml/model/message.h"
#include "bml/model/playback.h"

/* Each step plans whatever could start before the next. */
static const BmlTime step = MILLISECONDS(200);

/* An accent is weighed against those that follow it within this time. */
static const BmlTime lookahead = MILLISECONDS(600);

enum { MAX_QUEUED_ACCENTS = 16 };

typedef struct PlannedSpeech {
    const Block *block;
    unsigned revision; /* of the voice, at the last step */
    AccentReader reader;
    QueuedAccent accents[MAX_QUEUED_ACCENTS];
    size_t count;
} PlannedSpeech;

static Habits draw_habits(uint64_t seed) {
    PlanWriter dice = {.seed = seed, .stream = RANDOM_HABITS};
    Habits habits;
    habits.size = plan_between(&dice, 0.92F, 1.12F);
    habits.tempo = plan_between(&dice, 0.88F, 1.12F);
    habits.height = plan_between(&dice, -0.05F, 0.06F);
    habits.width = plan_between(&dice, -0.03F, 0.02F);
    habits.both_hands = plan_between(&dice, 0.45F, 0.75F);
    habits.drops = plan_between(&dice, 0.45F, 0.9F);
    habits.head = plan_between(&dice, 0.85F, 1.2F);
    habits.face = plan_between(&dice, 0.8F, 1.15F);
    habits.looks_away = plan_between(&dice, 0.45F, 0.85F);
    return habits;
}

void planner_init(Planner *planner, LowPriority *low, uint64_t seed) {
    *planner =
        (Planner){.next_event = BML_NEVER,
                  .speaker = {{low, seed, .stream = RANDOM_PLAN}, draw_habits(seed), .energy = 1}};
}

static void end_speech(Planner *planner) {
    free(planner->speech);
    planner->speech = NULL;
    planner->next_event = BML_NEVER;
}

void planner_clear(Planner *planner) {
    end_speech(planner);
    repertoire_release(planner->built_in);
}

void planner_end_block(Planner *planner, const Block *block) {
    if (planner->speech && planner->speech->block == block) {
        end_speech(planner);
    }
}

/* ---- Starting ---- */

static const Repertoire *repertoire_of(Planner *planner, const Block *block) {
    if (!block->repertoire && !planner->built_in) {
        BmlContext *context = bml_context_create(NULL);
        planner->built_in = repertoire_retain(context->repertoire);
        bml_context_destroy(context);
    }
    return block->repertoire ? block->repertoire : planner->built_in;
}

/* The character's expressivity does not apply to a block that brings its own plan, or to the
 * mouthing of signs. */
static float expressivity_of(const Planner *planner, const Speech *speech, const Block *block) {
    if (speech->expressivity.given || planner->expressivity == 0) {
        return speech->expressivity.given ? speech->expressivity.value : 0;
    }
    bool is_mouthing = !speech->playback && block->script->may_sign;
    return is_mouthing || block_source(block)->low_priority.count > 0 ? 0 : planner->expressivity;
}

void planner_start_speech(Planner *planner, const Speech *speech, const Block *block, BmlTime now) {
    end_speech(planner);
    Speaker *speaker = &planner->speaker;
    speaker->expressivity = expressivity_of(planner, speech, block);
    if (speaker->expressivity == 0) {
        return;
    }
    speaker->repertoire = repertoire_of(planner, block);
    speaker->writer.block = block->serial;
    speaker->writer.sender = block->sender;
    speaker->writer.origin = block->start + block_source(block)->delay;
    planner->speech = memory_allocate(sizeof *planner->speech);
    planner->speech->block = block;
    planner->speech->reader = accents_begin(speech, speaker->repertoire, now);
    planner->head.mood.emotion = EMOTION_COUNT; /* unknown, since it may have been stopped */
    planner->next_event = now;
}

/* ---- Breaths and shifts of weight ---- */

/* People breathe in quickly before a phrase, and out slowly through it. */
static void plan_breath(Planner *planner, const Accent *accent) {
    const BmlTime shortest_pause = MILLISECONDS(250);
    const BmlTime inhalation = MILLISECONDS(420);
    Speaker *speaker = &planner->speaker;
    if (accent->pause >= shortest_pause && accent->start >= planner->next_breath) {
        BmlTime end = speaker_until(
            speaker, accent->start + plan_seconds(&speaker->writer, 1.8F, 2.8F), inhalation);
        plan_body(
            &speaker->writer, BODY_INHALE,
            plan_between(&speaker->writer, 0.6F, 1) * sqrtf(speaker->expressivity),
            (PlannedTimes){accent->start - inhalation, accent->start, .relax = accent->start, end});
        planner->next_breath = end;
    }
}

/* The weight goes to the other leg at a change of topic, for which a sentence stands in. */
static void plan_shift(Planner *planner, const Accent *accent) {
    const BmlTime shortest_speech = MILLISECONDS(1500);
    const BmlTime longest_wait = MILLISECONDS(1200);
    Speaker *speaker = &planner->speaker;
    PlanWriter *writer = &speaker->writer;
    BmlTime due = planner->next_shift + (accent->before ? 0 : longest_wait);
    if (accent->start < due || speaker->end - accent->start < shortest_speech) {
        return;
    }
    bool goes_left =
        planner->last_shift ? planner->last_shift == BODY_SHIFT_RIGHT : plan_chance(writer, 0.5F);
    planner->last_shift = goes_left ? BODY_SHIFT_LEFT : BODY_SHIFT_RIGHT;
    BmlTime start = accent->start - plan_seconds(writer, 0.1F, 0.4F);
    BmlTime ready = start + plan_seconds(writer, 0.9F, 1.4F);
    BmlTime relax = later(ready, speaker_until(speaker,
                                               ready + time_scaled(plan_seconds(writer, 1, 4),
                                                                   2 - speaker->expressivity),
                                               0));
    float amount = plan_between(writer, 0.55F, 1.1F) * speaker->expressivity;
    plan_body(
        writer, planner->last_shift, amount,
        (PlannedTimes){start, ready, .relax = relax, relax + plan_seconds(writer, 1.2F, 1.7F)});
    planner->next_shift = relax;
}

/* ---- Steps ---- */

/* Some phrases are lively and some are quiet, and bad news is told quietly. */
static void change_energy(Speaker *speaker, const Accent *accent) {
    const float inertia = 0.35F;
    const float sad_share = 0.8F;
    float energy = plan_between(&speaker->writer, 0.65F, 1.35F) *
                   (accent->mood.emotion == EMOTION_SADNESS ? sad_share : 1);
    speaker->energy = mix(energy, speaker->energy, inertia);
}

static void plan_first_accent(Planner *planner) {
    PlannedSpeech *speech = planner->speech;
    const Accent *accent = &speech->accents->accent;
    if (accent->before) {
        change_energy(&planner->speaker, accent);
        plan_breath(planner, accent);
    }
    plan_shift(planner, accent);
    bool has_stroke =
        strokes_plan_accent(&planner->strokes, &planner->speaker, speech->accents, speech->count);
    head_plan_accent(&planner->head, &planner->speaker, accent, has_stroke);
    memmove(speech->accents, speech->accents + 1, --speech->count * sizeof *speech->accents);
}

static void read_accents(Planner *planner, BmlTime until) {
    PlannedSpeech *speech = planner->speech;
    while (speech->count < MAX_QUEUED_ACCENTS &&
           accents_read(&speech->reader, until, &speech->accents[speech->count].accent)) {
        speech->accents[speech->count++].luck = plan_between(&planner->speaker.writer, 0, 1);
    }
}

static void take_step(Planner *planner, BmlTime now) {
    PlannedSpeech *speech = planner->speech;
    Speaker *speaker = &planner->speaker;
    const VoicePlayback *playback = speech->reader.playback;
    bool is_complete = !playback || playback->voice->is_complete;
    BmlTime known_end = accents_known_end(&speech->reader);
    BmlTime horizon = now + step + LONGEST_PREPARATION;
    speaker->writer.now = now;
    speaker->writer.last_start =
        is_complete ? known_end : later(known_end, plan_earliest(&speaker->writer));
    speaker->end = is_complete ? known_end : BML_NEVER;
    speaker->is_live = !is_complete && known_end < now + LONGEST_PREPARATION;
    speaker->is_seated = body_is_low(speaker->writer.low->body);
    speech->revision = playback ? playback->voice->revision : 0;
    for (read_accents(planner, horizon + lookahead);
         speech->count > 0 && speech->accents->accent.start <= horizon;
         read_accents(planner, horizon + lookahead)) {
        plan_first_accent(planner);
    }
    hands_plan_rests(&planner->strokes.hands, speaker, now + step);
    planner->next_event = now + step < speaker->end ? now + step : BML_NEVER;
}

void planner_update(Planner *planner, BmlTime now) {
    const PlannedSpeech *speech = planner->speech;
    if (!speech) {
        return;
    }
    const VoicePlayback *playback = speech->reader.playback;
    if (planner->next_event <= now || (playback && playback->voice->revision != speech->revision)) {
        take_step(planner, now);
    }
}
