#include "base/math/curves.h"
#include "realizer/avatar/surface/survey.h"
#include "realizer/avatar/surface/tracing.h"

/* Rays go out from inside the skull through the lower face. The skin is in the way of them all,
 * and glasses, teeth or a lock of hair only of a few. */
enum { YAW_STEPS = 7, PITCH_STEPS = 5 };
static const float widest_yaw = DEGREES(42), highest_pitch = DEGREES(-8),
                   lowest_pitch = DEGREES(-40);
static const float skin_share = 0.7F; /* of the rays that the best shell stops */

/* Long hair hangs over the chest and follows it, but this much of it is on the head. */
static const float headwear_share = 0.15F;

typedef struct {
    int rays, last_ray;
    size_t vertices, vertices_on_head;
    bool is_skin;
} Shell;

static JointSet head_joints(const Anatomy *anatomy) {
    JointSet joints = joint_set(JOINT_HEAD, JOINT_JAW - JOINT_HEAD + 1);
    bool is_bare_head = anatomy->lacks[JOINT_HIPS] && anatomy->lacks[JOINT_LEFT_ARM + ARM_UPPER];
    return is_bare_head ? joints | joint_set(NONE, 1) : joints;
}

static void find_skin(const Facets *head, Vector origin, Shell *shells, int count) {
    int most = 0;
    for (int number = 1; number <= YAW_STEPS * PITCH_STEPS; number++) {
        int row = (number - 1) / YAW_STEPS;
        float yaw = mix(-widest_yaw, widest_yaw, (float)(number % YAW_STEPS) / (YAW_STEPS - 1));
        float pitch = mix(highest_pitch, lowest_pitch, (float)row / (PITCH_STEPS - 1));
        Ray ray = {origin, unit(add_scaled(azimuth_direction(yaw), Y_AXIS, tanf(pitch)))};
        ARRAY_FOREACH(facet, *head) {
            Shell *shell = &shells[facet->shell];
            if (shell->last_ray != number && facet_distance(facet, ray) > 0) {
                shell->last_ray = number;
                shell->rays++;
                most = shell->rays > most ? shell->rays : most;
            }
        }
    }
    for (Shell *shell = shells; shell < shells + count; shell++) {
        shell->is_skin = (float)shell->rays >= skin_share * (float)most;
    }
}

/* The neck is often a shell of its own. No hair hangs in front of the throat. */
static void find_throat(const Mesh *mesh, const Anatomy *anatomy, Shell *shells) {
    Facets neck = facets_of_joints(mesh, joint_set(JOINT_NECK, 1));
    Ray ray = {glms_vec3_lerp(anatomy->joints[JOINT_NECK], anatomy->joints[JOINT_HEAD], 0.25F),
               Z_AXIS};
    ARRAY_FOREACH(facet, neck) {
        shells[facet->shell].is_skin |= facet_distance(facet, ray) > 0;
    }
    free(neck.items);
}

static Vector inside_skull(const Anatomy *anatomy, Box box, FaceHints hints) {
    Vector centre = midpoint(box.low, box.high);
    Vector joint = anatomy->lacks[JOINT_HEAD] ? centre : anatomy->joints[JOINT_HEAD];
    float height = hints.eye_height > 0 ? hints.eye_height : mix(joint.y, box.high.y, 0.35F);
    return VECTOR(joint.x, height, joint.z);
}

static Layers head_layers(const Mesh *mesh, JointSet joints, const Shell *shells) {
    Layers layers = {facets_of_joints(mesh, joints), facets_of_joints(mesh, joints)};
    ARRAY_KEEP(facet, layers.body, shells[facet->shell].is_skin);
    ARRAY_KEEP(facet, layers.cover, !shells[facet->shell].is_skin);
    return layers;
}

/* It starts a little below the head, so that the throat shows where the chin ends. */
static bool trace_head(const Mesh *mesh, Vector origin, const Shell *shells, Anatomy *anatomy) {
    const float throat_share = 0.12F;
    const float crown_share = 0.005F;
    Layers own = head_layers(mesh, head_joints(anatomy), shells);
    Box skin = facets_bounds(&own.body);
    Ray upward = {origin, Y_AXIS};
    float top = facets_farthest(&own.body, upward) > 0
                    ? skin.high.y
                    : fmaxf(skin.high.y, origin.y + facets_nearest(&own.cover, upward));
    layers_clear(&own);

    float height = top - skin.low.y;
    Volume *head = &anatomy->head;
    *head = (Volume){skin.low.y - throat_share * height, top - crown_share * height,
                     .middle = origin.x};
    Layers layers = head_layers(mesh, head_joints(anatomy) | joint_set(JOINT_NECK, 1), shells);
    bool traced = height > TINY && volume_trace(head, &layers);
    layers_clear(&layers);
    return traced;
}

static bool is_headwear(const Shell *shell) {
    return !shell->is_skin &&
           (float)shell->vertices_on_head > headwear_share * (float)shell->vertices;
}

static bool is_beyond(const Facet *facet, float middle, float half_width) {
    return fabsf(facet->corners[0].x + facet->corners[1].x + facet->corners[2].x - 3 * middle) >
           3 * half_width;
}

/* The tops of the arms are the ends of the shoulders, and the thighs are part of the hips. */
static bool trace_trunk(const Mesh *mesh, const Shell *shells, Anatomy *anatomy) {
    const float shoulder_share = 1.15F; /* of the way from the middle to the joint */
    const Vector *joints = anatomy->joints;
    Vector shoulder = joints[JOINT_LEFT_ARM + ARM_UPPER];
    float middle = joints[JOINT_HIPS].x;
    Layers layers = {
        facets_of_joints(mesh, joint_set(JOINT_HIPS, JOINT_NECK + 1) |
                                   joint_set(JOINT_LEFT_LEG, 1) | joint_set(JOINT_RIGHT_LEG, 1) |
                                   joint_set(JOINT_LEFT_ARM, 1) | joint_set(JOINT_RIGHT_ARM, 1)),
        facets_of_joints(mesh, joint_set(JOINT_LEFT_ARM + ARM_UPPER, 1) |
                                   joint_set(JOINT_RIGHT_ARM + ARM_UPPER, 1)),
    };
    ARRAY_KEEP(facet, layers.body, !is_headwear(&shells[facet->shell]));
    ARRAY_KEEP(facet, layers.cover,
               !is_beyond(facet, middle, shoulder_share * (shoulder.x - middle)));
    Volume *trunk = &anatomy->trunk;
    float top = fminf(facets_bounds(&layers.body).high.y, fmaxf(joints[JOINT_HEAD].y, shoulder.y));
    *trunk = (Volume){fmaxf(joints[JOINT_LEFT_LEG].y, facets_bounds(&layers.body).low.y), top,
                      .middle = middle};
    bool traced = !anatomy->lacks[JOINT_SPINE] && top > shoulder.y && trunk->bottom < shoulder.y &&
                  volume_trace(trunk, &layers);
    layers_clear(&layers);
    return traced;
}

Surveyed survey_volumes(const Mesh *mesh, FaceHints hints, Anatomy *anatomy) {
    Shell *shells = memory_allocate_array((size_t)mesh->shell_count, sizeof *shells);
    ARRAY_FOREACH(vertex, mesh->vertices) {
        shells[vertex->shell].vertices++;
        shells[vertex->shell].vertices_on_head +=
            joint_set_has(head_joints(anatomy), vertex->joint);
    }
    Surveyed surveyed = {0};
    Facets head = facets_of_joints(mesh, head_joints(anatomy));
    if (head.count > 0) {
        Vector origin = inside_skull(anatomy, facets_bounds(&head), hints);
        find_skin(&head, origin, shells, mesh->shell_count);
        find_throat(mesh, anatomy, shells);
        surveyed.head = trace_head(mesh, origin, shells, anatomy);
    }
    surveyed.trunk = trace_trunk(mesh, shells, anatomy);
    free(head.items);
    free(shells);
    return surveyed;
}
