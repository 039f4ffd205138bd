#include "realizer/face2d/face_set.h"

void face_set_init(FaceSet *face_set, BmlOptions options) {
    *face_set = (FaceSet){.options = options, .temper_event = BML_NEVER, .next_event = BML_NEVER};
    temper_init(&face_set->temper);
}

void face_set_clear(FaceSet *face_set) {
    ARRAY_FOREACH(portrait, face_set->portraits) {
        portrait_clear(portrait);
    }
    free(face_set->portraits.items);
}

int face_set_add(FaceSet *face_set, const BmlFace *face, BmlTime now) {
    Portrait portrait = portrait_create(face, face_set->options, &face_set->temper, now);
    ARRAY_PUSH(face_set->portraits, portrait);
    face_set->next_event = earlier(face_set->next_event, portrait.next_change);
    return (int)face_set->portraits.count - 1;
}

void face_set_start(FaceSet *face_set, const Behaviour *behaviour, const Schedule *schedule) {
    if (temper_start(&face_set->temper, behaviour, schedule)) {
        face_set->temper_event = face_set->next_event = schedule->sync[SYNC_START];
    }
}

void face_set_interrupt(FaceSet *face_set, Interruption interruption) {
    temper_interrupt(&face_set->temper, interruption);
    face_set->temper_event = face_set->next_event = interruption.time;
}

void face_set_commit(FaceSet *face_set, BmlTime now) {
    if (now < face_set->next_event) {
        return;
    }
    bool has_changed = face_set->temper_event <= now;
    temper_update(&face_set->temper, now);
    face_set->temper_event = face_set->next_event = temper_next_event(&face_set->temper);
    ARRAY_FOREACH(portrait, face_set->portraits) {
        if (has_changed || portrait->next_change <= now) {
            portrait_update(portrait, &face_set->temper, now);
        }
        face_set->next_event = earlier(face_set->next_event, portrait->next_change);
    }
}

/* The 3D mouth takes a moment to settle after speech. A flat one is its own again at once. */
static void hear_speech(const Mouth *mouth, BmlTime time, float *inputs) {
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

void face_set_sample(const FaceSet *face_set, int portrait, const Body *body, BmlTime time,
                     BmlLayer *layers) {
    LookAngles eyes = attention_sample(&body->spine.head.attention, AIM_EYES, time);
    LookAngles head = attention_sample(&body->spine.head.attention, AIM_HEAD, time);
    float inputs[INPUT_COUNT] = {
        [INPUT_MOOD] = temper_mood(&face_set->temper, time),
        [INPUT_BLINK] = blinks_deliberate(&body->blinks, time),
        [INPUT_GAZE_LEFT] = eyes.left / DEGREES(1),
        [INPUT_GAZE_UP] = eyes.up / DEGREES(1),
        [INPUT_HEAD_LEFT] = head.left / DEGREES(1),
        [INPUT_HEAD_UP] = head.up / DEGREES(1),
        [INPUT_ANIMATION_FRAME] = temper_animation_frame(&face_set->temper, time),
    };
    hear_speech(&body->mouth, time, inputs);
    portrait_sample(&face_set->portraits.items[portrait], &face_set->temper, inputs, time, layers);
}
