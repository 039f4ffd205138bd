#include "realizer/face2d/face_set.h"

#include <assert.h>

void face_set_init(FaceSet *face_set, BmlOptions options) {
    *face_set = (FaceSet){.options = options, .state_event = BML_NEVER, .next_event = BML_NEVER};
    state_inputs_init(&face_set->state);
}

void face_set_clear(FaceSet *face_set) {
    ARRAY_FOREACH(player, face_set->players) {
        face_player_clear(player);
    }
    free(face_set->players.items);
}

int face_set_add(FaceSet *face_set, const BmlFace *face, BmlTime now) {
    FacePlayer player = face_player_create(face, face_set->options, &face_set->state, now);
    ARRAY_PUSH(face_set->players, player);
    face_set->next_event = earlier(face_set->next_event, player.next_change);
    return (int)face_set->players.count - 1;
}

void face_set_start(FaceSet *face_set, const Behaviour *behaviour, const Schedule *schedule) {
    if (state_inputs_start(&face_set->state, behaviour, schedule)) {
        face_set->state_event = face_set->next_event = schedule->sync[SYNC_START];
    }
}

void face_set_interrupt(FaceSet *face_set, Interruption interruption) {
    state_inputs_interrupt(&face_set->state, interruption);
    face_set->state_event = face_set->next_event = interruption.time;
}

void face_set_commit(FaceSet *face_set, BmlTime now) {
    if (now < face_set->next_event) {
        return;
    }
    bool has_changed = face_set->state_event <= now;
    state_inputs_update(&face_set->state, now);
    face_set->state_event = face_set->next_event = state_inputs_next_event(&face_set->state);
    ARRAY_FOREACH(player, face_set->players) {
        if (has_changed || player->next_change <= now) {
            face_player_update(player, &face_set->state, now);
        }
        assert(player->next_change > now);
        face_set->next_event = earlier(face_set->next_event, player->next_change);
    }
}

/* The 3D mouth takes a moment to settle after speech. A 2D face's inputs drop to 0 at once. */
static void sample_speech(const Mouth *mouth, BmlTime time, float *inputs) {
    const float widest_jaw = 0.52F;
    const float roundest_lips = 0.87F;
    if (time >= span_end(mouth_talking(mouth))) {
        return;
    }
    float parts[ARTICULATOR_COUNT];
    mouth_articulate(mouth, time, parts);
    float parted = 1 - parts[MOUTH_SEALED] - parts[MOUTH_TUCKED];
    inputs[INPUT_SPEAKING] = 1;
    inputs[INPUT_MOUTH_OPEN] = clamp(parted * parts[MOUTH_JAW] / widest_jaw, 0, 1);
    inputs[INPUT_MOUTH_ROUND] =
        clamp((parts[MOUTH_PUCKER] + parts[MOUTH_FUNNEL]) / roundest_lips, 0, 1);
}

void face_set_sample(const FaceSet *face_set, int player, const Body *body, BmlTime time,
                     BmlLayer *layers) {
    assert(player >= 0 && (size_t)player < face_set->players.count);
    LookAngles eyes = gaze_sample(&body->spine.head.gaze, AIM_EYES, time);
    LookAngles head = gaze_sample(&body->spine.head.gaze, AIM_HEAD, time);
    float inputs[INPUT_COUNT] = {
        [INPUT_MOOD] = state_inputs_mood(&face_set->state, time),
        [INPUT_BLINK] = blinks_forced_closure(&body->blinks, time),
        [INPUT_GAZE_LEFT] = eyes.left / DEGREES(1),
        [INPUT_GAZE_UP] = eyes.up / DEGREES(1),
        [INPUT_HEAD_LEFT] = head.left / DEGREES(1),
        [INPUT_HEAD_UP] = head.up / DEGREES(1),
        [INPUT_ANIMATION_FRAME] = state_inputs_animation_frame(&face_set->state, time),
    };
    sample_speech(&body->mouth, time, inputs);
    face_player_sample(&face_set->players.items[player], &face_set->state, inputs, time, layers);
}
