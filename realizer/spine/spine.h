/* The stance, the trunk and the head together. They are solved before the eyes and the arms, which
 * depend on them. */
#pragma once

#include "realizer/spine/gaze.h"
#include "realizer/spine/nods.h"
#include "realizer/spine/stance.h"

enum { SPINE_JOINTS = JOINT_HEAD + 1, TRUNK_JOINTS = JOINT_UPPER_CHEST - JOINT_SPINE + 1 };

/* A gesture's `bodyMovement`, which tilts or turns the trunk. The movements add up. */
typedef struct {
    Vector turn; /* a rotation vector, at full strength */
    Fade fade;
} TrunkMove;

typedef ARRAY(TrunkMove) TrunkMoves;

/* The local rotation of each trunk joint, as the rotation vector `turn` times `share`. */
typedef struct {
    struct JointBend {
        Vector turn;
        float share;
    } joints[TRUNK_JOINTS];
} TrunkBend;

/* The joints from the hips to the head, and what the eyes and the arms derive from them. */
typedef struct {
    Rotation joints[SPINE_JOINTS]; /* local */
    Rotation chest;                /* the upper chest's orientation in the body's space */
    Transform head;                /* moves points on the head, in the upper chest's space */
    bool leans;                    /* some trunk joint is turned; if not, `bend` is unset */
    TrunkBend bend;
} SpinePose;

typedef struct {
    /* Most of the time nothing here moves, so the pose that it will stop in is cached. */
    BmlTime still_from; /* set it to BML_NEVER after any change, to invalidate the cache */
    bool still_moves_hips;
    LookAngles still_look;
    SpinePose still;

    const BmlRig *rig;
    TrunkMoves trunk;
    GazeController gaze;
    Nods nods;
    Channel stance;
} Spine;

void spine_init(Spine *spine, const BmlRig *rig);

/* Frees the head lexemes and the trunk's movements. The spine stays usable. */
void spine_clear(Spine *spine);

void spine_interrupt(Spine *spine, Interruption interruption);

/* Fills the cache if it is invalid. This makes sampling faster, and changes no pose. */
void spine_prepare(Spine *spine, BmlTime now);

/* How many head lexemes and trunk movements are playing: a measure of what spine_solve costs. */
int spine_curve_count(const Spine *spine, BmlTime now);

/* The pose that the spine's own behaviours give it, without the cache. */
void spine_solve(const Spine *spine, BmlTime time, SpinePose *pose);

/* The same, but returns `&spine->still` when the cache holds, and otherwise `scratch`. */
static inline const SpinePose *spine_at(const Spine *spine, BmlTime time, SpinePose *scratch) {
    if (time >= spine->still_from) {
        return &spine->still;
    }
    spine_solve(spine, time, scratch);
    return scratch;
}

/* Derives a SpinePose from the first SPINE_JOINTS of `joints`, whatever has set them. */
void spine_measure(const BmlRig *rig, const Rotation *joints, SpinePose *pose);

/* Whether the stance or the gaze takes the hips or the feet away from rest. */
bool spine_moves_hips(const Spine *spine, BmlTime time);

/* Sets the hips' offset and the legs' targets of `pose`. */
void spine_place_hips(const Spine *spine, BmlTime time, Pose *pose);

/* The eyes' angles in the head's space, for a trunk and a head that are in `pose`. */
LookAngles spine_look(const Spine *spine, const SpinePose *pose, BmlTime time);

/* Returns NULL, or a static warning if the movement is ignored because too many are playing. */
const char *trunk_start(TrunkMoves *moves, const Gesture *gesture, const Schedule *schedule);

/* When the last movement ends. */
BmlTime trunk_settles(const TrunkMoves *moves);

/* The head and the arms are solved in the upper chest's space. This takes a point of the trunk
 * whose T-pose height is `height` metres to where the bend leaves it in that space. */
Transform trunk_transform(const BmlRig *rig, const TrunkBend *bend, float height);

/* `point` is in the rig's space. `target` is the number of the PlacedTarget there, or 0. */
TargetAngles head_target_angles(const BmlRig *rig, Vector point, int target);

/* Sets the local rotations of both eyes in `joints`, for an avatar whose eyes have those ranges.
 * Each eye turns inward from `look` by `vergence` radians. */
void head_turn_eyes(const GazeRange ranges[LOOK_COUNT], LookAngles look, float vergence,
                    Rotation *joints);
