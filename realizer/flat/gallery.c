#include "realizer/flat/gallery.h"

void gallery_init(Gallery *gallery, BmlOptions options) {
    *gallery = (Gallery){.options = options, .temper_event = BML_NEVER, .next_event = BML_NEVER};
    temper_init(&gallery->temper);
}

void gallery_clear(Gallery *gallery) {
    ARRAY_FOREACH(portrait, gallery->portraits) {
        portrait_clear(portrait);
    }
    free(gallery->portraits.items);
}

int gallery_add(Gallery *gallery, const BmlFace *face, BmlTime now) {
    Portrait portrait = portrait_create(face, gallery->options, &gallery->temper, now);
    ARRAY_PUSH(gallery->portraits, portrait);
    gallery->next_event = earlier(gallery->next_event, portrait.next_change);
    return (int)gallery->portraits.count - 1;
}

void gallery_start(Gallery *gallery, const Behaviour *behaviour, const Schedule *schedule) {
    if (temper_start(&gallery->temper, behaviour, schedule)) {
        gallery->temper_event = gallery->next_event = schedule->sync[SYNC_START];
    }
}

void gallery_interrupt(Gallery *gallery, Interruption interruption) {
    temper_interrupt(&gallery->temper, interruption);
    gallery->temper_event = gallery->next_event = interruption.time;
}

void gallery_commit(Gallery *gallery, BmlTime now) {
    if (now < gallery->next_event) {
        return;
    }
    bool has_changed = gallery->temper_event <= now;
    temper_update(&gallery->temper, now);
    gallery->temper_event = gallery->next_event = temper_next_event(&gallery->temper);
    ARRAY_FOREACH(portrait, gallery->portraits) {
        if (has_changed || portrait->next_change <= now) {
            portrait_update(portrait, &gallery->temper, now);
        }
        gallery->next_event = earlier(gallery->next_event, portrait->next_change);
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

void gallery_sample(const Gallery *gallery, int portrait, const Body *body, BmlTime time,
                    BmlLayer *layers) {
    Bearing eyes = attention_sample(&body->host.head.attention, AIM_EYES, time);
    Bearing head = attention_sample(&body->host.head.attention, AIM_HEAD, time);
    float inputs[INPUT_COUNT] = {
        [INPUT_MOOD] = temper_mood(&gallery->temper, time),
        [INPUT_BLINK] = blinks_deliberate(&body->blinks, time),
        [INPUT_GAZE_LEFT] = eyes.left / DEGREES(1),
        [INPUT_GAZE_UP] = eyes.up / DEGREES(1),
        [INPUT_HEAD_LEFT] = head.left / DEGREES(1),
        [INPUT_HEAD_UP] = head.up / DEGREES(1),
        [INPUT_ANIMATION_FRAME] = temper_animation_frame(&gallery->temper, time),
    };
    hear_speech(&body->mouth, time, inputs);
    portrait_sample(&gallery->portraits.items[portrait], &gallery->temper, inputs, time, layers);
}
