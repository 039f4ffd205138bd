#include "realizer/rig/sites.h"

/* The reference heights. Each site lies between two of them. Those of the head come first. */
typedef enum {
    AT_UNDER_CHIN,
    AT_CHIN,
    AT_MOUTH,
    AT_NOSE,
    AT_EYES,
    AT_CROWN,
    AT_HIPS,
    AT_SHOULDERS,
    AT_COLLAR,
    LEVEL_COUNT
} Level;

/* ---- Finding the chin, the mouth, the nose and the eyes on the head's profile ----
 * Lengths here are fractions of the distance from the mouth up to the eyes, which is the nearest
 * thing to a common unit for a person's face, a chibi's and a banana's. */

enum { SEARCH_STEPS = 100 };

static const float longest_jaw = 1.5F, shortest_jaw = 0.12F, usual_jaw = 0.7F;
static const float overhang_height = 0.2F, least_overhang = 0.22F;
static const float usual_nose = 0.5F, least_nose = 0.03F;

/* The corner of the chin is the point that sticks out most in a direction this far down for each
 * unit forward. */
static const float chin_slope = 1.2F;

/* The CHIN site is this fraction of the way from that corner up to the mouth. */
static const float chin_rise = 0.22F;

typedef struct {
    float low, high;
} Range;

/* The z of the middle of the face. */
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

/* The short range over which the profile recedes most, which is from the chin to the throat. */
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

/* Sets AT_CHIN and AT_UNDER_CHIN. */
static void find_chin(const Volume *head, float mouth, float eyes, float levels[LEVEL_COUNT]) {
    float length = eyes - mouth;
    Range jaw = {mouth - longest_jaw * length, mouth - shortest_jaw * length};
    Overhang overhang = overhang_of(head, jaw, length);
    float corner = mouth - usual_jaw * length;
    levels[AT_UNDER_CHIN] = corner - overhang_height * length;
    if (overhang.depth > least_overhang * length) {
        corner = peak_of(head, (Range){overhang.heights.low, jaw.high}, chin_slope);
        Range underside = {overhang.heights.low, corner};
        float wanted = profile(head, corner) - fminf(overhang.depth / 3, length / 3);
        for (int step = SEARCH_STEPS; step >= 0; step--) {
            levels[AT_UNDER_CHIN] = step_of(underside, step);
            if (profile(head, levels[AT_UNDER_CHIN]) < wanted) {
                break;
            }
        }
    }
    levels[AT_CHIN] = mix(corner, mouth, chin_rise);
}

/* A nose stands out from the line between the mouth and the eyes. A painted one does not. */
static float find_nose(const Volume *head, float mouth, float eyes) {
    float length = eyes - mouth;
    float slope = (profile(head, eyes) - profile(head, mouth)) / length;
    float tip = peak_of(head, (Range){mouth + length / 4, eyes - length / 8}, slope);
    float standing_out = profile(head, tip) - profile(head, mouth) - slope * (tip - mouth);
    return standing_out > least_nose * length ? tip : mouth + usual_nose * length;
}

/* Guesses the hints that are missing or implausible. The eyes go halfway from the jaw to the
 * crown. */
static FaceHints complete_hints(const Volume *head, FaceHints hints) {
    const float mouth_fraction = 0.42F; /* of the way from the jaw to the eyes */
    const float eye_fraction = 0.42F;   /* of the half-width */
    float height = head->top - head->bottom;
    bool has_eyes = hints.eye_height > head->bottom && hints.eye_height < head->top;
    float ceiling =
        has_eyes ? mix(head->bottom, hints.eye_height, 0.6F) : head->bottom + height / 2.5F;
    float jaw = overhang_of(head, (Range){head->bottom, ceiling}, height / 4).heights.high;
    jaw -= overhang_height * height / 8;
    hints.eye_height = has_eyes ? hints.eye_height : (jaw + head->top) / 2;
    if (hints.mouth_height <= head->bottom || hints.mouth_height > hints.eye_height - height / 20) {
        hints.mouth_height = mix(jaw, hints.eye_height, mouth_fraction);
    }
    if (hints.eye_aside <= 0) {
        hints.eye_aside = eye_fraction * volume_half_width(head, hints.eye_height);
    }
    return hints;
}

/* ---- Placing the sites ---- */

/* The half-width that a site's sideways distances are measured in. */
typedef enum { OF_OUTLINE, OF_EYES, OF_SHOULDERS } WidthUnit;

typedef struct {
    Site site, mirror; /* `mirror` is the same site on the right, if there is one */
    Level from, to;
    float fraction; /* of the way between them */
    WidthUnit width_unit;
    float aside, near; /* the distance from the middle to the site, and on to its L and R */
    Vector outward;
} SiteRow;

// clang-format off
#define ONE(name) SITE_##name, SITE_NONE
#define TWO(name) SITE_##name##_LEFT, SITE_##name##_RIGHT
#define ON(level) AT_##level, AT_##level, 0
#define FORWARD {{0, 0, 1}}

static const SiteRow site_rows[] = {
    {ONE(HEAD),          AT_NOSE, AT_EYES, 0.6F,        OF_OUTLINE, 0,     0.68F, FORWARD},
    {ONE(FOREHEAD),      AT_EYES, AT_CROWN, 0.45F,      OF_OUTLINE, 0,     0.56F, FORWARD},
    {ONE(EYEBROWS_LINE), AT_EYES, AT_CROWN, 0.21F,      OF_EYES,    0,     1.1F,  FORWARD},
    {TWO(EYEBROW),       AT_EYES, AT_CROWN, 0.21F,      OF_EYES,    1.1F,  0.55F, FORWARD},
    {ONE(EYES_LINE),     ON(EYES),                      OF_EYES,    0,     1,     FORWARD},
    {TWO(EYE),           ON(EYES),                      OF_EYES,    1,     0.55F, FORWARD},
    {TWO(CHEEK),         AT_MOUTH, AT_EYES, 0.32F,      OF_OUTLINE, 0.68F, 0.19F, {{1, 0, 2}}},
    {ONE(NOSE),          ON(NOSE),                      OF_EYES,    0,     0.55F, FORWARD},
    {ONE(BELOW_NOSE),    AT_MOUTH, AT_NOSE, 0.4F,       OF_EYES,    0,     0.6F,  FORWARD},
    {ONE(MOUTH),         ON(MOUTH),                     OF_OUTLINE, 0,     0.42F, FORWARD},
    {ONE(CHIN),          ON(CHIN),                      OF_OUTLINE, 0,     0.42F, FORWARD},
    {ONE(UNDER_CHIN),    ON(UNDER_CHIN),                OF_OUTLINE, 0,     0.42F, {{0, -2, 3}}},

    {ONE(NECK),          AT_COLLAR, AT_UNDER_CHIN, 0.5F, OF_EYES,      0,     1.1F,  FORWARD},
    {ONE(SHOULDER_TOP),  ON(COLLAR),                     OF_SHOULDERS, 0,     0.7F,  {{0, 1, 3}}},
    {ONE(SHOULDER_LINE), AT_HIPS, AT_SHOULDERS, 0.95F,   OF_SHOULDERS, 0,     0.65F, FORWARD},
    {TWO(SHOULDER),      AT_HIPS, AT_SHOULDERS, 0.95F,   OF_SHOULDERS, 0.88F, 0.24F, FORWARD},
    {ONE(CHEST),         AT_HIPS, AT_SHOULDERS, 0.77F,   OF_OUTLINE,   0,     0.57F, FORWARD},
    {ONE(STOMACH),       AT_HIPS, AT_SHOULDERS, 0.44F,   OF_OUTLINE,   0,     0.55F, FORWARD},
    {ONE(BELOW_STOMACH), AT_HIPS, AT_SHOULDERS, 0.18F,   OF_OUTLINE,   0,     0.53F, FORWARD},
};
// clang-format on

/* In arm lengths. LL and RR are in the air, this far clear of the head or the trunk. */
static const float clearance = 0.13F;
static const Vector rest_from_shoulder = {{0.1F, -1, 0.17F}};
static const float rest_clearance = 0.145F, rest_far_aside = 0.21F, rest_far_behind = 0.07F;

typedef struct {
    Anatomy *anatomy;
    float levels[LEVEL_COUNT];
    float eye_aside, shoulder_aside, arm_length;
    Vector shoulder; /* the left shoulder of the body made symmetrical */
} Layout;

/* Positive to the left. */
static const float site_side_signs[SITE_SIDE_COUNT] = {
    [SITE_SIDE_L] = 1, [SITE_SIDE_LL] = 1, [SITE_SIDE_R] = -1, [SITE_SIDE_RR] = -1};

static bool is_far(SiteSide site_side) {
    return site_side == SITE_SIDE_LL || site_side == SITE_SIDE_RR;
}

static void place_on_front(const Layout *layout, const SiteRow *row, Side side) {
    bool on_head = row->from <= AT_CROWN;
    const Volume *volume = on_head ? &layout->anatomy->head : &layout->anatomy->trunk;
    float height = mix(layout->levels[row->from], layout->levels[row->to], row->fraction);
    float outline = volume_half_width(volume, height);
    float width_unit =
        (float[]){outline, layout->eye_aside, layout->shoulder_aside}[row->width_unit];
    float aside = row->aside * width_unit;
    float widest = fmaxf(outline, on_head ? volume_half_width(volume, layout->levels[AT_MOUTH])
                                          : layout->shoulder_aside);
    float far = widest + clearance * layout->arm_length - aside;
    Landmark *flanked = layout->anatomy->sites[side == SIDE_LEFT ? row->site : row->mirror];
    for (SiteSide site_side = SITE_SIDE_NONE; site_side < SITE_SIDE_COUNT; site_side++) {
        float offset =
            site_side_signs[site_side] * (is_far(site_side) ? far : row->near * width_unit);
        flanked[site_side] =
            (Landmark){volume_front(volume, height, (side == SIDE_LEFT ? aside : -aside) + offset),
                       in_arm_space(unit(row->outward), side), on_head};
    }
}

/* `near` and `far` are the offsets of L and LL. */
static void place_flanked(Landmark flanked[SITE_SIDE_COUNT], Landmark centre, Vector near,
                          Vector far) {
    for (SiteSide site_side = SITE_SIDE_NONE; site_side < SITE_SIDE_COUNT; site_side++) {
        Vector offset =
            site_side == SITE_SIDE_NONE ? (Vector){0} : (Vector[]){near, far}[is_far(site_side)];
        flanked[site_side] = centre;
        flanked[site_side].point =
            add(centre.point, site_side_signs[site_side] < 0 ? mirrored(offset) : offset);
    }
}

/* An ear is the widest place on the side of the head. */
static void place_ear(const Layout *layout, Site site, Side side, float height) {
    const Volume *head = &layout->anatomy->head;
    float sign = side == SIDE_LEFT ? 1 : -1;
    Vector ear = volume_point(head, height, sign * GLM_PI_2f);
    for (int spoke = VOLUME_SPOKES / 4; spoke <= VOLUME_SPOKES / 3; spoke++) {
        Vector point = volume_point(head, height, sign * volume_azimuth(spoke));
        ear = sign * point.x > sign * ear.x ? point : ear;
    }
    Vector step = scale(X_AXIS, layout->eye_aside / 4);
    Landmark *flanked = layout->anatomy->sites[site];
    place_flanked(flanked, (Landmark){ear, unit(VECTOR(3 * sign, 0, 1)), true}, step,
                  scale(step, 2));

    /* Towards the middle, they go forward along the cheek and not into the skull. */
    flanked[side == SIDE_LEFT ? SITE_SIDE_R : SITE_SIDE_L].point =
        volume_point(head, height, sign * DEGREES(80));
    flanked[side == SIDE_LEFT ? SITE_SIDE_RR : SITE_SIDE_LL].point =
        volume_point(head, height, sign * DEGREES(68));
}

static void place_ears(const Layout *layout) {
    float ear = mix(layout->levels[AT_NOSE], layout->levels[AT_EYES], 0.7F);
    float lobe = mix(layout->levels[AT_MOUTH], layout->levels[AT_NOSE], 0.9F);
    place_ear(layout, SITE_EAR_LEFT, SIDE_LEFT, ear);
    place_ear(layout, SITE_EAR_RIGHT, SIDE_RIGHT, ear);
    place_ear(layout, SITE_EARLOBE_LEFT, SIDE_LEFT, lobe);
    place_ear(layout, SITE_EARLOBE_RIGHT, SIDE_RIGHT, lobe);
}

/* The greatest height at which a volume is as wide as `half_width`, but no lower than `floor`. */
static float height_of_width(const Volume *volume, float half_width, float floor) {
    int row = VOLUME_ROWS - 1;
    while (row > 0 && volume_row_height(volume, row) > floor &&
           volume_half_width(volume, volume_row_height(volume, row)) < half_width) {
        row--;
    }
    return volume_row_height(volume, row);
}

static void place_crown(const Layout *layout) {
    const Volume *head = &layout->anatomy->head;
    float width = volume_half_width(head, layout->levels[AT_EYES]);
    float drop = head->top - height_of_width(head, width * 0.45F, layout->levels[AT_EYES]);
    place_flanked(layout->anatomy->sites[SITE_HEAD_TOP],
                  (Landmark){volume_centre(head, head->top), unit(VECTOR(0, 2, 1)), true},
                  VECTOR(width * 0.45F, -drop, 0),
                  VECTOR(width + clearance * layout->arm_length, 0, 0));
}

/* The hands hang beside the thighs, and further out round a stout body. From further back, a hand
 * that rose to the head would pass nearer the shoulder, and be slowed by the speed limit. */
static void place_rest(const Layout *layout) {
    const Volume *trunk = &layout->anatomy->trunk;
    Vector rest = add_scaled(layout->shoulder, rest_from_shoulder, layout->arm_length);
    Vector centre = volume_centre(trunk, rest.y);
    Vector spoke = subtract(rest, centre);
    float skin = magnitude(subtract(volume_point(trunk, rest.y, atan2f(spoke.x, spoke.z)), centre));
    rest = add_scaled(centre, unit(spoke),
                      fmaxf(magnitude(spoke), skin + rest_clearance * layout->arm_length));

    Vector near = scale(X_AXIS, rest.x - centre.x);
    Vector far = add_scaled(near, VECTOR(rest_far_aside, 0, -rest_far_behind), layout->arm_length);
    place_flanked(layout->anatomy->sites[SITE_NEUTRAL],
                  (Landmark){subtract(rest, near), Z_AXIS, false}, near, far);
}

static Layout measure(Anatomy *anatomy, FaceHints face) {
    const Vector *left = &anatomy->joints[JOINT_LEFT_ARM];
    const Vector *right = &anatomy->joints[JOINT_RIGHT_ARM];
    Layout layout = {
        anatomy,
        .eye_aside = face.eye_aside,
        .shoulder_aside = fabsf(left[ARM_UPPER].x - right[ARM_UPPER].x) / 2,
        .arm_length = magnitude(subtract(left[ARM_HAND], left[ARM_UPPER])),
    };
    layout.shoulder =
        add_scaled(midpoint(left[ARM_UPPER], right[ARM_UPPER]), X_AXIS, layout.shoulder_aside);
    float *levels = layout.levels;
    find_chin(&anatomy->head, face.mouth_height, face.eye_height, levels);
    levels[AT_MOUTH] = face.mouth_height;
    levels[AT_NOSE] = find_nose(&anatomy->head, face.mouth_height, face.eye_height);
    levels[AT_EYES] = face.eye_height;
    levels[AT_CROWN] = anatomy->head.top;
    levels[AT_HIPS] = anatomy->joints[JOINT_LEFT_LEG].y;
    levels[AT_SHOULDERS] = layout.shoulder.y;
    levels[AT_COLLAR] =
        fminf(height_of_width(&anatomy->trunk, 0.8F * layout.shoulder_aside, layout.shoulder.y),
              fmaxf(levels[AT_UNDER_CHIN], layout.shoulder.y));
    return layout;
}

void sites_lay_out(Anatomy *anatomy, FaceHints hints) {
    Layout layout = measure(anatomy, complete_hints(&anatomy->head, hints));
    for (const SiteRow *row = site_rows; row < site_rows + COUNT_OF(site_rows); row++) {
        place_on_front(&layout, row, SIDE_LEFT);
        if (row->mirror) {
            place_on_front(&layout, row, SIDE_RIGHT);
        }
    }
    place_ears(&layout);
    place_crown(&layout);
    place_rest(&layout);
}
