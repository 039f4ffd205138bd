/* Measuring the head and the trunk: which islands are skin, and their outlines at each height. */
#include "base/math/curves.h"
#include "realizer/avatar/measure.h"

/* ---- Outlines ---- */

/* An outline follows the outermost surface of `body`, so the inside of the mouth does not dent it.
 * Where `body` has a hole, such as a scalp left out under hair, it follows the innermost of
 * `cover`. */
typedef struct {
    Triangles body, cover;
} Surfaces;

static void surfaces_clear(Surfaces *surfaces) {
    free(surfaces->body.items);
    free(surfaces->cover.items);
}

/* Keeps the triangles that cross a height. Returns the bounds of the crossings. */
static Box slice_at(const Triangles *triangles, float height, Triangles *kept) {
    Box box = EMPTY_BOX;
    kept->count = 0;
    ARRAY_FOREACH(triangle, *triangles) {
        const Vector *corners = triangle->corners;
        int above = (corners[0].y > height) + (corners[1].y > height) + (corners[2].y > height);
        if (above == 0 || above == 3) {
            continue;
        }
        ARRAY_PUSH(*kept, *triangle);
        for (int edge = 0; edge < 3; edge++) {
            Vector from = corners[edge];
            Vector to = corners[(edge + 1) % 3];
            if ((from.y > height) != (to.y > height)) {
                box = box_with(box, glms_vec3_lerp(from, to, (height - from.y) / (to.y - from.y)));
            }
        }
    }
    return box;
}

/* Interpolates across spokes that hit nothing, as at an armhole. Returns false if all missed. */
static bool close_gaps(float radii[VOLUME_SPOKES]) {
    int last = NONE;
    for (int spoke = 0; spoke < 2 * VOLUME_SPOKES; spoke++) {
        float radius = radii[spoke % VOLUME_SPOKES];
        for (int gap = last + 1; radius > 0 && last != NONE && gap < spoke; gap++) {
            radii[gap % VOLUME_SPOKES] = mix(radii[last % VOLUME_SPOKES], radius,
                                             (float)(gap - last) / (float)(spoke - last));
        }
        last = radius > 0 ? spoke : last;
    }
    return last != NONE;
}

static bool trace_row(Volume *volume, int row, const Surfaces *surfaces, Surfaces *slice) {
    struct Outline *outline = &volume->rows[row];
    float height = volume_row_height(volume, row);
    Box box = slice_at(&surfaces->body, height, &slice->body);
    Box cover = slice_at(&surfaces->cover, height, &slice->cover);
    box = box_is_empty(box) ? cover : box;
    if (box_is_empty(box)) {
        return false;
    }
    outline->centre = (box.low.z + box.high.z) / 2;
    for (int spoke = 0; spoke < VOLUME_SPOKES; spoke++) {
        Ray ray = {VECTOR(volume->middle, height, outline->centre),
                   azimuth_direction(volume_azimuth(spoke))};
        float radius = triangles_hit(&slice->body, ray).farthest;
        outline->radii[spoke] = radius > 0 ? radius : triangles_hit(&slice->cover, ray).nearest;
    }
    return close_gaps(outline->radii);
}

/* Fills in the rows of a volume whose bottom, top and middle are set. An empty row, as under a head
 * with no neck, is a point in line with the nearest row. Returns false if all rows are empty. */
static bool volume_trace(Volume *volume, const Surfaces *surfaces) {
    Surfaces slice = {0};
    int last = NONE;
    for (int row = 0; row < VOLUME_ROWS; row++) {
        if (trace_row(volume, row, surfaces, &slice)) {
            for (int empty = 0; last == NONE && empty < row; empty++) {
                volume->rows[empty].centre = volume->rows[row].centre;
            }
            last = row;
        } else {
            volume->rows[row] =
                (struct Outline){.centre = last == NONE ? 0 : volume->rows[last].centre};
        }
    }
    surfaces_clear(&slice);
    return last != NONE;
}

/* ---- The head and the trunk ---- */

/* Rays go out from inside the skull through the lower face. All of them hit the skin, and only a
 * few hit glasses, teeth or a lock of hair. */
enum { YAW_STEPS = 7, PITCH_STEPS = 5 };
static const float widest_yaw = DEGREES(42), highest_pitch = DEGREES(-8),
                   lowest_pitch = DEGREES(-40);
static const float skin_share = 0.7F; /* of the hits on the island with the most */

/* Long hair is partly skinned to the chest, but this share of its vertices follow the head. */
static const float headwear_share = 0.15F;

typedef struct {
    int rays, last_ray;
    size_t vertices, vertices_on_head;
    bool is_skin;
} Island;

static JointSet head_joints(const Anatomy *anatomy) {
    JointSet joints = joint_set(JOINT_HEAD, JOINT_JAW - JOINT_HEAD + 1);
    bool is_bare_head =
        anatomy->is_missing[JOINT_HIPS] && anatomy->is_missing[JOINT_LEFT_ARM + ARM_UPPER];
    return is_bare_head ? joints | joint_set(NONE, 1) : joints;
}

static void find_skin(const Triangles *head, Vector origin, Island *islands, int count) {
    int most = 0;
    for (int number = 1; number <= YAW_STEPS * PITCH_STEPS; number++) {
        int row = (number - 1) / YAW_STEPS;
        float yaw = mix(-widest_yaw, widest_yaw, (float)(number % YAW_STEPS) / (YAW_STEPS - 1));
        float pitch = mix(highest_pitch, lowest_pitch, (float)row / (PITCH_STEPS - 1));
        Ray ray = {origin, unit(add_scaled(azimuth_direction(yaw), Y_AXIS, tanf(pitch)))};
        ARRAY_FOREACH(triangle, *head) {
            Island *island = &islands[triangle->island];
            if (island->last_ray != number && triangle_distance(triangle, ray) > 0) {
                island->last_ray = number;
                island->rays++;
                most = island->rays > most ? island->rays : most;
            }
        }
    }
    for (Island *island = islands; island < islands + count; island++) {
        island->is_skin = (float)island->rays >= skin_share * (float)most;
    }
}

/* The neck is often an island of its own. No hair hangs in front of the throat. */
static void find_throat(const Mesh *mesh, const Anatomy *anatomy, Island *islands) {
    Triangles neck = triangles_of_joints(mesh, joint_set(JOINT_NECK, 1));
    Ray ray = {glms_vec3_lerp(anatomy->joints[JOINT_NECK], anatomy->joints[JOINT_HEAD], 0.25F),
               Z_AXIS};
    ARRAY_FOREACH(triangle, neck) {
        islands[triangle->island].is_skin |= triangle_distance(triangle, ray) > 0;
    }
    free(neck.items);
}

static Vector inside_skull(const Anatomy *anatomy, Box box, FaceHints hints) {
    Vector centre = midpoint(box.low, box.high);
    Vector joint = anatomy->is_missing[JOINT_HEAD] ? centre : anatomy->joints[JOINT_HEAD];
    float height = hints.eye_height > 0 ? hints.eye_height : mix(joint.y, box.high.y, 0.35F);
    return VECTOR(joint.x, height, joint.z);
}

static Surfaces head_surfaces(const Mesh *mesh, JointSet joints, const Island *islands) {
    Surfaces surfaces = {triangles_of_joints(mesh, joints), triangles_of_joints(mesh, joints)};
    ARRAY_KEEP(triangle, surfaces.body, islands[triangle->island].is_skin);
    ARRAY_KEEP(triangle, surfaces.cover, !islands[triangle->island].is_skin);
    return surfaces;
}

/* The volume starts a little below the head, so that the throat shows where the chin ends. */
static bool trace_head(const Mesh *mesh, Vector origin, const Island *islands, Anatomy *anatomy) {
    const float throat_share = 0.12F;
    const float crown_share = 0.005F;
    Surfaces own = head_surfaces(mesh, head_joints(anatomy), islands);
    Box skin = triangles_bounds(&own.body);
    Ray upward = {origin, Y_AXIS};
    float top = triangles_hit(&own.body, upward).farthest > 0
                    ? skin.high.y
                    : fmaxf(skin.high.y, origin.y + triangles_hit(&own.cover, upward).nearest);
    surfaces_clear(&own);

    float height = top - skin.low.y;
    Volume *head = &anatomy->head;
    *head = (Volume){skin.low.y - throat_share * height, top - crown_share * height,
                     .middle = origin.x};
    Surfaces surfaces =
        head_surfaces(mesh, head_joints(anatomy) | joint_set(JOINT_NECK, 1), islands);
    bool traced = height > TINY && volume_trace(head, &surfaces);
    surfaces_clear(&surfaces);
    return traced;
}

static bool is_headwear(const Island *island) {
    return !island->is_skin &&
           (float)island->vertices_on_head > headwear_share * (float)island->vertices;
}

static bool is_beyond(const Triangle *triangle, float middle, float half_width) {
    return fabsf(triangle->corners[0].x + triangle->corners[1].x + triangle->corners[2].x -
                 3 * middle) > 3 * half_width;
}

/* The tops of the arms are the ends of the shoulders, and the thighs are part of the hips. */
static bool trace_trunk(const Mesh *mesh, const Island *islands, Anatomy *anatomy) {
    const float shoulder_share = 1.15F; /* of the way from the middle to the joint */
    const Vector *joints = anatomy->joints;
    Vector shoulder = joints[JOINT_LEFT_ARM + ARM_UPPER];
    float middle = joints[JOINT_HIPS].x;
    Surfaces surfaces = {
        triangles_of_joints(mesh, joint_set(JOINT_HIPS, JOINT_NECK + 1) |
                                      joint_set(JOINT_LEFT_LEG, 1) | joint_set(JOINT_RIGHT_LEG, 1) |
                                      joint_set(JOINT_LEFT_ARM, 1) | joint_set(JOINT_RIGHT_ARM, 1)),
        triangles_of_joints(mesh, joint_set(JOINT_LEFT_ARM + ARM_UPPER, 1) |
                                      joint_set(JOINT_RIGHT_ARM + ARM_UPPER, 1)),
    };
    ARRAY_KEEP(triangle, surfaces.body, !is_headwear(&islands[triangle->island]));
    ARRAY_KEEP(triangle, surfaces.cover,
               !is_beyond(triangle, middle, shoulder_share * (shoulder.x - middle)));
    Volume *trunk = &anatomy->trunk;
    Box body = triangles_bounds(&surfaces.body);
    float top = fminf(body.high.y, fmaxf(joints[JOINT_HEAD].y, shoulder.y));
    *trunk = (Volume){fmaxf(joints[JOINT_LEFT_LEG].y, body.low.y), top, .middle = middle};
    bool traced = !anatomy->is_missing[JOINT_SPINE] && top > shoulder.y &&
                  trunk->bottom < shoulder.y && volume_trace(trunk, &surfaces);
    surfaces_clear(&surfaces);
    return traced;
}

Measured measure_volumes(const Mesh *mesh, FaceHints hints, Anatomy *anatomy) {
    Island *islands = memory_allocate_array((size_t)mesh->island_count, sizeof *islands);
    ARRAY_FOREACH(vertex, mesh->vertices) {
        islands[vertex->island].vertices++;
        islands[vertex->island].vertices_on_head +=
            (head_joints(anatomy) & joint_set(vertex->joint, 1)) != 0;
    }
    Measured measured = {0};
    Triangles head = triangles_of_joints(mesh, head_joints(anatomy));
    if (head.count > 0) {
        Vector origin = inside_skull(anatomy, triangles_bounds(&head), hints);
        find_skin(&head, origin, islands, mesh->island_count);
        find_throat(mesh, anatomy, islands);
        measured.head = trace_head(mesh, origin, islands, anatomy);
    }
    measured.trunk = trace_trunk(mesh, islands, anatomy);
    free(head.items);
    free(islands);
    return measured;
}
