/* The stance, the trunk and the head together. They are solved before the eyes and the arms, which
 * depend on them. */
#pragma once

#include "realizer/head/head.h"
#include "realizer/trunk/stance.h"
#include "realizer/trunk/trunk.h"

enum { SPINE_JOINTS = JOINT_HEAD + 1 };

/* The joints from the hips to the head, and what the eyes and the arms derive from them. */
typedef struct {
    Rotation joints[SPINE_JOINTS]; /* local */
    Rotation chest;                /* the upper chest's orientation in the body's space */
    Transform head;                /* see head_transform */
    bool leans;                    /* some trunk joint is turned; if not, `bend` is unset */
    TrunkBend bend;
} SpinePose;

typedef struct {
    /* Most of the time nothing here moves, so the pose that it will stop in is cached. */
    BmlTime still_from; /* BML_NEVER while the cache is invalid */
    bool still_moves_hips;
    LookAngles still_look;
    SpinePose still;

    const BmlRig *rig;
    Trunk trunk;
    Head head;
    Channel stance;
} Spine;

void spine_init(Spine *spine, const BmlRig *rig);

/* Frees the head lexemes and the trunk's movements. The spine stays usable. */
void spine_clear(Spine *spine);

/* Call it after any change to the stance, the trunk or the head. */
static inline void spine_invalidate(Spine *spine) {
    spine->still_from = BML_NEVER;
}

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
static inline LookAngles spine_look(const Spine *spine, const SpinePose *pose, BmlTime time) {
    return pose == &spine->still ? spine->still_look
                                 : head_look(&spine->head, pose->chest, pose->head.rotation, time);
}
