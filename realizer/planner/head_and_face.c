#include "realizer/planner/head_and_face.h"

/* The head and the face do more than the hands at a low expressivity, as a newsreader's do. */
static float liveliness(const Speaker *speaker) {
    return sqrtf(speaker->expressivity);
}

static float head_size(Speaker *speaker, float low, float high) {
    return plan_between(&speaker->writer, low, high) * speaker->habits.head * liveliness(speaker);
}

/* ---- The head ---- */

/* The head rises a little, and comes down on the accent. */
static void plan_nod(const PlanWriter *writer, float amount, int repetition, BmlTime stroke) {
    const BmlTime rise = MILLISECONDS(210);
    const BmlTime drop = MILLISECONDS(190);
    const BmlTime recovery = MILLISECONDS(380);
    BmlTime relax = stroke + (repetition > 0 ? (2 * repetition + 1) * drop : 0);
    plan_head(writer, (HeadMove){HEAD_NOD, amount, .repetition = repetition},
              (PlannedTimes){stroke - drop - rise, stroke - drop, stroke, relax, relax + recovery});
}

/* A rule's head lexeme. Returns when it is over. */
static BmlTime plan_signal(Speaker *speaker, HeadLexeme lexeme, const Accent *accent) {
    const BmlTime swing = MILLISECONDS(200);
    const BmlTime turn = MILLISECONDS(450);
    const BmlTime hold = MILLISECONDS(550);
    PlanWriter *writer = &speaker->writer;
    BmlTime time = accent->time;
    float size = mix(0.6F, 1, speaker->expressivity) * plan_between(writer, 0.85F, 1.15F);
    if (lexeme == HEAD_NOD) {
        plan_nod(writer, 0.27F * size, 1, time);
    } else if (lexeme == HEAD_SHAKE || lexeme == HEAD_TILT) {
        plan_head(writer,
                  (HeadMove){lexeme, plan_chance(writer, 0.5F) ? 0.24F * size : -0.24F * size,
                             .repetition = 1},
                  (PlannedTimes){time - 2 * swing, time - swing, .relax = time + 3 * swing,
                                 time + 4 * swing});
    } else {
        plan_head(writer, (HeadMove){lexeme, .amount = 0.22F * size},
                  (PlannedTimes){time - turn, time, .relax = time + hold, time + hold + turn});
    }
    return time + hold + swing;
}

static void plan_nods(HeadPlan *plan, Speaker *speaker, const Accent *accent, bool has_stroke) {
    const BmlTime shortest_between_nods = MILLISECONDS(520);
    const float signal_chance = 0.85F;
    const float strong = 0.55F;
    PlanWriter *writer = &speaker->writer;
    if (accent->time < plan->signal_end) {
        return;
    }
    if (accent->rule && accent->rule->head &&
        plan_chance(writer, signal_chance * mix(0.6F, 1, liveliness(speaker)))) {
        plan->signal_end = plan_signal(speaker, accent->rule->head, accent);
    } else if (accent->time >= plan->next_nod && !(accent->rule && accent->rule->negates) &&
               plan_chance(writer, has_stroke                  ? 0.85F
                                   : accent->strength > strong ? 0.22F
                                                               : 0)) {
        float amount =
            head_size(speaker, 0.12F, 0.24F) * (has_stroke ? 0.55F + accent->strength : 0.8F);
        plan_nod(writer, amount, 0, accent->time + plan_seconds(writer, 0, 0.05F));
        plan->next_nod = accent->time + shortest_between_nods;
    }
}

/* Times for a pose that is taken as the accent's word begins, and held for `hold`. */
static PlannedTimes held_from(Speaker *speaker, const Accent *accent, BmlTime hold) {
    BmlTime start = accent->start - plan_seconds(&speaker->writer, 0.15F, 0.35F);
    BmlTime ready = start + plan_seconds(&speaker->writer, 0.45F, 0.7F);
    BmlTime relax = later(ready, speaker_until(speaker, ready + hold, 0));
    return (PlannedTimes){start, ready, .relax = relax,
                          relax + plan_seconds(&speaker->writer, 0.6F, 0.9F)};
}

/* The head changes its pose from one phrase to the next. */
static void plan_pose(HeadPlan *plan, Speaker *speaker, const Accent *accent) {
    static const HeadMove poses[] = {
        {HEAD_TILT_LEFT, .amount = 0.19F},    {HEAD_TILT_RIGHT, .amount = 0.19F},
        {HEAD_ROTATE_LEFT, .amount = 0.17F},  {HEAD_ROTATE_RIGHT, .amount = 0.17F},
        {HEAD_TILT_FORWARD, .amount = 0.12F}, {HEAD_TILT_BACKWARD, .amount = 0.12F},
    };
    size_t index = plan_index(&speaker->writer, COUNT_OF(poses));
    HeadMove pose = poses[poses[index].lexeme == plan->last_pose ? index ^ 1 : index];
    pose.amount *= head_size(speaker, 0.6F, 1.2F);
    PlannedTimes times = held_from(speaker, accent, plan_seconds(&speaker->writer, 0.6F, 1.8F));
    plan_head(&speaker->writer, pose, times);
    plan->last_pose = pose.lexeme;
    plan->next_pose = times.relax;
}

/* ---- The gaze ---- */

/* A speaker looks away to begin a thought, and is back before the turn ends (Kendon, 1967). Returns
 * whether it looks away. */
static bool plan_gaze(HeadPlan *plan, Speaker *speaker, const Accent *accent) {
    static const DirectionWord directions[] = {DIRECTION_WORD_LEFT,      DIRECTION_WORD_RIGHT,
                                               DIRECTION_WORD_DOWN_LEFT, DIRECTION_WORD_DOWN_RIGHT,
                                               DIRECTION_WORD_UP_LEFT,   DIRECTION_WORD_UP_RIGHT};
    const BmlTime back_before_end = MILLISECONDS(1000);
    const BmlTime shortest_contact = MILLISECONDS(1500);
    PlanWriter *writer = &speaker->writer;
    float chance = speaker->habits.looks_away * speaker->expressivity *
                   (accent->before == BOUNDARY_SENTENCE ? 1 : 0.5F);
    PlannedTimes times = held_from(speaker, accent, plan_seconds(writer, 0.2F, 1));
    bool is_addressing = accent->rule && accent->rule->head; /* as a greeting or an answer is */
    if (accent->start < plan->next_look || is_addressing ||
        times.relax + back_before_end > speaker->end || !plan_chance(writer, chance)) {
        return false;
    }
    size_t index = plan_index(writer, COUNT_OF(directions));
    times.end = times.relax + MILLISECONDS(350);
    plan_look_away(writer, directions[index], head_size(speaker, 0.14F, 0.26F), times);
    plan->next_look = times.end + shortest_contact;
    plan->next_pose = times.relax;
    return true;
}

/* ---- The face ---- */

static void plan_brows(HeadPlan *plan, Speaker *speaker, const Accent *accent) {
    const BmlTime rise = MILLISECONDS(200);
    const BmlTime fall = MILLISECONDS(380);
    const float strong = 0.68F;
    PlanWriter *writer = &speaker->writer;
    Lexeme lexeme = accent->rule ? accent->rule->lexeme : LEXEME_NONE;
    float chance = lexeme ? 0.85F
                   : accent->strength > strong && !mood_is_negative(accent->mood)
                       ? 0.5F * liveliness(speaker)
                       : 0;
    if (accent->time < plan->next_lexeme || !plan_chance(writer, chance)) {
        return;
    }
    float amount = (lexeme ? 0.65F : plan_between(writer, 0.3F, 0.55F)) * speaker->habits.face *
                   liveliness(speaker);
    BmlTime relax = lexeme ? accent->end + rise : accent->time + plan_seconds(writer, 0.1F, 0.45F);
    plan_lexeme(writer, lexeme ? lexeme : LEXEME_ARCH, amount,
                (PlannedTimes){accent->time - rise, accent->time, .relax = relax, relax + fall});
    plan->next_lexeme = relax + fall;
}

/* For a while after bad news, politeness brings no smile. After grave news, only an emoji does. */
static Mood mood_for(HeadPlan *plan, const Accent *accent) {
    const BmlTime lasts = MILLISECONDS(8000);
    const float grave_amount = 0.5F;
    Mood mood = accent->mood;
    if (mood_is_negative(mood)) {
        plan->serious_until = accent->end + lasts;
        plan->grave_until = mood.amount >= grave_amount ? plan->serious_until : plan->grave_until;
    }
    BmlTime allowed_from = mood_is_polite(mood)  ? plan->serious_until
                           : mood.is_from_symbol ? 0
                                                 : plan->grave_until;
    return mood.emotion == EMOTION_HAPPINESS && accent->start < allowed_from ? (Mood){0} : mood;
}

/* A smile that later words make wrong is taken over at once. */
static void plan_mood(HeadPlan *plan, Speaker *speaker, const Accent *accent) {
    const BmlTime onset = MILLISECONDS(400);
    const BmlTime lead = MILLISECONDS(250);
    const BmlTime linger = MILLISECONDS(100);
    const BmlTime offset = MILLISECONDS(600);
    Mood mood = mood_for(plan, accent);
    bool is_shown = accent->start < plan->mood_end;
    bool is_same = mood.emotion == plan->mood.emotion;
    if ((is_same && accent->end <= plan->mood_end) || (!mood.emotion && !is_shown)) {
        return;
    }
    BmlTime start = accent->start - lead;
    BmlTime relax =
        later(mood.emotion ? later(accent->mood_end, accent->end) + linger : 0, start + onset);
    relax += speaker->is_live && mood.emotion ? offset : 0;
    plan_emotion(&speaker->writer, mood.emotion ? mood.emotion : EMOTION_NEUTRAL,
                 mood.amount * speaker->habits.face * mix(0.4F, 1, liveliness(speaker)),
                 (PlannedTimes){start, start + onset, .relax = relax, relax + offset});
    plan->mood = mood;
    plan->mood_end = relax;
}

void head_plan_accent(HeadPlan *plan, Speaker *speaker, const Accent *accent, bool has_stroke) {
    bool looks_away = accent->before && plan_gaze(plan, speaker, accent);
    if (!looks_away && accent->start >= plan->next_pose && (accent->before || has_stroke)) {
        plan_pose(plan, speaker, accent);
    }
    plan_nods(plan, speaker, accent, has_stroke);
    plan_brows(plan, speaker, accent);
    plan_mood(plan, speaker, accent);
}
