#include "realizer/face/expression.h"

#include "realizer/face/recipes.h"

/* Each costs time in every frame. The warning in play_lexeme names this number. */
enum { MAX_PLAYING = 256 };

/* The shortest time in which a muscle goes from rest to full strength. */
#define FULL_CONTRACTION MILLISECONDS(100)
static const BmlTime shortest_sweep = MILLISECONDS(400), overshoot_duration = MILLISECONDS(250);

static const MoveTiming timing = {
    .min_duration = MILLISECONDS(20),
    .per_unit = FULL_CONTRACTION - MILLISECONDS(20),
    .interrupt_duration = MILLISECONDS(300),
};

void expression_init(Expression *expression) {
    *expression = (Expression){0};
    channel_init(&expression->emotion, ANCHOR_COUNT, &timing);
}

void expression_clear(Expression *expression) {
    free(expression->playing.items);
    free(expression->baselines.items);
}

static int rank_of(Lexeme lexeme, Side side) {
    return (int)lexeme * (SIDE_BOTH + 1) + (int)side;
}

/* Finds or adds a baseline. They are sorted, so that the rounding of their sum does not depend on
 * when finished ones were freed. */
static LexemeBaseline *baseline_for(Expression *expression, LexemeUse use) {
    int rank = rank_of(use.lexeme, use.side);
    size_t place = 0;
    ARRAY_FOREACH(baseline, expression->baselines) {
        if (rank_of(baseline->lexeme, baseline->side) == rank) {
            return baseline;
        }
        place += rank_of(baseline->lexeme, baseline->side) < rank;
    }
    ARRAY_PUSH(expression->baselines, (LexemeBaseline){0});
    LexemeBaseline *baseline = &expression->baselines.items[place];
    memmove(baseline + 1, baseline, (expression->baselines.count - 1 - place) * sizeof *baseline);
    *baseline = (LexemeBaseline){.lexeme = use.lexeme, .side = use.side};
    channel_init(&baseline->amount, 1, &timing);
    return baseline;
}

static void free_ended_lexemes(Expression *expression, BmlTime now) {
    if (now < expression->first_end) {
        return;
    }
    ARRAY_KEEP(lexeme, expression->playing, fade_end(&lexeme->fade) > now);
    expression->first_end = BML_NEVER;
    ARRAY_FOREACH(lexeme, expression->playing) {
        expression->first_end = earlier(expression->first_end, fade_end(&lexeme->fade));
    }
}

static const char *play_lexeme(Expression *expression, LexemeUse use, float overshoot,
                               const Schedule *schedule) {
    free_ended_lexemes(expression, schedule->sync[SYNC_START]);
    if (expression->playing.count == MAX_PLAYING) {
        return "a lexeme is ignored: it is past the limit of 256 face lexemes that play at once";
    }
    float peak = fabsf(use.amount) * (1 + overshoot);
    Fade fade = fade_of(schedule, time_scaled(FULL_CONTRACTION, maximum(peak, 1)));
    ARRAY_PUSH(expression->playing, (PlayingLexeme){use, fade, overshoot});
    expression->first_end = earlier(expression->first_end, fade_end(&fade));
    return NULL;
}

/* Shifts to zero whatever part of the baseline expression `face` does not set. */
static void clear_baseline(Expression *expression, const Face *face, const Schedule *schedule) {
    static const float zeros[ANCHOR_COUNT] = {0};
    if (!face->emotion && !face->valaro.given) {
        channel_start(&expression->emotion, zeros, schedule);
    }
    ARRAY_FOREACH(baseline, expression->baselines) {
        bool stays = false;
        ARRAY_FOREACH(use, face->lexemes) {
            stays |= use->lexeme == baseline->lexeme && use->side == baseline->side;
        }
        if (!stays) {
            channel_start(&baseline->amount, zeros, schedule);
        }
    }
}

static LexemeUse mirrored_use(LexemeUse use) {
    use.side = use.side == SIDE_LEFT ? SIDE_RIGHT : use.side == SIDE_RIGHT ? SIDE_LEFT : use.side;
    for (const ActionUnit *unit = action_units; unit->number; unit++) {
        if (unit->left != unit->right && (use.lexeme == unit->left || use.lexeme == unit->right)) {
            use.lexeme = use.lexeme == unit->left ? unit->right : unit->left;
            break;
        }
    }
    return use;
}

bool expression_is_shifted(const Expression *expression) {
    bool is_shifted = false;
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        is_shifted |= expression->emotion.rest[i] != 0;
    }
    ARRAY_FOREACH(baseline, expression->baselines) {
        is_shifted |= baseline->amount.rest[0] != 0;
    }
    return is_shifted;
}

const char *expression_start(Expression *expression, const Face *face, const Schedule *schedule) {
    if (face->replaces_base && schedule->shift) {
        clear_baseline(expression, face, schedule);
    }
    if (face->emotion || face->valaro.given) {
        float weights[ANCHOR_COUNT];
        emotion_weights(face, weights);
        channel_start(&expression->emotion, weights, schedule);
    }
    const char *warning = NULL;
    ARRAY_FOREACH(written, face->lexemes) {
        LexemeUse use = face->is_mirrored ? mirrored_use(*written) : *written;
        use.amount *= 1 + face->size_change;
        if (schedule->shift) {
            channel_start(&baseline_for(expression, use)->amount, &use.amount, schedule);
        } else if (!warning) {
            warning = play_lexeme(expression, use, face->overshoot, schedule);
        }
    }
    return warning;
}

void expression_interrupt(Expression *expression, Interruption interruption) {
    channel_interrupt(&expression->emotion, interruption);
    ARRAY_FOREACH(baseline, expression->baselines) {
        channel_interrupt(&baseline->amount, interruption);
        channel_update(&baseline->amount, interruption.time);
    }
    ARRAY_FOREACH(lexeme, expression->playing) {
        fade_interrupt(&lexeme->fade, interruption, timing.interrupt_duration);
    }
    expression->first_end =
        earlier(expression->first_end, interruption.time + timing.interrupt_duration);
}

void expression_prune(Expression *expression, BmlTime now) {
    free_ended_lexemes(expression, now);
    if (expression->playing.count == 0) {
        ARRAY_CLEAR(expression->playing);
    }
    ARRAY_KEEP(baseline, expression->baselines,
               baseline->amount.rest[0] != 0 || channel_settles(&baseline->amount) > now);
    if (expression->baselines.count == 0) {
        ARRAY_CLEAR(expression->baselines);
    }
}

BmlTime expression_settles(const Expression *expression) {
    BmlTime time = channel_settles(&expression->emotion);
    ARRAY_FOREACH(lexeme, expression->playing) {
        time = later(time, fade_end(&lexeme->fade));
    }
    ARRAY_FOREACH(baseline, expression->baselines) {
        time = later(time, channel_settles(&baseline->amount));
    }
    return time;
}

static float sweep_of(const Fade *fade, BmlTime time) {
    BmlTime peak = span_end(fade->rise);
    return span_smooth_step((Span){peak, later(fade->fall.start - peak, shortest_sweep)}, time);
}

void expression_sample(const Expression *expression, const FaceMap *face, BmlTime time,
                       float controls[CONTROL_COUNT]) {
    const float midway = 0.5F;
    float weights[ANCHOR_COUNT];
    track_sample(&expression->emotion.track, time, ANCHOR_COUNT, weights);
    bool has_emotion = false;
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        has_emotion |= weights[i] != 0;
    }
    if (!has_emotion && expression->baselines.count == 0 && expression->playing.count == 0) {
        return;
    }
    Blend blend = {0};
    if (has_emotion) {
        emotion_blend(weights, face->has_emotion_preset, &controls[CONTROL_EMOTIONS], &blend);
    }
    ARRAY_FOREACH(baseline, expression->baselines) {
        LexemeUse use = {baseline->lexeme, baseline->side, 0};
        track_sample(&baseline->amount.track, time, 1, &use.amount);
        lexeme_blend(use, midway, &blend);
    }
    ARRAY_FOREACH(lexeme, expression->playing) {
        LexemeUse use = lexeme->use;
        Span settling = {span_end(lexeme->fade.rise), overshoot_duration};
        use.amount *= fade_at(&lexeme->fade, time) *
                      (1 + lexeme->overshoot * (1 - span_smooth_step(settling, time)));
        lexeme_blend(use, sweep_of(&lexeme->fade, time), &blend);
    }
    blend_resolve(&blend, controls);
}
