#include "realizer/arm/flight/stroke.h"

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
    if (turns_of(course) == 0) {
        return along_line(course, minimum_jerk(u));
    }
    float ramp = ramp_of(course);
    float done = cruise(u, ramp);
    float angle = course->first_angle + done * course->sweep;
    Vector offset =
        add_scaled(along_line(course, done), course->zero, cosf(angle) - cosf(course->first_angle));
    offset = add_scaled(offset, course->quarter, sinf(angle) - sinf(course->first_angle));
    float size = smooth_step(0, ramp, minimum(u, 1 - u));
    return add_scaled(offset, course->zigzag, size * sinf(2 * GLM_PIf * course->zigzag_cycles * u));
}

Vector stroke_offset(const Stroke *stroke, BmlTime time) {
    Vector offset = along_course(&stroke->course, span_share(stroke->spans[STROKE_OUT], time));
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        offset = scale(offset, 1 - span_ease(stroke->spans[fade], time));
    }
    return offset;
}

BmlTime stroke_end(const Stroke *stroke) {
    BmlTime time = BML_NEVER;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        time = earlier(time, span_end(stroke->spans[fade]));
    }
    return time;
}
