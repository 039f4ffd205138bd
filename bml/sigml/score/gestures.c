#include "bml/sigml/score/gestures.h"

#include "bml/sigml/score/contacts.h"

#include <math.h>

static const double return_seconds = 0.55;
static const double wiggle_fade_seconds = 0.12, most_hertz = 8;
static const double full_curve_metres = 0.375; /* a curveSize of 1 */
static const double weave_count = 3;

typedef struct {
    Lowering *lowering;
    HandPose poses[SIDE_RIGHT + 1];
} Writer;

static void add_letters(cJSON *gesture, const char *key, Bearing bearing) {
    if (bearing_is_given(bearing)) {
        cJSON_AddStringToObject(gesture, key, bearing_letters(bearing).text);
    }
}

static void write_shape(Writer *writer, const Step *step, cJSON *gesture) {
    writer->poses[step->hand].profile = handshape_write(writer->lowering, step, gesture);
}

static void write_pointing(Writer *writer, const Step *step, cJSON *gesture) {
    add_letters(gesture, "extfidir", step->directions[0]);
    add_letters(gesture, "secondExtfidir", step->directions[1]);
    writer->poses[step->hand].pointing = bearing_between(step->directions[0], step->directions[1]);
}

static void write_roll(Writer *writer, const Step *step, cJSON *gesture) {
    HandPose *pose = &writer->poses[step->hand];
    Bearing first = hand_pose_flatten(pose, step->directions[0]);
    Bearing second = hand_pose_flatten(pose, step->directions[1]);
    if (!bearing_is_given(first)) {
        lowering_warn(writer->lowering, step->source,
                      "this palmor is ignored: a palm cannot face along its own fingers");
        first = pose->roll;
    }
    add_letters(gesture, "palmor", first);
    add_letters(gesture, "secondPalmor", second);
    pose->roll = bearing_between(first, second);
}

static void write_place(Writer *writer, const Step *step, cJSON *gesture) {
    contacts_write_place(&step->locus, &writer->poses[step->hand], gesture);
}

static void write_meeting(Writer *writer, const Step *step, cJSON *gesture) {
    if (contacts_write_meeting(&step->rendezvous, &writer->poses[step->hand],
                               &writer->poses[opposite_hand(step->hand)], gesture)) {
        cJSON_ReplaceItemInObject(gesture, "hand", cJSON_CreateString("BOTH"));
    }
}

static void write_circle(const Trace *trace, cJSON *gesture) {
    Frame frame = frame_by_yaw(trace->heading);
    double start_degrees = bearing_angle(frame_draw(frame, trace->spoke));
    add_rounded(gesture, "startAngle", start_degrees);
    add_rounded(gesture, "endAngle", start_degrees + trace->sweep_degrees);
    if (bearing_is_given(trace->major)) {
        add_letters(gesture, "ellipseAxisDirection", frame_draw(frame, trace->major));
        add_rounded(gesture, "ellipseAxisRatio", trace->flatness);
    }
}

static void write_stroke(Writer *writer, const Step *step, cJSON *gesture) {
    (void)writer;
    const Trace *trace = &step->trace;
    bool is_circle = trace->sweep_degrees != 0;
    cJSON_AddStringToObject(gesture, "motion", is_circle ? "CIRCULAR" : "DIRECTED");
    add_letters(gesture, "direction", trace->heading);
    add_rounded(gesture, "distance", trace->metres);
    if (is_circle) {
        write_circle(trace, gesture);
    }
    if (bearing_is_given(trace->bulge)) {
        add_letters(gesture, "curve", frame_draw(frame_by_swing(trace->heading), trace->bulge));
        add_rounded(gesture, "curveSize", bearing_length(trace->bulge) / full_curve_metres);
    }
    if (bearing_is_given(trace->weave)) {
        add_letters(gesture, "zigzag", trace->weave);
        add_rounded(gesture, "zigzagSize", bearing_length(trace->weave));
        add_rounded(gesture, "zigzagSpeed",
                    fmin(weave_count / (step->time.end - step->time.start), most_hertz));
    }
}

static void add_digits(cJSON *gesture, const char *key, const char *digits) {
    if (*digits) {
        cJSON_AddStringToObject(gesture, key, digits);
    }
}

/* A swing, a twist or a stir goes the same way on both hands, and a negative speed mirrors it. */
static void write_wiggle(Writer *writer, const Step *step, cJSON *gesture) {
    (void)writer;
    const Waggle *waggle = &step->waggle;
    double hertz = fmin(waggle->hertz, most_hertz);
    cJSON_AddStringToObject(gesture, "motion", waggle->wrist_mode ? "WRIST" : "FINGERPLAY");
    if (waggle->wrist_mode) {
        cJSON_AddStringToObject(gesture, "mode", vocabulary_name(&wrist_modes, waggle->wrist_mode));
    }
    add_digits(gesture, "fingers", waggle->fingers);
    add_digits(gesture, "exemptedFingers", waggle->exempted);
    add_rounded(gesture, "intensity", fmin(waggle->intensity, 1));
    add_rounded(gesture, "speed", waggle->is_reflected ? -hertz : hertz);
}

static void write_times(const Step *step, cJSON *gesture) {
    Stretch time = step->time;
    double fade = fmin(wiggle_fade_seconds, (time.end - time.start) / 2);
    bool fades = step->kind == STEP_WIGGLE;
    add_rounded(gesture, "start", time.start);
    add_rounded(gesture, "attackPeak", fades ? time.start + fade : time.end);
    add_rounded(gesture, "relax", fades ? time.end - fade : step->relax);
    add_rounded(gesture, "end", fades ? time.end : step->relax + return_seconds);
}

static int compare_steps(const void *first, const void *second) {
    const Step *a = *(const Step *const *)first;
    const Step *b = *(const Step *const *)second;
    const double together_seconds = 1e-6;
    int order =
        COMPARE(round(a->time.start / together_seconds), round(b->time.start / together_seconds));
    order = order ? order : COMPARE(a->kind, b->kind);
    return order ? order : COMPARE(a, b);
}

static bool does_nothing(const Step *step) {
    return step->kind == STEP_STROKE && step->trace.metres == 0 &&
           !bearing_is_given(step->trace.bulge) && !bearing_is_given(step->trace.weave);
}

void gestures_write(Lowering *lowering, const Score *score) {
    static void (*const writers[])(Writer *, const Step *, cJSON *) = {
        [STEP_SHAPE] = write_shape,     [STEP_POINTING] = write_pointing,
        [STEP_ROLL] = write_roll,       [STEP_PLACE] = write_place,
        [STEP_MEETING] = write_meeting, [STEP_STROKE] = write_stroke,
        [STEP_WIGGLE] = write_wiggle,
    };
    Writer writer = {
        lowering,
        {[SIDE_LEFT] = hand_pose_usual(SIDE_LEFT), [SIDE_RIGHT] = hand_pose_usual(SIDE_RIGHT)}};
    const Step **order = memory_allocate_array(score->steps.count, sizeof(const Step *));
    size_t count = 0;
    ARRAY_FOREACH(step, score->steps) {
        order[count] = step;
        count += !does_nothing(step);
    }
    qsort(order, count, sizeof(const Step *), compare_steps);
    for (size_t i = 0; i < count; i++) {
        cJSON *gesture = lowering_add(lowering, order[i]->source, "gesture");
        cJSON_AddStringToObject(gesture, "hand", vocabulary_name(&sides, (int)order[i]->hand));
        writers[order[i]->kind](&writer, order[i], gesture);
        write_times(order[i], gesture);
    }
    free(order);
}
