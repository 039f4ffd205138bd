/* The built-in body: an ordinary adult's skeleton under the character that web/character makes.
 * The cross-sections are that model's own, and a test checks that the two agree. */
#include "realizer/rig/proportions.h"
#include "realizer/rig/sites.h"

static const Vector left_eye = {{0.044F, 1.612F, 0.064F}}, jaw = {{0, 1.575F, 0.005F}};
static const FaceHints face = {.eye_height = 1.612F, .eye_aside = 0.05F, .mouth_height = 1.54F};

// clang-format off
static const CrossSection head_sections[] = {
    {1454,  40,  30,  -53,  31,   0}, {1484,  37,  30,  -47,  31,   0}, {1489,  36,  60,  -47,  68,   0},
    {1497,  42,  86,  -47,  87,   0}, {1510,  58,  96,  -47,  96,   0}, {1530,  76, 100,  -59, 105,   0},
    {1541,  83, 103,  -71, 108,   0}, {1553,  89, 106,  -82, 107,   0}, {1571,  95, 107,  -94, 123,   0},
    {1585,  99, 104,  -99, 113, 121}, {1600, 103, 100, -103, 108, 124}, {1615, 104, 101, -105, 105, 118},
    {1635, 103, 102, -105, 105,   0}, {1670,  98, 101, -101, 101,   0}, {1705,  87,  90,  -90,  90,   0},
    {1735,  68,  69,  -69,  69,   0}, {1753,  37,  38,  -38,  38,   0}, {1761,   6,   6,   -6,   6,   0},
};

static const CrossSection trunk_sections[] = {
    { 910, 171,  89, -115,  89,   0}, { 950, 163,  95, -111,  95,   0}, {1015, 148, 101,  -97, 102,   0},
    {1045, 145, 100,  -97, 100,   0}, {1130, 130, 101,  -82, 101,   0}, {1180, 132, 106,  -85, 106,   0},
    {1230, 137, 119,  -92, 117,   0}, {1265, 140, 124,  -97, 121,   0}, {1295, 143, 119, -100, 118,   0},
    {1330, 150, 107, -101, 104,   0}, {1385, 170,  79,  -95,  76,   0}, {1410, 170,  65,  -88,  58,   0},
    {1430, 146,  48,  -81,  48,   0}, {1445, 108,  35,  -77,  34,   0}, {1470,  60,  30,  -64,  30,   0},
    {1480,  38,  30,  -47,  31,   0}, {1520,  38,  31,  -46,  33,   0},
};
// clang-format on

BmlRig *bml_rig_create_human(void) {
    Anatomy anatomy = {.finger_radius = DEFAULT_FINGER_RADIUS_METRES};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        anatomy.joints[joint] = default_joint(joint);
    }
    anatomy.joints[JOINT_LEFT_EYE] = left_eye;
    anatomy.joints[JOINT_RIGHT_EYE] = mirrored(left_eye);
    anatomy.joints[JOINT_JAW] = jaw;
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        anatomy.fingertips[0][digit] = default_fingertip(SIDE_LEFT, digit);
        anatomy.fingertips[1][digit] = default_fingertip(SIDE_RIGHT, digit);
    }
    volume_from_sections(&anatomy.head, head_sections, COUNT_OF(head_sections));
    volume_from_sections(&anatomy.trunk, trunk_sections, COUNT_OF(trunk_sections));
    sites_lay_out(&anatomy, face);
    return rig_create(&anatomy, face_map_of_shapes());
}
