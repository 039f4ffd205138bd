#include "realizer/rig/sites.h"

#include "base/math/curves.h"

/* The heights that all others are reckoned from. */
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

/* The half-widths that distances from the middle are shares of. */
typedef enum { OF_OUTLINE, OF_EYES, OF_SHOULDERS } Gauge;

typedef struct {
    Site site, mirror; /* `mirror` is its twin on the right, if it has one */
    Level from, to;
    float share; /* of the way between them */
    Gauge gauge;
    float aside, near; /* of the point from the middle, and of its L and R from the point */
    Vector outward;
} SiteRow;

// clang-format off
#define ONE(name) SITE_##name, SITE_NONE
#define TWO(name) SITE_##name##_LEFT, SITE_##name##_RIGHT
#define ON(level) AT_##level, AT_##level, 0
#define FORWARD {{0, 0, 1}}

static const SiteRow head_rows[] = {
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
};

static const SiteRow trunk_rows[] = {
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
static const Vector rest_from_shoulder = {{0.08F, -0.99F, 0.19F}};
static const float rest_clearance = 0.1F, rest_far_aside = 0.21F, rest_far_behind = 0.07F;

typedef struct {
    Anatomy *anatomy;
    float levels[LEVEL_COUNT];
    float eye_aside, shoulder_aside, arm_length;
    Vector shoulder; /* the left one of a body made symmetrical */
} Layout;

/* Positive to the left. */
static const float flank_signs[FLANK_COUNT] = {
    [FLANK_L] = 1, [FLANK_LL] = 1, [FLANK_R] = -1, [FLANK_RR] = -1};

static bool is_far(Flank flank) {
    return flank == FLANK_LL || flank == FLANK_RR;
}

static void place_on_front(const Layout *layout, const SiteRow *row, bool on_head, Side side) {
    const Volume *volume = on_head ? &layout->anatomy->head : &layout->anatomy->trunk;
    float height = mix(layout->levels[row->from], layout->levels[row->to], row->share);
    float outline = volume_half_width(volume, height);
    float gauge = (float[]){outline, layout->eye_aside, layout->shoulder_aside}[row->gauge];
    float aside = row->aside * gauge;
    float widest = fmaxf(outline, on_head ? volume_half_width(volume, layout->levels[AT_MOUTH])
                                          : layout->shoulder_aside);
    float far = widest + clearance * layout->arm_length - aside;
    Landmark *flanked = layout->anatomy->sites[side == SIDE_LEFT ? row->site : row->mirror];
    for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
        float offset = flank_signs[flank] * (is_far(flank) ? far : row->near * gauge);
        flanked[flank] =
            (Landmark){volume_front(volume, height, (side == SIDE_LEFT ? aside : -aside) + offset),
                       in_arm_space(unit(row->outward), side), on_head};
    }
}

static void place_rows(const Layout *layout, const SiteRow *rows, size_t count, bool on_head) {
    for (const SiteRow *row = rows; row < rows + count; row++) {
        place_on_front(layout, row, on_head, SIDE_LEFT);
        if (row->mirror) {
            place_on_front(layout, row, on_head, SIDE_RIGHT);
        }
    }
}

/* `near` and `far` are the offsets of L and LL. */
static void place_flanked(Landmark flanked[FLANK_COUNT], Landmark centre, Vector near, Vector far) {
    for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
        Vector offset = flank == FLANK_NONE ? (Vector){0} : (Vector[]){near, far}[is_far(flank)];
        flanked[flank] = centre;
        flanked[flank].point =
            add(centre.point, flank_signs[flank] < 0 ? mirrored(offset) : offset);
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
    flanked[side == SIDE_LEFT ? FLANK_R : FLANK_L].point =
        volume_point(head, height, sign * DEGREES(80));
    flanked[side == SIDE_LEFT ? FLANK_RR : FLANK_LL].point =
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

/* The highest that a volume is as wide as `half_width`, but no lower than `floor`. */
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

/* The hands hang beside the thighs, and further out round a stout body. */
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

static Layout measure(Anatomy *anatomy, Features features) {
    const Vector *left = &anatomy->joints[JOINT_LEFT_ARM];
    const Vector *right = &anatomy->joints[JOINT_RIGHT_ARM];
    Layout layout = {
        anatomy,
        {features.under_chin, features.chin, features.mouth, features.nose, features.eyes,
         anatomy->head.top},
        .eye_aside = features.eye_aside,
        .shoulder_aside = fabsf(left[ARM_UPPER].x - right[ARM_UPPER].x) / 2,
        .arm_length = magnitude(subtract(left[ARM_HAND], left[ARM_UPPER])),
    };
    layout.shoulder =
        add_scaled(midpoint(left[ARM_UPPER], right[ARM_UPPER]), X_AXIS, layout.shoulder_aside);
    layout.levels[AT_HIPS] = anatomy->joints[JOINT_LEFT_LEG].y;
    layout.levels[AT_SHOULDERS] = layout.shoulder.y;
    layout.levels[AT_COLLAR] =
        fminf(height_of_width(&anatomy->trunk, 0.8F * layout.shoulder_aside, layout.shoulder.y),
              fmaxf(features.under_chin, layout.shoulder.y));
    return layout;
}

void sites_lay_out(Anatomy *anatomy, FaceHints hints) {
    Layout layout = measure(anatomy, features_find(&anatomy->head, hints));
    place_rows(&layout, head_rows, COUNT_OF(head_rows), true);
    place_rows(&layout, trunk_rows, COUNT_OF(trunk_rows), false);
    place_ears(&layout);
    place_crown(&layout);
    place_rest(&layout);
}
