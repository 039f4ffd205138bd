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
    {22, 1395, -15}, {165, 1395, -15}, {455, 1395, -15}, {705, 1395, -15},
    {725, 1387,   2}, {755, 1387,  32}, {777, 1387,  54}, /* thumb */
    {794, 1395,   5}, {833, 1395,   5}, {856, 1395,   5},
    {796, 1395, -15}, {839, 1395, -15}, {865, 1395, -15},
    {792, 1395, -34}, {832, 1395, -34}, {857, 1395, -34},
    {785, 1395, -51}, {816, 1395, -51}, {834, 1395, -51}, /* little finger */
};

static const Millimetres fingertips[FINGER_COUNT] = {
    {797, 1387,  74}, {877, 1395,   5}, {887, 1395, -15}, {878, 1395, -34}, {853, 1395, -51},
};

static const CrossSection head_sections[] = {
    {1470,  52,  42,  -62,  42,  0}, {1490,  52,  46,  -62,  46,  0}, {1497,  54,  80,  -62,  84,  0},
    {1510,  58,  89,  -64,  93,  0}, {1543,  64,  93,  -70, 101,  0}, {1562,  68,  92,  -78, 102,  0},
    {1580,  72,  91,  -86, 118, 78}, {1605,  75,  92,  -94, 102, 85}, {1638,  77,  96,  -98,  98,  0},
    {1670,  72,  92,  -92,  92,  0}, {1700,  54,  70,  -68,  70,  0}, {1722,  10,  20,   -5,  20,  0},
};

static const CrossSection trunk_sections[] = {
    { 910, 168,  96, -120,  96,  0}, {1000, 160, 106, -108, 106,  0}, {1130, 146, 108, -100, 108,  0},
    {1290, 156, 116, -115, 116,  0}, {1385, 180,  80, -102,  80,  0}, {1431, 132,  52,  -84,  52,  0},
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
