/* Live Link Face's table: a timecode, ARKit's shapes, and the angles of the head and the eyes. */
#include "base/decimal.h"
#include "realizer/export/euler.h"
#include "realizer/export/take.h"

static const char *const turning_parts[] = {"Head", "LeftEye", "RightEye"};

enum { VALUE_COUNT = ARKIT_COUNT + 3 * COUNT_OF(turning_parts) };

/* ARKit's order, but for two pairs that the app's files have the other way round. */
static int shape_in(int column) {
    static const int swapped[][2] = {{SHAPE_jawLeft, SHAPE_jawRight},
                                     {SHAPE_mouthLeft, SHAPE_mouthRight}};
    for (size_t i = 0; i < COUNT_OF(swapped); i++) {
        if (column == swapped[i][0] || column == swapped[i][1]) {
            return swapped[i][column == swapped[i][0]];
        }
    }
    return column;
}

static void write_header(FILE *out) {
    fputs("Timecode,BlendShapeCount", out);
    for (int column = 0; column < ARKIT_COUNT; column++) {
        fprintf(out, ",%s", arkit_name(shape_in(column)).text);
    }
    for (size_t i = 0; i < COUNT_OF(turning_parts); i++) {
        fprintf(out, ",%sYaw,%sPitch,%sRoll", turning_parts[i], turning_parts[i], turning_parts[i]);
    }
    fputc('\n', out);
}

/* Hours, minutes, seconds, and sixtieths with their fraction, whatever the rate of the rows. */
static void write_timecode(FILE *out, double time) {
    const long long steps_in_a_sixtieth = 1000;
    long long steps = llround(time * 60 * (double)steps_in_a_sixtieth);
    long long sixtieths = steps / steps_in_a_sixtieth;
    long long seconds = sixtieths / 60;
    fprintf(out, "%02lld:%02lld:%02lld:%02lld.%03lld", seconds / 3600, seconds / 60 % 60,
            seconds % 60, sixtieths % 60, steps % steps_in_a_sixtieth);
}

static char *write_value(char *out, double value) {
    const int steps = 10000; /* four decimals, as in frames */
    *out++ = ',';
    return write_fixed(out, llround(value * steps), steps);
}

/* Of yaw, pitch and roll, relative to right-handed turns about Y, X and Z. */
static const double head_signs[] = {1, -1, 1}; /* to its left, up, towards its right shoulder */
static const double eye_signs[] = {-1, 1, 1};  /* to its right, and down */

static char *write_angles(char *out, Rotation rotation, const double signs[3]) {
    Euler angles = euler_of(rotation, "YXZ", (Euler){0});
    for (int i = 0; i < 3; i++) {
        out = write_value(out, signs[i] * angles.radians[i]);
    }
    return out;
}

/* The head's rotation is in the world's axes, as a camera in front of it would see it. */
static void write_values(FILE *out, const TakeFrame *frame) {
    Rotation head = IDENTITY_ROTATION;
    for (int joint = JOINT_HEAD; joint != NONE; joint = joint_table[joint].parent) {
        head = compose(frame->joints[joint], head);
    }
    char line[sizeof ",-." LONGEST_WHOLE * VALUE_COUNT];
    char *end = line;
    for (int column = 0; column < ARKIT_COUNT; column++) {
        end = write_value(end, frame->arkit[shape_in(column)]);
    }
    end = write_angles(end, head, head_signs);
    end = write_angles(write_angles(end, frame->gaze, eye_signs), frame->gaze, eye_signs);
    fprintf(out, ",%d%.*s\n", VALUE_COUNT, (int)(end - line), line);
}

void csv_write(BmlTake *take, FILE *out) {
    write_header(out);
    for (size_t i = 0; i < take->frames.count; i++) {
        write_timecode(out, (double)i / take->fps);
        write_values(out, &take->frames.items[i]);
    }
}
