#include "bml/speech/lips.h"

#include "base/clock.h"

/* A gap shorter than this is only the way from one sound to the next. */
static const BmlTime shortest_silence = MILLISECONDS(100);

/* Until the next sound says otherwise. */
static const BmlTime open_length = MILLISECONDS(200);

static const double first_share = 0.6; /* of a diphthong */
static const float weak_intensity = 0.25F;

static Phone *last_of(const Lips *lips) {
    return lips->phones.count ? &lips->phones.items[lips->phones.count - 1] : NULL;
}

static void cut_at(Lips *lips, BmlTime time) {
    while (lips->phones.count > 0 && last_of(lips)->start >= time) {
        lips->phones.count--;
    }
    if (lips->phones.count > 0) {
        last_of(lips)->end = earlier(last_of(lips)->end, time);
    }
}

static void run_on(Lips *lips, Viseme viseme, BmlTime end, float intensity) {
    BmlTime start = lips->phones.count ? last_of(lips)->end : 0;
    if (end > start) {
        ARRAY_PUSH(lips->phones, (Phone){start, end, viseme, intensity});
    }
}

void lips_cover(Lips *lips, BmlTime length) {
    cut_at(lips, lips->timed);
    bool is_brief = lips->timed > 0 && length - lips->timed < shortest_silence;
    run_on(lips, is_brief ? VISEME_PAUSE : VISEME_HEARD, length, USUAL_INTENSITY);
}

static void lengthen_last(Lips *lips, BmlTime end) {
    cut_at(lips, lips->timed);
    if (lips->phones.count > 0) {
        last_of(lips)->end = lips->timed = later(lips->timed, end);
    }
}

static void add(Lips *lips, Phone phone) {
    if (lips->is_open) {
        lengthen_last(lips, phone.start);
        lips->is_open = false;
    }
    lips->timed = earlier(lips->timed, phone.start);
    lips_cover(lips, phone.start);
    run_on(lips, phone.viseme, phone.end, phone.intensity);
    lips->timed = phone.end;
}

bool lips_admit(Lips *lips, Tier tier) {
    lips->tier = tier > lips->tier ? tier : lips->tier;
    return tier == lips->tier;
}

void lips_add_phones(Lips *lips, const Phone *phones, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add(lips, phones[i]);
    }
}

void lips_add_sound(Lips *lips, Sound sound, BmlTime start, BmlTime end) {
    bool is_open = end == BML_NEVER;
    end = is_open ? start + open_length : end;
    float intensity = sound.is_weak ? weak_intensity : USUAL_INTENSITY;
    if (sound.kind == SOUND_CONTINUED) {
        lengthen_last(lips, end);
    } else if (sound.first == sound.last) {
        add(lips, (Phone){start, end, sound.first, intensity});
    } else {
        BmlTime turn = start + time_scaled(end - start, first_share);
        add(lips, (Phone){start, turn, sound.first, intensity});
        add(lips, (Phone){turn, end, sound.last, intensity});
    }
    lips->is_open = is_open;
}
