/* Live Link Face's table: a timecode, ARKit's shapes, and the angles of the head and the eyes. */
#include "base/decimal.h"
#include "realizer/export/euler.h"
#include "realizer/export/take.h"

static const char *const turning_parts[] = {"Head", "LeftEye", "RightEye"};

enum { VALUE_COUNT = ARKIT_COUNT + 3 * COUNT_OF(turning_parts) };

static void write_header(FILE *out) {
    fputs("Timecode,BlendShapeCount", out);
    for (int shape = 0; shape < ARKIT_COUNT; shape++) {
        fprintf(out, ",%s", arkit_name(shape).text);
    }
    for (size_t i = 0; i < COUNT_OF(turning_parts); i++) {
        fprintf(out, ",%sYaw,%sPitch,%sRoll", turning_parts[i], turning_parts[i], turning_parts[i]);
    }
    fputc('\n', out);
}

/* Hours, minutes, seconds, and frames with their fraction. */
static void write_timecode(FILE *out, size_t frame, double fps) {
    const double rounding_frames = 1e-6;
    long seconds = (long)(((double)frame + rounding_frames) / fps);
    fprintf(out, "%02ld:%02ld:%02ld:%06.3f", seconds / 3600, seconds / 60 % 60, seconds % 60,
            fabs((double)frame - (double)seconds * fps));
}

static char *write_value(char *out, double value) {
    const int steps = 10000; /* four decimals, as in frames */
    *out++ = ',';
    return write_fixed(out, llround(value * steps), steps);
}

/* Radians: to the character's left, up, and towards its right shoulder. */
static char *write_angles(char *out, Rotation rotation) {
    Euler angles = euler_of(rotation, "YXZ", (Euler){0});
    out = write_value(out, angles.radians[0]);
    out = write_value(out, -angles.radians[1]);
    return write_value(out, angles.radians[2]);
}

/* The head's rotation is in the world's axes, as a camera in front of it would see it. */
static void write_values(FILE *out, const TakeFrame *frame) {
    Rotation head = IDENTITY_ROTATION;
    for (int joint = JOINT_HEAD; joint != NONE; joint = joint_table[joint].parent) {
        head = compose(frame->joints[joint], head);
    }
    char line[sizeof ",-." LONGEST_WHOLE * VALUE_COUNT];
    char *end = line;
    for (int shape = 0; shape < ARKIT_COUNT; shape++) {
        end = write_value(end, frame->arkit[shape]);
    }
    end = write_angles(write_angles(write_angles(end, head), frame->gaze), frame->gaze);
    fprintf(out, ",%d%.*s\n", VALUE_COUNT, (int)(end - line), line);
}

void csv_write(BmlTake *take, FILE *out) {
    write_header(out);
    for (size_t i = 0; i < take->frames.count; i++) {
        write_timecode(out, i, take->fps);
        write_values(out, &take->frames.items[i]);
    }
}
