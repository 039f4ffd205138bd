/* Coarticulation follows Cohen and Massaro (1993). Each phone pulls each group of articulators
 * towards its target with some dominance, from a little before the phone to a little after it. That
 * average would leave a quick "p" half open, so closures are applied afterwards. */
#include "realizer/speech/viseme_curves.h"

#include "base/math/curves.h"

typedef enum { GROUP_JAW, GROUP_LIPS, GROUP_TONGUE, GROUP_COUNT } Group;

enum { BLENDED_COUNT = MOUTH_VISEMES };

typedef struct {
    unsigned char target[BLENDED_COUNT]; /* percent, at ordinary intensity */
    unsigned char dominance[GROUP_COUNT];
} VisemeRow;

// clang-format off
static const VisemeRow viseme_rows[VISEME_COUNT] = {
    /*                        jaw pucker funnel spread teeth out  up    jaw lips tongue */
    [VISEME_FROM_AUDIO] =         {{ 0},                                   {100, 100, 100}},
    [VISEME_REST] =          {{ 0,    0,    0,     0,    0,   0,  0}, { 80,  60, 100}},
    [VISEME_PAUSE] =         {{ 8,    0,    0,     0,    5,   0,  0}, { 40,  15,  50}},
    [VISEME_OPEN] =          {{52,    0,    0,     8,   25,   0,  0}, {100,  70,  60}},
    [VISEME_MID] =           {{30,    0,    0,    30,   35,   0,  0}, {100,  80,  60}},
    [VISEME_CLOSE] =         {{13,    0,    0,    55,   45,   0,  0}, { 90, 100,  60}},
    [VISEME_ROUNDED] =       {{36,   42,   45,     0,    0,   0,  0}, {100, 100,  60}},
    [VISEME_PURSED] =        {{13,   75,   30,     0,    0,   0,  0}, { 90, 100,  60}},
    [VISEME_LIPS_SHUT] =     {{ 8,    0,    0,     0,    0,   0,  0}, { 50,  20,  50}},
    [VISEME_LIP_TO_TEETH] =  {{10,    0,    0,    10,    0,   0,  0}, { 70,  25,  50}},
    [VISEME_TONGUE_RAISED] = {{19,    0,    0,    10,   28,   0, 70}, { 50,  15, 100}},
    [VISEME_TONGUE_STOP] =   {{11,    0,    0,    16,   40,   0, 50}, { 75,  18, 100}},
    [VISEME_TONGUE_OUT] =    {{18,    0,    0,     8,   32,  32,  0}, { 90,  25, 100}},
    [VISEME_HISS] =          {{ 4,    0,    0,    35,   55,   0, 15}, {100,  35,  80}},
    [VISEME_HUSH] =          {{ 7,   22,   50,     0,   50,   0, 20}, {100,  80,  80}},
    [VISEME_BACK] =          {{17,    0,    0,    14,   32,   0,  0}, { 35,  15,  80}},
    [VISEME_BREATH] =        {{30,    0,    0,     0,    5,   0,  0}, { 20,  15,  30}},
};
// clang-format on

static const Group group_of[BLENDED_COUNT] = {
    [MOUTH_JAW] = GROUP_JAW,          [MOUTH_PUCKER] = GROUP_LIPS,
    [MOUTH_FUNNEL] = GROUP_LIPS,      [MOUTH_SPREAD] = GROUP_LIPS,
    [MOUTH_TEETH] = GROUP_LIPS,       [MOUTH_TONGUE_OUT] = GROUP_TONGUE,
    [MOUTH_TONGUE_UP] = GROUP_TONGUE,
};

/* How long a group takes to pass from one phone to the next. */
static const BmlTime transitions[GROUP_COUNT] = {
    [GROUP_JAW] = MILLISECONDS(150),
    [GROUP_LIPS] = MILLISECONDS(220),
    [GROUP_TONGUE] = MILLISECONDS(110),
};

/* A viseme moves the whole mouth at once, so its weight is this mixture of the groups' weights. */
static const float group_weights[GROUP_COUNT] = {
    [GROUP_JAW] = 0.5F, [GROUP_LIPS] = 0.35F, [GROUP_TONGUE] = 0.15F};

static const BmlTime lip_anticipation = MILLISECONDS(25);
static const BmlTime onset = MILLISECONDS(100), offset = MILLISECONDS(180);

/* A closure outlasts a frame at 24 fps, so that every frame rate shows it. */
static const BmlTime shortest_closure = MILLISECONDS(44);
static const BmlTime closure_ramp = MILLISECONDS(75);

/* The mouth cannot move before the speech starts, so a closure on the first letter is quicker. */
static const BmlTime first_closure_ramp = MILLISECONDS(48);

/* The lower lip needs this long to go between the upper lip and the teeth. */
static const BmlTime closure_change = MILLISECONDS(50);
static const BmlTime unnoticed_delay = MILLISECONDS(25);

/* Two phones that together take less than this are merged, which bounds the work of a frame. */
static const BmlTime shortest_pair = MILLISECONDS(1);

/* A batch has at least this many phones. It is compiled `least_lead` before the first of them. */
enum { PHONES_IN_BATCH = 1024 };
static const BmlTime least_lead = BML_SECOND;

static float gain_of(float intensity) {
    return 0.55F + 0.9F * intensity;
}

static BmlTime middle_of(const Closure *closure) {
    return (closure->from + closure->until) / 2;
}

/* How long to delay `next`. A change between the two kinds of closure may overlap each of them up
 * to its middle, but only if a delay too short to notice does not make room for it. */
static BmlTime delay_after(const Closure *last, const Closure *next) {
    BmlTime change = last->on_teeth == next->on_teeth ? 0 : closure_change;
    BmlTime needed = middle_of(last) + change - middle_of(next);
    BmlTime wanted = change ? last->until + change - next->from : 0;
    return later(later(needed, earlier(wanted, unnoticed_delay)), 0);
}

static void add_closure(VisemeCurves *curves, const Phone *phone) {
    BmlTime length = later((phone->end - phone->start) / 2, shortest_closure);
    BmlTime from = later((phone->start + phone->end - length) / 2, first_closure_ramp);
    Closure closure = {from, from + length, phone->viseme == VISEME_LIP_TO_TEETH};
    if (curves->closures.count > 0) {
        const Closure *last = &curves->closures.items[curves->closures.count - 1];
        BmlTime delay = delay_after(last, &closure);
        if (delay > 2 * closure_ramp) {
            return; /* faster than any lips: leave it out rather than fall behind */
        }
        closure.from += delay;
        closure.until = later(closure.until + delay, last->until);
    }
    ARRAY_PUSH(curves->closures, closure);
}

static Phone source_phone(const VisemeCurves *curves, BmlTime time) {
    BmlTime origin = curves->source.origin;
    Phone phone = *phones_at(&curves->source.phones, origin + time);
    phone.start = later(phone.start - origin, 0);
    phone.end -= origin;
    return phone;
}

static void add_next_phone(VisemeCurves *curves) {
    Phone phone = source_phone(curves, curves->compiled);
    Phone distinct = source_phone(curves, phone.start + shortest_pair - 1);
    curves->compiled = phone.end = later(phone.end, distinct.start);
    ARRAY_PUSH(curves->phones, phone);
    if ((phone.viseme == VISEME_LIPS_SHUT || phone.viseme == VISEME_LIP_TO_TEETH) &&
        phone.start < curves->length) {
        add_closure(curves, &phone);
    }
}

/* Timings may arrive before their audio. Those just past its end still shape the last phones. */
static BmlTime compiled_end(const VisemeCurves *curves) {
    const PhoneRange *source = &curves->source;
    size_t count = source->phones.count;
    return count ? earlier(source->phones.items[count - 1].end - source->origin,
                           curves->length + offset)
                 : 0;
}

BmlTime curves_next_batch(const VisemeCurves *curves) {
    return curves->compiled < compiled_end(curves) ? curves->compiled - least_lead : BML_NEVER;
}

void curves_compile_batch(VisemeCurves *curves, BmlTime time) {
    BmlTime end = compiled_end(curves);
    for (int count = 0; curves->compiled < end &&
                        (count < PHONES_IN_BATCH || curves->compiled < time + 2 * least_lead);
         count++) {
        add_next_phone(curves);
    }
    if (curves->closures.count > 0) {
        const Closure *last = &curves->closures.items[curves->closures.count - 1];
        curves->settles = later(curves->settles, last->until + closure_ramp);
    }
}

VisemeCurves curves_compile(PhoneRange range, BmlTime time) {
    assert(range.end >= range.origin);
    BmlTime length = range.end - range.origin;
    VisemeCurves curves = {range, later(time - least_lead, 0), .length = length,
                           .settles = length + offset};
    curves_compile_batch(&curves, time);
    return curves;
}

void curves_clear(VisemeCurves *curves) {
    free(curves->phones.items);
    free(curves->closures.items);
    *curves = (VisemeCurves){0};
}

/* ---- Sampling ---- */

/* Blends one group's articulators into `mouth`. Returns the fraction that came from
 * `from_audio`. */
static float blend_group(const VisemeCurves *curves, Group group, BmlTime time,
                         const float *from_audio, float *mouth) {
    const Phones *phones = &curves->phones;
    time += group == GROUP_LIPS && curves->source.anticipates ? lip_anticipation : 0;
    BmlTime transition = transitions[group];
    const Phone *last = &phones->items[phones->count - 1];
    float sums[BLENDED_COUNT] = {0};
    float viseme_weights[VISEME_COUNT] = {0};
    float total = 0;
    float begun = 1; /* how far the transition into this phone has got */
    for (const Phone *phone = phones_at(phones, time - transition / 2); begun > 0; phone++) {
        Span leaving = {phone->end - transition / 2, transition};
        float left = phone == last ? 0 : span_smooth_step(leaving, time);
        const VisemeRow *row = &viseme_rows[phone->viseme];
        float pull =
            (begun - left) * (curves->source.anticipates ? (float)row->dominance[group] : 1);
        for (int i = 0; i < BLENDED_COUNT; i++) {
            sums[i] += pull * gain_of(phone->intensity) * (float)row->target[i] / 100;
        }
        viseme_weights[phone->viseme] += pull * gain_of(phone->intensity);
        total += pull;
        begun = left;
    }
    assert(total > 0);
    float audio_pull = viseme_weights[VISEME_FROM_AUDIO];
    viseme_weights[VISEME_FROM_AUDIO] = 0;
    for (int i = 0; from_audio && audio_pull > 0 && i < MOUTH_ACTIVE; i++) {
        *(i < BLENDED_COUNT ? &sums[i] : &viseme_weights[i - BLENDED_COUNT]) +=
            audio_pull * from_audio[i];
    }
    for (int i = 0; i < BLENDED_COUNT; i++) {
        mouth[i] = group_of[i] == group ? sums[i] / total : mouth[i];
    }
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        mouth[MOUTH_VISEMES + viseme] += group_weights[group] * viseme_weights[viseme] / total;
    }
    return audio_pull / total;
}

static float closure_strength(const Closure *closure, BmlTime time) {
    BmlTime ramp = earlier(closure_ramp, closure->from);
    return span_smooth_step((Span){closure->from - ramp, ramp}, time) *
           (1 - span_smooth_step((Span){closure->until, closure_ramp}, time));
}

static void apply_closures(const VisemeCurves *curves, BmlTime time, float *mouth) {
    const Closure *before = curves->closures.items;
    const Closure *after = before + curves->closures.count - 1;
    while (after - before > 1) {
        const Closure *middle = before + (after - before) / 2;
        *(middle_of(middle) <= time ? &before : &after) = middle;
    }
    float strength = maximum(closure_strength(before, time), closure_strength(after, time));
    Span change = {(before->until + after->from - closure_change) / 2, closure_change};
    change.start =
        later(earlier(change.start, middle_of(after) - closure_change), middle_of(before));
    float on_teeth = mix(before->on_teeth, after->on_teeth, span_smooth_step(change, time));
    mouth[MOUTH_SEALED] = strength * (1 - on_teeth);
    mouth[MOUTH_TUCKED] = strength * on_teeth;
}

void curves_prefetch(const VisemeCurves *curves, BmlTime time) {
    const size_t few_phones = 48;
    if (time < curves->settles && curves->phones.count <= few_phones) {
        ARRAY_PREFETCH(curves->phones);
        ARRAY_PREFETCH(curves->closures);
    }
}

void curves_sample(const VisemeCurves *curves, BmlTime time, const float *from_audio,
                   float mouth[ARTICULATOR_COUNT]) {
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        mouth[i] = 0;
    }
    if (curves->phones.count == 0 || time < 0 || time >= curves->settles) {
        return;
    }
    float audio_weight = 1;
    for (Group group = 0; group < GROUP_COUNT; group++) {
        audio_weight = minimum(audio_weight, blend_group(curves, group, time, from_audio, mouth));
    }
    mouth[MOUTH_ACTIVE] = span_smooth_step((Span){0, onset}, time) *
                          (1 - span_smooth_step((Span){curves->length, offset}, time));
    for (int i = 0; i < MOUTH_ACTIVE; i++) {
        mouth[i] *= mouth[MOUTH_ACTIVE];
    }
    if (curves->closures.count > 0) {
        apply_closures(curves, time, mouth);
    }
    float room =
        audio_weight * mouth[MOUTH_ACTIVE] * (1 - mouth[MOUTH_SEALED] - mouth[MOUTH_TUCKED]);
    for (int i = MOUTH_SEALED; from_audio && i <= MOUTH_TUCKED; i++) {
        mouth[i] += room * from_audio[i];
    }
}
