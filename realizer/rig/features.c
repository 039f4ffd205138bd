/* Lengths here are shares of the distance from the mouth up to the eyes, which is as near to a
 * common unit as a person's face, a chibi's and a banana's have. */
#include "realizer/rig/features.h"

#include "base/math/curves.h"

enum { SEARCH_STEPS = 100 };

static const float longest_jaw = 1.5F, shortest_jaw = 0.12F, usual_jaw = 0.7F;
static const float overhang_height = 0.2F, least_overhang = 0.22F;
static const float usual_nose = 0.5F, least_nose = 0.03F;

/* The corner of the chin is what sticks out most in this direction: forward, and further down. */
static const float chin_slope = 1.2F;

/* The chin that a hand touches is this far from that corner to the mouth. */
static const float chin_rise = 0.22F;

typedef struct {
    float low, high;
} Range;

static float profile(const Volume *head, float height) {
    return volume_point(head, height, 0).z;
}

static float step_of(Range range, int step) {
    return mix(range.low, range.high, (float)step / SEARCH_STEPS);
}

/* The height at which the profile, tilted by `slope`, is furthest forward. */
static float peak_of(const Volume *head, Range range, float slope) {
    float best = range.low;
    for (int step = 1; step <= SEARCH_STEPS; step++) {
        float height = step_of(range, step);
        if (profile(head, height) - profile(head, best) > slope * (height - best)) {
            best = height;
        }
    }
    return best;
}

/* Where the profile falls back most within a short way: from the chin to the throat. */
typedef struct {
    Range heights;
    float depth;
} Overhang;

static Overhang overhang_of(const Volume *head, Range range, float unit_length) {
    Overhang best = {{range.low, range.low}, 0};
    for (int step = 0; step <= SEARCH_STEPS; step++) {
        Range heights = {step_of(range, step) - overhang_height * unit_length,
                         step_of(range, step)};
        float depth = profile(head, heights.high) - profile(head, heights.low);
        best = depth > best.depth ? (Overhang){heights, depth} : best;
    }
    return best;
}

static void find_chin(const Volume *head, Features *features) {
    float length = features->eyes - features->mouth;
    Range jaw = {features->mouth - longest_jaw * length, features->mouth - shortest_jaw * length};
    Overhang overhang = overhang_of(head, jaw, length);
    float corner = features->mouth - usual_jaw * length;
    features->under_chin = corner - overhang_height * length;
    if (overhang.depth > least_overhang * length) {
        corner = peak_of(head, (Range){overhang.heights.low, jaw.high}, chin_slope);
        Range underside = {overhang.heights.low, corner};
        float wanted = profile(head, corner) - fminf(overhang.depth / 3, length / 3);
        for (int step = SEARCH_STEPS; step >= 0; step--) {
            features->under_chin = step_of(underside, step);
            if (profile(head, features->under_chin) < wanted) {
                break;
            }
        }
    }
    features->chin = mix(corner, features->mouth, chin_rise);
}

/* A nose stands out from the line between the mouth and the eyes. A painted one does not. */
static float find_nose(const Volume *head, const Features *features) {
    float length = features->eyes - features->mouth;
    float slope = (profile(head, features->eyes) - profile(head, features->mouth)) / length;
    float tip =
        peak_of(head, (Range){features->mouth + length / 4, features->eyes - length / 8}, slope);
    float standing_out =
        profile(head, tip) - profile(head, features->mouth) - slope * (tip - features->mouth);
    return standing_out > least_nose * length ? tip : features->mouth + usual_nose * length;
}

/* With nothing else to go by, the eyes are halfway up from the jaw's underside. */
static FaceHints completed(const Volume *head, FaceHints hints) {
    const float mouth_share = 0.42F; /* of the way from there to the eyes */
    const float eye_share = 0.42F;   /* of the half-width */
    float height = head->top - head->bottom;
    bool has_eyes = hints.eye_height > head->bottom && hints.eye_height < head->top;
    float ceiling =
        has_eyes ? mix(head->bottom, hints.eye_height, 0.6F) : head->bottom + height / 2.5F;
    float jaw = overhang_of(head, (Range){head->bottom, ceiling}, height / 4).heights.high;
    jaw -= overhang_height * height / 8;
    hints.eye_height = has_eyes ? hints.eye_height : (jaw + head->top) / 2;
    if (hints.mouth_height <= head->bottom || hints.mouth_height > hints.eye_height - height / 20) {
        hints.mouth_height = mix(jaw, hints.eye_height, mouth_share);
    }
    if (hints.eye_aside <= 0) {
        hints.eye_aside = eye_share * volume_half_width(head, hints.eye_height);
    }
    return hints;
}

Features features_find(const Volume *head, FaceHints hints) {
    hints = completed(head, hints);
    Features features = {
        .mouth = hints.mouth_height, .eyes = hints.eye_height, .eye_aside = hints.eye_aside};
    find_chin(head, &features);
    features.nose = find_nose(head, &features);
    return features;
}
