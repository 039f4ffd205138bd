/* The motions that have no parts: lines, circles, and oscillations of the wrist and fingers. */
#include "bml/sigml/manual/player.h"

#include <math.h>
#include <string.h>

/* By Size. */
static const double line_metres[SIZE_COUNT] = {0.12, 0.06, 0.2};
static const double line_seconds[SIZE_COUNT] = {0.32, 0.25, 0.42};
static const double bulge_shares[SIZE_COUNT] = {0.35, 0.2, 0.6}; /* of the length */
static const double radius_metres[SIZE_COUNT] = {0.055, 0.03, 0.1};
static const double turn_seconds[SIZE_COUNT] = {0.55, 0.42, 0.7};
static const double flatnesses[SIZE_COUNT] = {0.5, 0.65, 0.35};
static const double weave_metres[SIZE_COUNT] = {0.045, 0.03, 0.07};
static const double wrist_intensities[SIZE_COUNT] = {0.22, 0.13, 0.33};

static const double weaving_slowness = 2.2, shortest_arc_turns = 0.5;
static const double wiggle_seconds = 0.8, wrist_hertz = 3.5, finger_hertz = 4,
                    finger_intensity = 0.5;

static const struct Slant {
    const char *name;
    Bearing drawn;
} slants[] = {{"h", {1, 0, 0}}, {"v", {0, 1, 0}}, {"ul", {1, 1, 0}}, {"ur", {-1, 1, 0}}};

/* ---- Strokes ---- */

/* Half a turn behind, the left hand starts from the far side, and so goes there first. */
static void oppose_left(const Player *player, Step *step) {
    Trace *trace = &step->trace;
    Bearing far_side = trace_offset(trace);
    if (trace->sweep_degrees == 0) {
        *trace = trace_reversed(*trace);
    } else {
        far_side = bearing_scaled(trace->spoke, -2 * trace->metres);
        trace->spoke = bearing_scaled(trace->spoke, -1);
    }
    if (step->time.start == player->approach.end) {
        score_add_offset(player->score, SIDE_LEFT, far_side, player->approach, step->source);
    }
}

static double add_stroke(const Player *player, const XmlNode *node, Trace trace, Stretch time) {
    Step step = {STEP_STROKE, SIDE_RIGHT, time, .source = node, .trace = trace};
    if (player->hands == SIDE_BOTH &&
        (trace.sweep_degrees != 0 ? player->opposes_cycles : player->opposes_lines)) {
        Step left = step_mirrored(step, player->symmetry);
        oppose_left(player, &left);
        score_add(player->score, step);
        score_add(player->score, left);
    } else {
        player_add(player, step);
    }
    return time.end;
}

static Bearing read_heading(Element element, const char *name, const char *second_name) {
    if (!attribute_require(element, name)) {
        return (Bearing){0};
    }
    return bearing_between(attribute_bearing(element, name),
                           attribute_bearing(element, second_name));
}

/* Zero if the path does not weave. `way` is a unit. */
static Bearing read_weave(Element element, Bearing way) {
    static const Word styles[] = {{"zigzag", true}, {"wavy", true}};
    bool weaves = attribute_word(element, "zigzag_style", ROWS(styles), false);
    return bearing_scaled(way, weaves ? weave_metres[attribute_size(element, "zigzag_size")] : 0);
}

double play_line(const Player *player, const XmlNode *node, double start) {
    Element element = element_of(player, node);
    Size size = attribute_size(element, "size");
    Trace trace = {read_heading(element, "direction", "second_direction"),
                   .metres = line_metres[size]};
    if (!bearing_is_given(trace.heading)) {
        return start;
    }
    Bearing curve = frame_place(frame_by_swing(trace.heading), attribute_bearing(element, "curve"));
    trace.bulge = bearing_scaled(
        bearing_unit(curve), trace.metres * bulge_shares[attribute_size(element, "curve_size")]);

    /* Unless it is told otherwise, a zigzag weaves where the addressee can see it. */
    const struct Slant *slant = attribute_row(element, "ellipse_direction", ROWS(slants));
    Bearing across = fabs(trace.heading.left) > 0.5 ? UPWARD : LEFTWARD;
    across = frame_place(frame_by_yaw(trace.heading), slant ? slant->drawn : across);
    trace.weave = read_weave(element, bearing_unit(across));
    double seconds = line_seconds[size] * (bearing_is_given(trace.weave) ? weaving_slowness : 1);
    return add_stroke(player, node, trace, (Stretch){start, start + seconds});
}

static double read_clock(Element element, const char *name, double otherwise) {
    Bearing drawn = attribute_bearing(element, name);
    return drawn.left != 0 || drawn.up != 0 ? round(bearing_angle(drawn)) : otherwise;
}

double play_circle(const Player *player, const XmlNode *node, double start) {
    Element element = element_of(player, node);
    Size size = attribute_size(element, "size");
    Trace trace = {read_heading(element, "axis", "second_axis"), .metres = radius_metres[size]};
    if (!bearing_is_given(trace.heading)) {
        return start;
    }
    Frame frame = frame_by_yaw(trace.heading);
    double first = read_clock(element, "start", 0);
    double arc = fmod(read_clock(element, "end", first) - first + 720, 360);
    int extra_turns =
        attribute_flag(element, "clockplus") + attribute_flag(element, "second_clockplus");
    trace.sweep_degrees = (arc == 0 ? 360 : arc) + 360 * extra_turns;
    trace.spoke = frame_place(frame, bearing_at_angle(first));
    const struct Slant *slant = attribute_row(element, "ellipse_direction", ROWS(slants));
    if (slant) {
        trace.major = bearing_unit(frame_place(frame, slant->drawn));
        trace.flatness = flatnesses[attribute_size(element, "ellipse_size")];
    }
    trace.weave = read_weave(element, trace.heading);
    double seconds = turn_seconds[size] * fmax(trace.sweep_degrees / 360, shortest_arc_turns) *
                     (bearing_is_given(trace.weave) ? weaving_slowness : 1);
    return add_stroke(player, node, trace, (Stretch){start, start + seconds});
}

double play_cross(const Player *player, const XmlNode *node, double start) {
    static const struct Cross {
        const char *name;
        Bearing legs[3]; /* in lengths of one bar */
    } crosses[] = {
        {"plus", {{0, -1, 0}, {0.5, 0.5, 0}, {-1, 0, 0}}},
        {"x", {{-0.7, -0.7, 0}, {0, 0.7, 0}, {0.7, -0.7, 0}}},
    };
    Element element = element_of(player, node);
    Size size = attribute_size(element, "size");
    const struct Cross *cross = attribute_row(element, "cross", ROWS(crosses));
    cross = cross ? cross : &crosses[0];
    for (size_t i = 0; i < COUNT_OF(cross->legs); i++) {
        Trace trace = {bearing_unit(cross->legs[i]),
                       .metres = bearing_length(cross->legs[i]) * line_metres[size]};
        start = add_stroke(player, node, trace, (Stretch){start, start + line_seconds[size]});
    }
    return start;
}

/* ---- Oscillations ---- */

static double add_wiggle(const Player *player, const XmlNode *node, Waggle waggle, double start) {
    size_t first = player->score->steps.count;
    Stretch time = {start, start + wiggle_seconds};
    player_add(player, (Step){STEP_WIGGLE, .time = time, .source = node, .waggle = waggle});
    FOR_STEPS_FROM(step, player->score, first + 1) {
        step->time.start += player->opposes_cycles ? 0.5 / waggle.hertz : 0;
    }
    return time.end;
}

double play_wrist(const Player *player, const XmlNode *node, double start) {
    static const Word modes[] = {
        {"nodding", WRIST_NOD},
        {"swinging", WRIST_SWING},
        {"twisting", WRIST_TWIST},
        {"stircw", WRIST_NOD | WRIST_SWING},
        {"stirccw", WRIST_NOD | WRIST_SWING | WRIST_REVERSED},
    };
    Element element = element_of(player, node);
    attribute_require(element, "motion");
    Waggle waggle = {attribute_word(element, "motion", ROWS(modes), 0),
                     .intensity = wrist_intensities[attribute_size(element, "size")],
                     .hertz = wrist_hertz};
    return waggle.wrist_mode ? add_wiggle(player, node, waggle, start) : start;
}

double play_fingers(const Player *player, const XmlNode *node, double start) {
    Element element = element_of(player, node);
    Waggle waggle = {.intensity = finger_intensity, .hertz = finger_hertz};
    memcpy(waggle.fingers, attribute_digits(element, "digits").text, sizeof waggle.fingers);
    memcpy(waggle.exempted, attribute_digits(element, "exempteddigits").text,
           sizeof waggle.exempted);
    return add_wiggle(player, node, waggle, start);
}
