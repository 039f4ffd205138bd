/* Everything here is in the dominant arm's space, so a left-handed signer is an exact mirror image.
 */
#include "realizer/arm/plan/spacing.h"

#include <string.h>

static const BmlTime look_step = MILLISECONDS(25), horizon = MILLISECONDS(1000);
static const BmlTime ramp = MILLISECONDS(200), shortest_ramp = MILLISECONDS(80);

/* In finger radii. */
static const float graze = 0.3F;       /* hands that overlap by less are only touching */
static const float padding = 0.7F;     /* see hulls_at */
static const float same_berth = 0.1F;  /* berths that differ by less are the same */
static const float crossing_cost = 15; /* of a berth that is reached through the other hand */
static const float hopeless = 18;      /* more than the best detour needs */

/* Of the distance from the present berth, beside the size of the new one. */
static const float change_weight = 0.6F;

/* Of how far a berth would put the hands into the body, which would push them together again. */
static const float blocked_weight = 12;

/* The ways that the dominant hand may move from the other, in order of preference. */
static const Vector ways[] = {
    {{1, 0, 0}},  {{0, 0, 1}},  {{0, 1, 0}},   {{1, 0, 1}},  {{1, 1, 0}},
    {{0, 1, 1}},  {{0, -1, 0}}, {{0, 0, -1}},  {{1, -1, 0}}, {{1, 0, -1}},
    {{0, -1, 1}}, {{0, 1, -1}}, {{0, -1, -1}}, {{-1, 0, 0}},
};
static const float preference_step = 0.02F;

enum { WAY_COUNT = COUNT_OF(ways) };

/* A forearm is a row of balls from the wrist, which grow to this many times its size. */
enum { FOREARM_BALLS = 4, LIMB_BALLS = FOREARM_BALLS + HULL_BALLS };
static const float forearm_reach = 0.7F, forearm_growth = 1.5F;

typedef struct {
    Ball dominant[LIMB_BALLS], other[LIMB_BALLS]; /* the forearm's, and then the hull's */
    bool fingers_may_touch;
} Hulls;

/* The first of the other's balls that the dominant's ball `index` need not avoid. */
static const Ball *end_for(const Hulls *hulls, int index) {
    const int solid = FOREARM_BALLS + HULL_PALM_BALLS;
    return hulls->other + (hulls->fingers_may_touch && index >= solid ? solid : LIMB_BALLS);
}

/* A stretch of time in which the hands would overlap, and what each way round would take. */
typedef struct {
    BmlTime from, until;
    struct Detour {
        float need;
        BmlTime until; /* it may have to be kept up after the overlap, while one hand is still
                          behind the other */
        bool is_over;
    } detours[WAY_COUNT];
} Encounter;

static const Limb *limb_on(Spacing spacing, Side side) {
    return &spacing.flights->host.rig->limbs[side_index(side)];
}

static void place_balls(Spacing spacing, Side side, const Instant *instant,
                        Ball balls[LIMB_BALLS]) {
    ArmPose pose = pose_at(spacing.flights, side, instant, POSE_WITHOUT_WIGGLES_OR_BERTH);
    Hull hull = hull_of(limb_on(spacing, side), &pose.fingers);
    hull = hull_carried(&hull, (Carriage){pose.hand, pose.reach.wrist});
    memcpy(&balls[FOREARM_BALLS], hull.balls, sizeof hull.balls);
    for (int i = 0; i < FOREARM_BALLS; i++) {
        float share = (float)(i + 1) / FOREARM_BALLS;
        balls[i] = (Ball){glms_vec3_lerp(pose.reach.wrist, pose.reach.elbow, forearm_reach * share),
                          hull.balls[0].radius * mix(1, forearm_growth, share)};
    }
    for (int i = 0; side != spacing.dominant && i < LIMB_BALLS; i++) {
        balls[i].centre = mirrored(balls[i].centre);
    }
}

/* The hull is inside the skin and has gaps, which fatter balls make up for, unless the hands are
 * meant to touch. */
static Hulls hulls_at(Spacing spacing, BmlTime time) {
    Instant instant = host_at(spacing.flights->host, time);
    Hulls hulls = {.fingers_may_touch = spacing.touching != BML_NEVER};
    place_balls(spacing, spacing.dominant, &instant, hulls.dominant);
    place_balls(spacing, other_side(spacing.dominant), &instant, hulls.other);
    for (int i = 0; !hulls.fingers_may_touch && i < LIMB_BALLS; i++) {
        hulls.dominant[i].radius += padding * limb_on(spacing, spacing.dominant)->finger_radius;
    }
    return hulls;
}

static bool overlap(const Hulls *hulls, Vector separation, float allowed) {
    for (int i = 0; i < LIMB_BALLS; i++) {
        const Ball *a = &hulls->dominant[i];
        for (const Ball *b = hulls->other; b < end_for(hulls, i); b++) {
            Vector apart = subtract(add(a->centre, separation), b->centre);
            if (dot(apart, apart) < square(a->radius + b->radius - allowed)) {
                return true;
            }
        }
    }
    return false;
}

/* How far the dominant hand must go along the unit `way` to be wholly past the other. */
static float need_along(const Hulls *hulls, Vector way) {
    float need = 0;
    for (int i = 0; i < LIMB_BALLS; i++) {
        const Ball *a = &hulls->dominant[i];
        for (const Ball *b = hulls->other; b < end_for(hulls, i); b++) {
            Vector apart = subtract(a->centre, b->centre);
            float along = dot(apart, way);
            float room = square(a->radius + b->radius) - dot(apart, apart) + square(along);
            need = room > 0 ? fmaxf(need, sqrtf(room) - along) : need;
        }
    }
    return need;
}

/* A detour that needs far more than the best is given up. Returns whether any goes on. */
static bool extend_detours(Encounter *encounter, const Hulls *hulls, BmlTime time, float radius) {
    float least = INFINITY;
    for (int way = 0; way < WAY_COUNT; way++) {
        struct Detour *detour = &encounter->detours[way];
        if (detour->need < INFINITY && (!detour->is_over || encounter->until == time)) {
            float need = need_along(hulls, unit(ways[way]));
            *detour = (struct Detour){fmaxf(detour->need, need), need > 0 ? time : detour->until,
                                      need == 0};
        }
        least = fminf(least, detour->need);
    }
    bool goes_on = false;
    for (struct Detour *detour = encounter->detours; detour < encounter->detours + WAY_COUNT;
         detour++) {
        detour->need = detour->need > least + hopeless * radius ? INFINITY : detour->need;
        goes_on |= detour->need < INFINITY && !detour->is_over;
    }
    return goes_on;
}

/* The first one between now and `last`. Those that follow each other closely count as one. */
static Encounter find_encounter(Spacing spacing, BmlTime last) {
    float radius = limb_on(spacing, spacing.dominant)->finger_radius;
    Encounter encounter = {.from = BML_NEVER};
    for (BmlTime time = spacing.now;; time = earlier(time + look_step, last)) {
        Hulls hulls = hulls_at(spacing, time);
        if (overlap(&hulls, (Vector){0}, graze * radius)) {
            encounter.from = earlier(encounter.from, time);
            encounter.until = time;
        }
        bool has_begun = encounter.from != BML_NEVER;
        bool is_for_later = has_begun && encounter.from > spacing.now + ramp;
        if (is_for_later ||
            (has_begun && !extend_detours(&encounter, &hulls, time, radius) &&
             time > encounter.until + ramp) ||
            time == last) {
            return encounter;
        }
    }
}

static Track *berth_of(Spacing spacing, Side side) {
    return &spacing.flights->flights[side_index(side)]->tracks.all[TRACK_BERTH];
}

static Vector separation_at(Spacing spacing, BmlTime time) {
    const Flights *flights = spacing.flights;
    return subtract(
        flight_offset(flights->flights[side_index(spacing.dominant)], TRACK_BERTH, time),
        mirrored(flight_offset(flights->flights[side_index(other_side(spacing.dominant))],
                               TRACK_BERTH, time)));
}

/* The hands as they would be at some points of a change of berth. */
enum { CHANGE_POINTS = 3 };

static float change_share(int point) {
    return (float)(point + 2) / (CHANGE_POINTS + 3);
}

static bool crosses(const Hulls on_the_way[CHANGE_POINTS], Vector from, Vector to, float allowed) {
    for (int point = 0; point < CHANGE_POINTS; point++) {
        if (overlap(&on_the_way[point], glms_vec3_lerp(from, to, minimum_jerk(change_share(point))),
                    allowed)) {
            return true;
        }
    }
    return false;
}

/* One hand's part in a separation, in its own arm's space. They go half each, except that neither
 * goes back, where the body may be. */
static Vector berth_for(Spacing spacing, Side side, Vector separation) {
    Vector own = VECTOR(separation.x / 2, separation.y / 2, fmaxf(separation.z, 0));
    return side == spacing.dominant ? own : mirrored(subtract(own, separation));
}

/* A hand where it would be with no berth, and the body beside it. */
typedef struct {
    Mount mount;
    Hull hull;
    Carriage carriage;
} Unberthed;

static Unberthed unberthed(Spacing spacing, Side side, const Instant *instant) {
    Mount mount = mount_at(spacing.flights->host.rig, instant, side);
    ArmPose pose = pose_at(spacing.flights, side, instant, POSE_WITHOUT_WIGGLES_OR_BERTH);
    return (Unberthed){mount, hull_of(mount.limb, &pose.fingers), {pose.hand, pose.reach.wrist}};
}

/* Metres, for the two hands together. They are in the order of side_index. */
static float blockage(Spacing spacing, const Unberthed pair[2], Vector separation) {
    float depth = 0;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        const Unberthed *hand = &pair[side_index(side)];
        Carriage moved = hand->carriage;
        moved.shift = add(moved.shift, berth_for(spacing, side, separation));
        depth += magnitude(mount_push_hand(&hand->mount, &hand->hull, moved));
    }
    return depth;
}

/* Getting into position over `duration` must not itself take one hand through the other. */
static int best_way(Spacing spacing, const Encounter *encounter, BmlTime duration) {
    Vector present = separation_at(spacing, spacing.now);
    Hulls on_the_way[CHANGE_POINTS];
    for (int point = 0; point < CHANGE_POINTS; point++) {
        on_the_way[point] =
            hulls_at(spacing, spacing.now + time_scaled(duration, change_share(point)));
    }
    float radius = limb_on(spacing, spacing.dominant)->finger_radius;
    Instant last = host_at(spacing.flights->host, encounter->until);
    const Unberthed at_last[] = {unberthed(spacing, SIDE_LEFT, &last),
                                 unberthed(spacing, SIDE_RIGHT, &last)};
    int best = 0;
    float least = INFINITY;
    for (int way = 0; way < WAY_COUNT; way++) {
        float need = encounter->detours[way].need;
        if (need >= least) {
            continue;
        }
        Vector separation = scale(unit(ways[way]), need);
        float cost = need * (1 + preference_step * (float)way) +
                     change_weight * magnitude(subtract(separation, present));
        cost += cost < least && crosses(on_the_way, present, separation, 2 * graze * radius)
                    ? crossing_cost * radius
                    : 0;
        cost += cost < least ? blocked_weight * blockage(spacing, at_last, separation) : 0;
        if (cost < least) {
            least = cost;
            best = way;
        }
    }
    return best;
}

static bool move_apart(Spacing spacing, Vector separation, BmlTime duration) {
    float tolerance = same_berth * limb_on(spacing, spacing.dominant)->finger_radius;
    Vector heading = separation_at(spacing, BML_NEVER);
    if (magnitude(subtract(separation, heading)) <= (is_nonzero(separation) ? tolerance : 0)) {
        return false;
    }
    Span span = {spacing.now, later(duration, shortest_ramp)};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        track_move(berth_of(spacing, side), span, berth_for(spacing, side, separation).raw);
    }
    return true;
}

BmlTime spacing_plan(Spacing spacing, bool *moved) {
    BmlTime now = spacing.now;
    BmlTime settled = later(now, later(flight_last_arrival(spacing.flights->flights[0]),
                                       flight_last_arrival(spacing.flights->flights[1])));
    BmlTime last = earlier(settled, now + horizon);
    Encounter encounter = find_encounter(spacing, last);
    if (encounter.from > now + ramp) {
        *moved = move_apart(spacing, (Vector){0},
                            spacing.touching > now ? earlier(spacing.touching - now, ramp) : ramp);
        if (encounter.from != BML_NEVER) {
            return encounter.from - ramp;
        }
        return last < settled ? last - ramp : BML_NEVER;
    }
    BmlTime duration =
        encounter.from > now ? later(encounter.from - now - look_step, shortest_ramp) : ramp;
    int way = best_way(spacing, &encounter, duration);
    *moved = move_apart(spacing, scale(unit(ways[way]), encounter.detours[way].need), duration);
    return settled > now
               ? earlier(later(encounter.until, encounter.detours[way].until) + look_step, settled)
               : BML_NEVER;
}
