/* Tables give the left half, in millimetres. */
#include "realizer/rig/proportions.h"

typedef struct {
    short x, y, z;
} Millimetres;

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

static const CrossSection head_sections[] = {
    {1470,  52,  42,  -62,  42,  0}, {1490,  52,  46,  -62,  46,  0}, {1497,  54,  80,  -62,  84,  0},
    {1510,  58,  89,  -64,  93,  0}, {1543,  64,  93,  -70, 101,  0}, {1562,  68,  92,  -78, 102,  0},
    {1580,  72,  91,  -86, 118, 78}, {1605,  75,  92,  -94, 102, 85}, {1638,  77,  96,  -98,  98,  0},
    {1670,  72,  92,  -92,  92,  0}, {1700,  54,  70,  -68,  70,  0}, {1722,  10,  20,   -5,  20,  0},
};

static const CrossSection trunk_sections[] = {
    { 910, 168,  96, -120,  96,  0}, {1000, 160, 106, -108, 106,  0}, {1130, 146, 108, -100, 108,  0},
    {1300, 158, 116, -115, 116,  0}, {1400, 185,  75, -100,  75,  0}, {1440, 136,  48,  -82,  48,  0},
    {1465,  58,  42,  -64,  42,  0}, {1500,  52,  44,  -62,  44,  0},
};
// clang-format on

static Vector metres(Millimetres point) {
    return scale(VECTOR(point.x, point.y, point.z), 0.001F);
}

Vector default_joint(int joint) {
    assert(joint >= 0 && joint < JOINT_COUNT);
    if (joint < JOINT_LEFT_LEG) {
        return metres(centre_line[joint]);
    }
    if (joint < JOINT_LEFT_ARM) {
        return in_arm_space(metres(leg[(joint - JOINT_LEFT_LEG) % LEG_JOINT_COUNT]),
                            joint < JOINT_RIGHT_LEG ? SIDE_LEFT : SIDE_RIGHT);
    }
    return in_arm_space(metres(arm[joint_in_arm(joint)]),
                        joint < JOINT_RIGHT_ARM ? SIDE_LEFT : SIDE_RIGHT);
}

Vector default_fingertip(Side side, int digit) {
    return in_arm_space(metres(fingertips[digit]), side);
}

/* The head is placed by the eyes, which locate a face better than the head's own joint does. */
void fit_default_head(Anatomy *anatomy, float size) {
    const Vector *joints = anatomy->joints;
    volume_from_sections(&anatomy->head, head_sections, COUNT_OF(head_sections));
    volume_move(&anatomy->head,
                midpoint(default_joint(JOINT_LEFT_EYE), default_joint(JOINT_RIGHT_EYE)),
                midpoint(joints[JOINT_LEFT_EYE], joints[JOINT_RIGHT_EYE]), size, size);
}

void fit_default_trunk(Anatomy *anatomy, float size) {
    const int shoulders[] = {JOINT_LEFT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_UPPER};
    const Vector *joints = anatomy->joints;
    Vector from = midpoint(default_joint(shoulders[0]), default_joint(shoulders[1]));
    Vector to = midpoint(joints[shoulders[0]], joints[shoulders[1]]);
    float tallness = (to.y - joints[JOINT_LEFT_LEG].y) / (from.y - default_joint(JOINT_LEFT_LEG).y);

    /* Riggers put the shoulders at any depth, but the hips in the middle. */
    from.z = default_joint(JOINT_HIPS).z;
    to.z = joints[JOINT_HIPS].z;
    volume_from_sections(&anatomy->trunk, trunk_sections, COUNT_OF(trunk_sections));
    volume_move(&anatomy->trunk, from, to, size, fmaxf(tallness, size / 4));
}
