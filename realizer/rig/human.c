/* The built-in body: an adult of 1.72 m. Tables give the left half, in millimetres. */
#include "realizer/rig/rig.h"

#include "bml/memory.h"

typedef struct {
    short x, y, z;
} Millimetres;

typedef struct {
    Site site, mirror; /* `mirror` is its twin on the right, if it has one */
    Millimetres point;
    Millimetres outward;
    struct {
        short aside, behind;
    } near, far; /* the flanks: L and LL from the point, and the same for R and RR */
} SiteRow;

// clang-format off
static const Millimetres centre_line[JOINT_LEFT_LEG] = {
    [JOINT_HIPS] = {0, 960, 0},     [JOINT_SPINE] = {0, 1040, 0},
    [JOINT_CHEST] = {0, 1160, 0},   [JOINT_UPPER_CHEST] = {0, 1290, -5},
    [JOINT_NECK] = {0, 1455, -15},  [JOINT_HEAD] = {0, 1545, 0},
    [JOINT_LEFT_EYE] = {32, 1615, 75}, [JOINT_RIGHT_EYE] = {-32, 1615, 75},
    [JOINT_JAW] = {0, 1560, 20},
};

static const Millimetres leg[LEG_JOINT_COUNT] = {
    {88, 910, 0}, {88, 495, 5}, {88, 75, -20}, {88, 20, 110},
};

static const Millimetres arm[ARM_JOINT_COUNT] = {
    {25, 1410, -15}, {170, 1410, -15}, {460, 1410, -15}, {715, 1410, -15},
    {737, 1402,   5}, {768, 1402,  36}, {791, 1402,  59}, /* thumb */
    {805, 1410,   7}, {847, 1410,   7}, {872, 1410,   7},
    {808, 1410, -15}, {854, 1410, -15}, {882, 1410, -15},
    {803, 1410, -35}, {845, 1410, -35}, {872, 1410, -35},
    {794, 1410, -54}, {827, 1410, -54}, {847, 1410, -54}, /* little finger */
};

static const Millimetres fingertips[FINGER_COUNT] = {
    {811, 1402, 79}, {894, 1410, 7}, {905, 1410, -15}, {894, 1410, -35}, {867, 1410, -54},
};

#define ONE(name) SITE_##name, SITE_NONE
#define TWO(name) SITE_##name##_LEFT, SITE_##name##_RIGHT
#define FORWARD {0, 0, 1}

static const SiteRow head_sites[] = {
    {ONE(HEAD),          {  0, 1600, 105}, FORWARD,   {55, 25}, {150, 50}},
    {ONE(HEAD_TOP),      {  0, 1722,  15}, {0, 2, 1}, {35,  0}, {130,  0}},
    {ONE(FOREHEAD),      {  0, 1670,  92}, FORWARD,   {42, 13}, {140, 40}},
    {ONE(EYEBROWS_LINE), {  0, 1638,  98}, FORWARD,   {35,  7}, {140, 40}},
    {TWO(EYEBROW),       { 35, 1638,  91}, FORWARD,   {18,  3}, { 90, 10}},
    {ONE(EYES_LINE),     {  0, 1615,  98}, FORWARD,   {32,  8}, {140, 40}},
    {TWO(EYE),           { 32, 1615,  90}, FORWARD,   {18,  3}, { 90, 10}},
    {TWO(EAR),           { 82, 1605,   0}, {3, 0, 1}, { 8,  0}, { 16,  0}},
    {TWO(EARLOBE),       { 74, 1575,   3}, {3, 0, 1}, { 8,  0}, { 16,  0}},
    {TWO(CHEEK),         { 50, 1572,  74}, {1, 0, 2}, {14,  0}, { 80,  0}},
    {ONE(NOSE),          {  0, 1580, 118}, FORWARD,   {18, 18}, {130, 50}},
    {ONE(BELOW_NOSE),    {  0, 1560, 102}, FORWARD,   {20,  8}, {130, 40}},
    {ONE(MOUTH),         {  0, 1543, 101}, FORWARD,   {27, 14}, {130, 40}},
    {ONE(CHIN),          {  0, 1510,  92}, FORWARD,   {26, 14}, {120, 40}},
    {ONE(UNDER_CHIN),    {  0, 1494,  66}, {0, -2, 3}, {26, 14}, {120, 20}},
};

static const SiteRow trunk_sites[] = {
    {ONE(NECK),          {  0, 1465,  42}, FORWARD,   { 35, 15}, {150,  0}},
    {ONE(SHOULDER_TOP),  {  0, 1440,  48}, {0, 1, 3}, {120, 35}, {260, 35}},
    {ONE(SHOULDER_LINE), {  0, 1400,  75}, FORWARD,   {110, 12}, {260, 20}},
    {TWO(SHOULDER),      {150, 1400,  52}, FORWARD,   { 40,  0}, {120,  0}},
    {ONE(CHEST),         {  0, 1300, 116}, FORWARD,   { 90, 10}, {240, 40}},
    {ONE(STOMACH),       {  0, 1130, 108}, FORWARD,   { 80, 16}, {230, 40}},
    {ONE(BELOW_STOMACH), {  0, 1000, 106}, FORWARD,   { 85, 14}, {240, 40}},
    {ONE(NEUTRAL),       {  0,  955, 150}, FORWARD,   {165,  0}, {280, 40}},
};
// clang-format on

static Vector metres(Millimetres point) {
    return scale(VECTOR(point.x, point.y, point.z), 0.001F);
}

static void place_both_sides(const Millimetres *table, int count, Vector *left, Vector *right) {
    for (int i = 0; i < count; i++) {
        left[i] = metres(table[i]);
        right[i] = mirrored(left[i]);
    }
}

static void place_flanks(Landmark flanked[FLANK_COUNT], Landmark centre, const SiteRow *row) {
    Vector near = metres((Millimetres){row->near.aside, 0, (short)-row->near.behind});
    Vector far = metres((Millimetres){row->far.aside, 0, (short)-row->far.behind});
    const Vector offsets[FLANK_COUNT] = {
        [FLANK_L] = near, [FLANK_LL] = far, [FLANK_R] = mirrored(near), [FLANK_RR] = mirrored(far)};
    for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
        flanked[flank] = centre;
        flanked[flank].point = add(centre.point, offsets[flank]);
    }
}

static void place_sites(Anatomy *anatomy, const SiteRow *rows, size_t count, bool on_head) {
    for (const SiteRow *row = rows; row < rows + count; row++) {
        Landmark left = {metres(row->point), unit(metres(row->outward)), on_head};
        place_flanks(anatomy->sites[row->site], left, row);
        if (row->mirror) {
            Landmark right = {mirrored(left.point), mirrored(left.outward), on_head};
            place_flanks(anatomy->sites[row->mirror], right, row);
        }
    }
}

BmlRig *bml_rig_create_human(void) {
    Anatomy anatomy = {
        .finger_radius = 0.009F, .trunk_half_width = 0.15F, .trunk_half_depth = 0.11F};
    Vector *joints = anatomy.joints;
    for (size_t joint = 0; joint < COUNT_OF(centre_line); joint++) {
        joints[joint] = metres(centre_line[joint]);
    }
    place_both_sides(leg, LEG_JOINT_COUNT, &joints[JOINT_LEFT_LEG], &joints[JOINT_RIGHT_LEG]);
    place_both_sides(arm, ARM_JOINT_COUNT, &joints[JOINT_LEFT_ARM], &joints[JOINT_RIGHT_ARM]);
    place_both_sides(fingertips, FINGER_COUNT, anatomy.fingertips[0], anatomy.fingertips[1]);
    place_sites(&anatomy, head_sites, COUNT_OF(head_sites), true);
    place_sites(&anatomy, trunk_sites, COUNT_OF(trunk_sites), false);
    return rig_create(&anatomy);
}
