#include "bml/scheduler/claims.h"

#include "bml/model/playback.h"
#include "bml/model/script.h"

typedef enum {
    NEEDS_VOICE,
    NEEDS_EYES,
    NEEDS_HEAD,
    NEEDS_LEFT,
    NEEDS_RIGHT,
    NEEDS_POSTURE,
    NEEDS_LEFT_POSE,
    NEEDS_RIGHT_POSE,
    NEED_COUNT
} Need;

static const char *const need_names[NEED_COUNT] = {
    "the voice",      "the gaze",    "the head's direction", "the left hand",
    "the right hand", "the posture", "the left arm's pose",  "the right arm's pose"};

/* No part of the body gets from one peak to another in less. */
static const BmlTime closest_peaks = MILLISECONDS(250);

static unsigned parts_of_hand(Hand hand) {
    return (unsigned)hand_includes(hand, SIDE_RIGHT, SIDE_LEFT) << NEEDS_LEFT |
           (unsigned)hand_includes(hand, SIDE_RIGHT, SIDE_RIGHT) << NEEDS_RIGHT;
}

static unsigned parts_of_gesture(const Behaviour *behaviour) {
    bool uses_arm =
        behaviour->kind == KIND_GESTURE && (behaviour->gesture.parts & GESTURE_PLAYED_BY_ARM);
    return uses_arm ? parts_of_hand(behaviour->gesture.hand) : 0;
}

static unsigned parts_of_routine(const Routine *routine) {
    unsigned written = 0;
    ARRAY_FOREACH(part, routine->script->behaviours) {
        written |= parts_of_gesture(part);
    }
    return written == parts_of_hand(HAND_RIGHT) && routine->hand ? parts_of_hand(routine->hand)
                                                                 : written;
}

static unsigned parts_of_pointing(const Pointing *pointing, const TargetTable *targets) {
    const PlacedTarget *placed = targets_find(targets, pointing->target.name);
    Position position = placed ? placed->position : pointing->target.position;
    bool is_leftward = position.given ? position_is_leftward(position)
                                      : word_directions[pointing->target.direction].left > 0;
    return parts_of_hand(pointing->hand ? pointing->hand : is_leftward ? HAND_LEFT : HAND_RIGHT);
}

/* A stance leaves the arms neutral, and free for another posture. */
static bool is_posed(LimbPose arm) {
    return arm && arm != LIMB_NEUTRAL;
}

static unsigned parts_of(const Behaviour *behaviour, const TargetTable *targets) {
    const Gaze *gaze = &behaviour->gaze;
    if (behaviour->kind == KIND_GAZE) {
        return (unsigned)!gaze->head_only << NEEDS_EYES |
               (unsigned)(gaze->head_only || gaze->influence >= INFLUENCE_HEAD) << NEEDS_HEAD;
    }
    if (behaviour->kind == KIND_POSTURE) {
        const BodyPosture *posture = &behaviour->posture;
        return (unsigned)posture_moves_trunk_or_legs(posture) << NEEDS_POSTURE |
               (unsigned)is_posed(posture->arms[0]) << NEEDS_LEFT_POSE |
               (unsigned)is_posed(posture->arms[1]) << NEEDS_RIGHT_POSE;
    }
    if (behaviour->kind == KIND_POINTING) {
        return parts_of_pointing(&behaviour->pointing, targets);
    }
    if (kind_is_routine(behaviour->kind)) {
        return parts_of_routine(&behaviour->routine);
    }
    return parts_of_gesture(behaviour) | (unsigned)(behaviour->kind == KIND_SPEECH) << NEEDS_VOICE;
}

Claim claim_of(const Behaviour *behaviour, const BmlTime sync[SYNC_COUNT],
               const TargetTable *targets) {
    BmlTime peak = sync[sync_name(behaviour->kind, SYNC_STROKE) ? SYNC_STROKE : SYNC_READY];
    Claim claim = {parts_of(behaviour, targets),
                   sync[SYNC_START],
                   peak,
                   sync[SYNC_RELAX],
                   sync[SYNC_END],
                   .behaviour = behaviour->id,
                   .is_shift = behaviour->shift};
    const VoicePlayback *playback =
        behaviour->kind == KIND_SPEECH ? behaviour->speech.playback : NULL;
    if (playback && !time_is_known(claim.end)) { /* it is at least as long as what has come of it */
        claim.relax = claim.end =
            claim.start + later(playback_offset(playback, playback->voice->length), closest_peaks);
    }
    return claim;
}

static bool lies_within(const Claim *inner, const Claim *outer) {
    return inner->start >= outer->start && inner->end <= outer->relax && inner->end > inner->start;
}

/* A gaze or a posture is there to be held, whereas a gesture need only get to its stroke. */
static bool cuts_hold_short(const Claim *first, const Claim *second) {
    const unsigned either_hand = 1U << NEEDS_LEFT | 1U << NEEDS_RIGHT;
    BmlTime shared = earlier(first->relax, second->relax) - later(first->start, second->start);
    return !(first->parts & second->parts & either_hand) &&
           2 * shared > earlier(first->relax - first->start, second->relax - second->start);
}

/* A shift that has begun is what a later behaviour starts from, and returns to. */
static bool is_ground_of(const Claim *shift, const Claim *other, BmlTime least_lead) {
    return shift->is_shift && !other->is_shift && shift->start + least_lead <= other->start;
}

const char *claims_clash(const Claim *first, const Claim *second, bool share_a_block) {
    unsigned parts = first->parts & second->parts;
    bool clashes = first->start + BML_MILLISECOND < second->relax &&
                   second->start + BML_MILLISECOND < first->relax &&
                   !is_ground_of(first, second, 0) && !is_ground_of(second, first, 1);
    if (share_a_block && !(parts & 1U << NEEDS_VOICE)) {
        clashes &= llabs(first->peak - second->peak) < closest_peaks ||
                   lies_within(first, second) || lies_within(second, first) ||
                   first->start == second->start || cuts_hold_short(first, second);
    }
    return parts && clashes ? need_names[__builtin_ctz(parts)] : NULL;
}
