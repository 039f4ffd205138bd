/* A model's nodes as candidates for the joints, and the evidence for each: its name, and the skin
 * that it moves. The steps of skeleton_search add the evidence of shape, and choose.
 *
 * Evidence is a score that adds up like a log-likelihood: 0 says nothing, a fitting name gives
 * about 3, and a proportion that is one spread from the usual takes about 0.7 away. */
#pragma once

#include "realizer/skeleton/bone_names.h"
#include "realizer/skeleton/skeleton.h"

typedef struct {
    Vector position; /* in world space */
    BoneLabel label;
    bool is_candidate;
    bool is_on_head; /* it is under a bone that is named as the head */
    bool is_taken;   /* as a joint */
    int parent;      /* the nearest candidate above it, or NONE */
    int branches;    /* its children that deform; see bone_deforms */
    float reach;     /* the length of the longest chain of those */
    NodeSkin skin;   /* its own */
    NodeSkin branch; /* its own and its descendants' */
} Bone;

typedef struct {
    Skeleton *skeleton;
    const Scene *scene;
    Bone *items;           /* for each of the file's nodes */
    ARRAY(int) candidates; /* depth first */
    bool has_skin;         /* whether the mesh says anything */
    bool has_skin_joints;
} Bones;

/* The joints that the skeleton already has count as certain. Free the candidates' items. */
Bones bones_create(Skeleton *skeleton);

/* The joint's node, or NONE. */
static inline int node_of(const Bones *bones, int joint) {
    return bones->skeleton->nodes[joint];
}

/* Whether the node or one under it moves any skin, or may do so. */
static inline bool bone_deforms(const Bones *bones, int node) {
    return !bones->has_skin || bones->items[node].branch.weight > 0;
}

/* From the first node to the second. */
static inline Vector bone_offset(const Bones *bones, int from, int to) {
    return subtract(bones->items[to].position, bones->items[from].position);
}

static inline float bone_distance(const Bones *bones, int from, int to) {
    return magnitude(bone_offset(bones, from, to));
}

/* False if either is NONE. */
static inline bool bone_is_under(const Bones *bones, int node, int ancestor) {
    return node != NONE && ancestor != NONE && scene_is_under(bones->scene, node, ancestor);
}

/* From the node to the centre of the skin under it, or else to its first child; or zero. */
Vector bone_onward(const Bones *bones, int node);

/* The lowest candidate that is above both, or NONE. */
int bones_fork(const Bones *bones, int first, int second);

/* The evidence of the node's name and skin that it is the joint, on either side. */
float bone_evidence(const Bones *bones, int node, int joint);

/* The cost of a value that is `off` from the usual. It grows slowly, since cartoons are far off. */
static inline float misfit(float off, float spread) {
    return log1pf((off / spread) * (off / spread));
}

typedef struct BoneQuery {
    int joint;
    /* The evidence of shape that a node is the joint: above 0 if it could be. NULL to go by names
     * alone. */
    float (*fit)(const Bones *bones, const struct BoneQuery *query, int node);
    int above;           /* a joint that it should hang from, or NONE */
    bool is_bound;       /* whether it must */
    const void *context; /* for `fit` */
} BoneQuery;

/* Unless the joint has a node, gives it the free one with the most evidence, among those that have
 * its name or could be it. Of equals, that is the nearest to the root. */
void bones_choose(Bones *bones, BoneQuery query);

/* `node` may be NONE. */
void bones_assign(Bones *bones, int joint, int node);

/* ---- The steps of skeleton_search that have files of their own ---- */

enum { LIMB_BONES = 3 }; /* the upper one, the lower one, and the hand or foot */

/* The limbs' first joints: left, then right. */
static const int upper_arms[] = {JOINT_LEFT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_UPPER};
static const int thighs[] = {JOINT_LEFT_LEG, JOINT_RIGHT_LEG};

/* Whether it hangs from either upper arm. */
static inline bool bone_is_in_arm(const Bones *bones, int node) {
    return bone_is_under(bones, node, node_of(bones, upper_arms[0])) ||
           bone_is_under(bones, node, node_of(bones, upper_arms[1]));
}

/* Finds the upper arms, forearms and hands, and the thighs, shins and feet, as pairs that make a
 * body together. A pair's sides follow their names, and are arbitrary if they have none. */
void bones_find_limbs(Bones *bones);

/* In world space. All are zero for a body with no pair of arms. */
typedef struct {
    Vector shoulders, hips; /* midway between the upper arms, and between the thighs */
    Vector left, up, forward;
    float trunk;        /* the distance from the hips to the shoulders */
    float weight_above; /* of the skin above the shoulders */
} BodyAxes;

/* To the left of the shoulders' middle, above it, and ahead of it, in trunks. */
static inline Vector place_of(const BodyAxes *axes, Vector point) {
    Vector offset = scale(subtract(point, axes->shoulders), 1 / axes->trunk);
    return VECTOR(dot(offset, axes->left), dot(offset, axes->up), dot(offset, axes->forward));
}

/* Finds the axes, and puts each limb on its true side. The joints that `given` has are the user's,
 * and decide the sides. */
BodyAxes bones_face_forward(Bones *bones, const Skeleton *given, Vector usual_forward);

/* `forward` is the way that the body faces, or zero. */
void bones_find_fingers(Bones *bones, Side side, Vector forward);
