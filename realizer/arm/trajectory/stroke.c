#include "realizer/arm/trajectory/stroke.h"

/* Limits of the arm that hold wherever it is. Planning finds the others by probing. */
static const float most_turns_a_second = 6, most_metres_a_second = 3;

/* A circle gathers speed over this share of one turn's time, and a zigzag its size likewise. */
static const float turn_ramp = 0.35F;

/* The share of a reach's time in which it slows down, and of that which the next may overlap. */
static const float reach_ramp = 0.5F, overlap = 0.6F;

static float turns_of(const Course *course) {
    return maximum(fabsf(course->sweep) / (2 * GLM_PIf), fabsf(course->zigzag_cycles));
}

static float ramp_of(const Course *course) {
    return turn_ramp / maximum(turns_of(course), 1);
}

BmlTime course_duration(const Course *course, BmlTime duration, bool leads_on) {
    float radius = maximum(magnitude(course->zero), magnitude(course->quarter));
    float metres = fabsf(course->sweep) * radius +
                   4 * fabsf(course->zigzag_cycles) * magnitude(course->zigzag);
    float seconds = maximum(turns_of(course) / most_turns_a_second, metres / most_metres_a_second);
    duration = later(duration, time_from_seconds(seconds));
    float ramp = turns_of(course) > 0 ? ramp_of(course) : reach_ramp;
    return leads_on ? time_scaled(duration, 1 + overlap * ramp) : duration;
}

/* Repeated motion goes at an even speed, where a reach has a bell-shaped one. */
static float cruise(float u, float ramp) {
    float from_end = minimum(u, 1 - u);
    float rising = minimum(from_end / ramp, 1);
    float done = (ramp * square(rising) * rising * (1 - rising / 2) + maximum(from_end - ramp, 0)) /
                 (1 - ramp);
    return u < 0.5F ? done : 1 - done;
}

static Vector along_line(const Course *course, float done) {
    return add_scaled(scale(course->travel, done), course->bulge, 4 * done * (1 - done));
}

static Vector along_course(const Course *course, float u) {
    if (course->sweep == 0 && course->zigzag_cycles == 0) {
        return along_line(course, minimum_jerk(u));
    }
    enum { FIRST, PRESENT, WEAVE };
    const float turn = 2 * GLM_PIf;
    float ramp = ramp_of(course);
    float done = cruise(u, ramp);
    Sines at = sines_of_turns((SimdFloat){course->first_angle / turn,
                                          (course->first_angle + done * course->sweep) / turn,
                                          course->zigzag_cycles * u});
    Vector offset =
        add_scaled(along_line(course, done), course->zero, at.cosine[PRESENT] - at.cosine[FIRST]);
    offset = add_scaled(offset, course->quarter, at.sine[PRESENT] - at.sine[FIRST]);
    float size = smooth_step(0, ramp, minimum(u, 1 - u));
    return add_scaled(offset, course->zigzag, size * at.sine[WEAVE]);
}

Vector stroke_offset(const Stroke *stroke, BmlTime time) {
    float left = 1;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        left *= time > stroke->spans[fade].start ? 1 - span_ease(stroke->spans[fade], time) : 1;
    }
    return left == 0
               ? (Vector){0}
               : scale(along_course(&stroke->course, span_share(stroke->spans[STROKE_OUT], time)),
                       left);
}
