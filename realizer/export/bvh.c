/* BVH: the 55 joints in the rig's T-pose, in metres and degrees. */
#include "base/decimal.h"
#include "realizer/export/euler.h"
#include "realizer/export/take.h"

#include <assert.h>

static const AxisOrder orders[] = {"ZXY", "ZYX", "YZX", "YXZ", "XZY", "XYZ"}; /* the usual first */

static const double safe_middle_radians = M_PI / 3; /* gimbal lock is at a right angle */
static const float stub_metres = 0.03F;

typedef struct {
    int joint;
    AxisOrder order;
    Euler angles; /* in the last frame written */
} Column;

typedef struct {
    const BmlTake *take;
    FILE *out;
    Column columns[JOINT_COUNT]; /* depth first, as the hierarchy lists them */
    int count;
} Writing;

/* Near gimbal lock two angles change fast while the joint hardly moves, and an arm can reach the
 * lock of any order. So a joint gets the first order that stays clear in this take, or else the
 * smoothest. */
static AxisOrder choose_order(const BmlTake *take, int joint) {
    AxisOrder smoothest = orders[0];
    double least_step = INFINITY;
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        double largest_middle = 0;
        double largest_step = 0;
        Euler last = euler_of(take->frames.items[0].joints[joint], orders[i], (Euler){0});
        ARRAY_FOREACH(frame, take->frames) {
            Euler angles = euler_of(frame->joints[joint], orders[i], last);
            largest_middle = fmax(largest_middle, fabs(angles.radians[1]));
            largest_step = fmax(largest_step, euler_distance(angles, last));
            last = angles;
        }
        if (largest_middle < safe_middle_radians) {
            return orders[i];
        }
        smoothest = largest_step < least_step ? orders[i] : smoothest;
        least_step = fmin(least_step, largest_step);
    }
    return smoothest;
}

/* From a joint that has no child to the end of its bone. */
static Vector end_site(const BmlRig *rig, int joint) {
    if (joint_in_arm(joint) == NONE) {
        return scale(Z_AXIS, stub_metres);
    }
    int finger = (joint_in_arm(joint) - ARM_DIGITS) / FINGER_JOINT_COUNT;
    return subtract(rig->anatomy.fingertips[joint >= JOINT_RIGHT_ARM][finger],
                    rig->anatomy.joints[joint]);
}

static void write_opening(FILE *out, int indent, const char *kind, const char *name,
                          Vector offset) {
    fprintf(out, "%*s%s %s\n%*s{\n%*s  OFFSET %.6f %.6f %.6f\n", indent, "", kind, name, indent, "",
            indent, "", offset.x, offset.y, offset.z);
}

/* Readers differ on whether the root's offset adds to its position, so it has none. */
static void write_joint(Writing *writing, int joint, int indent) {
    const BmlRig *rig = writing->take->avatar->rig;
    FILE *out = writing->out;
    int parent = joint_table[joint].parent;
    AxisOrder order = choose_order(writing->take, joint);
    writing->columns[writing->count++] = (Column){joint, .order = order};
    int count = writing->count;
    write_opening(out, indent, parent == NONE ? "ROOT" : "JOINT", joint_table[joint].name,
                  parent == NONE ? (Vector){0} : rest_offset(rig, joint));
    fprintf(out, "%*s  CHANNELS %s %crotation %crotation %crotation\n", indent, "",
            parent == NONE ? "6 Xposition Yposition Zposition" : "3", order[0], order[1], order[2]);
    for (int child = joint + 1; child < JOINT_COUNT; child++) {
        if (joint_table[child].parent == joint) {
            write_joint(writing, child, indent + 2);
        }
    }
    if (writing->count == count) {
        write_opening(out, indent + 2, "End", "Site", end_site(rig, joint));
        fprintf(out, "%*s  }\n", indent, "");
    }
    fprintf(out, "%*s}\n", indent, "");
}

static void write_frame(Writing *writing, const TakeFrame *frame) {
    const int64_t steps_in_a_degree = 1000;
    Vector hips = add(rest_offset(writing->take->avatar->rig, JOINT_HIPS), frame->hips);
    fprintf(writing->out, "%.6f %.6f %.6f", hips.x, hips.y, hips.z);
    char line[sizeof " -." LONGEST_WHOLE * 3 * JOINT_COUNT];
    char *end = line;
    for (Column *column = writing->columns; column < writing->columns + JOINT_COUNT; column++) {
        column->angles = euler_of(frame->joints[column->joint], column->order, column->angles);
        for (int i = 0; i < 3; i++) {
            double degrees = column->angles.radians[i] * 180 / M_PI;
            *end++ = ' ';
            end = write_fixed(end, llround(degrees * (double)steps_in_a_degree), steps_in_a_degree);
        }
    }
    fprintf(writing->out, "%.*s\n", (int)(end - line), line);
}

void bvh_write(BmlTake *take, FILE *out) {
    Writing writing = {take, .out = out};
    fputs("HIERARCHY\n", out);
    write_joint(&writing, JOINT_HIPS, 0);
    assert(writing.count == JOINT_COUNT);
    fprintf(out, "MOTION\nFrames: %zu\nFrame Time: %.9f\n", take->frames.count, 1 / take->fps);
    ARRAY_FOREACH(frame, take->frames) {
        write_frame(&writing, frame);
    }
}
