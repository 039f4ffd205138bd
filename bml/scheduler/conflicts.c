#include "bml/scheduler/conflicts.h"

#include "bml/model/composite.h"

/* ---- The dominant hand ---- */

void occupancy_add_changes(Occupancy *occupancy, const Script *script, size_t first_cue,
                           Placement placement) {
    for (size_t i = first_cue;
         script->dominant && i < script->cues.count && occupancy->changes.count < MAX_SCHEDULED;
         i++) {
        const Cue *cue = &script->cues.items[i];
        if (cue_dominant(cue)) {
            ARRAY_PUSH(occupancy->changes, (DominantChange){placement.start + cue->time,
                                                            placement.serial, cue_dominant(cue)});
        }
    }
}

static bool is_no_later(DominantChange change, BmlTime time, uint64_t block) {
    return change.time != time ? change.time < time : change.block <= block;
}

static Side dominant_at(const Occupancy *occupancy, BmlTime time, uint64_t block) {
    DominantChange latest = {INT64_MIN, 0, occupancy->dominant};
    ARRAY_FOREACH(change, occupancy->changes) {
        if (is_no_later(*change, time, block) && is_no_later(latest, change->time, change->block)) {
            latest = *change;
        }
    }
    return latest.side;
}

/* ---- What a behaviour claims ---- */

enum {
    CLAIM_VOICE,
    CLAIM_EYES,
    CLAIM_HEAD,
    CLAIM_LEFT_HAND,
    CLAIM_RIGHT_HAND,
    CLAIM_POSTURE,
    CLAIM_LEFT_POSE,
    CLAIM_RIGHT_POSE,
    CLAIM_COUNT
};

static const char *const part_names[CLAIM_COUNT] = {
    "the voice",      "the gaze",    "the head's direction", "the left hand",
    "the right hand", "the posture", "the left arm's pose",  "the right arm's pose"};

/* No part of the body gets from one peak to another in less. */
static const BmlTime closest_peaks = MILLISECONDS(250);

static unsigned parts_of_hand(Hand hand, Side dominant) {
    return (unsigned)hand_includes(hand, dominant, SIDE_LEFT) << CLAIM_LEFT_HAND |
           (unsigned)hand_includes(hand, dominant, SIDE_RIGHT) << CLAIM_RIGHT_HAND;
}

static Hand hand_of_gesture(const Behaviour *behaviour) {
    return behaviour_has_part(behaviour, GESTURE_PLAYED_BY_ARM) ? behaviour->gesture.hand
                                                                : HAND_NONE;
}

/* The hand on the target's side, or the dominant hand for a target that is ahead. */
static Hand hand_towards(const AimTarget *target, const TargetTable *targets) {
    const PlacedTarget *placed = targets_find(targets, target->name);
    Position position = placed ? placed->position : target->position;
    int left = word_directions[target->direction].left;
    if (position.given) {
        left = position_is_leftward(position);
        position.metres[0] *= -1;
        left -= position_is_leftward(position);
    }
    return left > 0 ? HAND_LEFT : left < 0 ? HAND_RIGHT : HAND_DOMINANT;
}

/* A stance leaves the arms neutral, and free for another posture. */
static bool is_posed(LimbPose arm) {
    return arm && arm != LIMB_NEUTRAL;
}

static unsigned parts_of(const Behaviour *behaviour, const TargetTable *targets, Side dominant) {
    const Gaze *gaze = &behaviour->gaze;
    if (behaviour->kind == KIND_GAZE) {
        return (unsigned)!gaze->head_only << CLAIM_EYES |
               (unsigned)(gaze->head_only || gaze->influence >= INFLUENCE_HEAD) << CLAIM_HEAD;
    }
    if (behaviour->kind == KIND_POSTURE) {
        const BodyPosture *posture = &behaviour->posture;
        return (unsigned)posture_moves_trunk_or_legs(posture) << CLAIM_POSTURE |
               (unsigned)is_posed(posture->arms[0]) << CLAIM_LEFT_POSE |
               (unsigned)is_posed(posture->arms[1]) << CLAIM_RIGHT_POSE;
    }
    if (behaviour->kind == KIND_POINTING) {
        const Pointing *pointing = &behaviour->pointing;
        return parts_of_hand(
            pointing->hand ? pointing->hand : hand_towards(&pointing->target, targets), dominant);
    }
    unsigned parts = parts_of_hand(hand_of_gesture(behaviour), dominant) |
                     (unsigned)(behaviour->kind == KIND_SPEECH) << CLAIM_VOICE;
    for (size_t i = 0;
         kind_is_composite(behaviour->kind) && i < behaviour->composite.script->behaviours.count;
         i++) {
        Hand written = hand_of_gesture(&behaviour->composite.script->behaviours.items[i]);
        parts |=
            written ? parts_of_hand(composite_hand(&behaviour->composite, written), dominant) : 0;
    }
    return parts;
}

static Claim claim_of(const Occupancy *occupancy, const Behaviour *behaviour, Placement placement) {
    const BmlTime *sync = behaviour->sync;
    BmlTime start = placement.start;
    Side dominant = dominant_at(occupancy, start + sync[SYNC_START], placement.serial);
    Claim claim = {parts_of(behaviour, occupancy->targets, dominant),
                   start + sync[SYNC_START],
                   start + sync[sync_name(behaviour->kind, SYNC_STROKE) ? SYNC_STROKE : SYNC_READY],
                   start + sync[SYNC_RELAX],
                   start + sync[SYNC_END],
                   .is_shift = behaviour->shift};
    const VoicePlayback *playback =
        behaviour->kind == KIND_SPEECH ? behaviour->speech.playback : NULL;
    if (playback &&
        !time_is_known(sync[SYNC_END])) { /* it lasts at least as long as its audio so far */
        claim.relax = claim.end =
            claim.start + later(playback_known_length(playback), closest_peaks);
    }
    return claim;
}

void occupancy_add_claims(Occupancy *occupancy, const Script *script, Placement placement,
                          BmlTime time) {
    for (size_t i = 0; i < script->behaviours.count && occupancy->claims.count < MAX_SCHEDULED;
         i++) {
        Claim claim = claim_of(occupancy, &script->behaviours.items[i], placement);
        claim.block_id = placement.id;
        if (claim.parts && claim.relax > time) {
            ARRAY_PUSH(occupancy->claims, claim);
        }
    }
}

/* ---- Whether two claims conflict ---- */

static bool lies_within(const Claim *inner, const Claim *outer) {
    return inner->start >= outer->start && inner->end <= outer->relax && inner->end > inner->start;
}

/* A gaze or a posture is there to be held, whereas a gesture need only get to its stroke. */
static bool cuts_hold_short(const Claim *first, const Claim *second) {
    BmlTime shared = earlier(first->relax, second->relax) - later(first->start, second->start);
    return !(first->parts & second->parts & parts_of_hand(HAND_BOTH, SIDE_RIGHT)) &&
           2 * shared > earlier(first->relax - first->start, second->relax - second->start);
}

/* A shift that has begun is the rest pose that a later behaviour starts from and returns to. */
static bool is_rest_pose_of(const Claim *shift, const Claim *other, BmlTime least_lead) {
    return shift->is_shift && !other->is_shift && shift->start + least_lead <= other->start;
}

/* A behaviour of an earlier block keeps its parts until it relaxes. Within a block one behaviour
 * may flow into the next, if each gets to its peak, and a gaze or posture loses under half its
 * time. */
static bool conflict(const Claim *first, const Claim *second) {
    unsigned parts = first->parts & second->parts;
    bool overlap = parts && first->start + BML_MILLISECOND < second->relax &&
                   second->start + BML_MILLISECOND < first->relax &&
                   !is_rest_pose_of(first, second, 0) && !is_rest_pose_of(second, first, 1);
    return overlap && (first->block_id || (parts & 1U << CLAIM_VOICE) ||
                       llabs(first->peak - second->peak) < closest_peaks ||
                       lies_within(first, second) || lies_within(second, first) ||
                       first->start == second->start || cuts_hold_short(first, second));
}

/* The first claim of another behaviour that conflicts with `claim`, or NULL. */
static Claim *find_rival(const Occupancy *occupancy, const Claim *claim) {
    ARRAY_FOREACH(other, occupancy->claims) {
        if (other->task != claim->task && conflict(other, claim)) {
            return other;
        }
    }
    return NULL;
}

/* ---- Settling ---- */

static Claim claim_of_task(const Occupancy *occupancy, Task *task, Placement placement) {
    Behaviour behaviour = task_behaviour(task);
    Claim claim = claim_of(occupancy, &behaviour, placement);
    claim.task = task;
    return claim;
}

static bool may_change_hands(const Task *task) {
    const Behaviour *behaviour = task->behaviour;
    return !task->hand && task->fixed_count == 0 &&
           ((behaviour->kind == KIND_NAMED_GESTURE && !behaviour->composite.hand) ||
            (behaviour->kind == KIND_POINTING && !behaviour->pointing.hand));
}

/* Moves the task of `claim` to its other hand, if that leaves both it and `newcomer` unopposed. The
 * two may be the same. */
static bool change_hands(const Occupancy *occupancy, Claim *claim, const Claim *newcomer,
                         Placement placement) {
    static const Hand choices[] = {HAND_LEFT, HAND_RIGHT};
    const Claim before = *claim;
    for (size_t i = 0; i < COUNT_OF(choices) && before.task && may_change_hands(before.task); i++) {
        before.task->hand = choices[i];
        *claim = claim_of_task(occupancy, before.task, placement);
        if (!find_rival(occupancy, claim) && !find_rival(occupancy, newcomer)) {
            return true;
        }
        before.task->hand = HAND_NONE;
        *claim = before;
    }
    return false;
}

static void drop_for_rival(const Claim *claim, const Claim *rival, Report *report) {
    const char *name = rival->block_id ? rival->block_id : rival->task->behaviour->id;
    task_fail(claim->task, report, claim->task->behaviour->place, "%s\"%s\" has %s at that time",
              rival->block_id ? "the earlier block " : "",
              excerpt(name ? name : "a behaviour before it").text,
              part_names[__builtin_ctz(claim->parts & rival->parts)]);
}

/* Returns whether there was a conflict. */
static bool settle_task(Occupancy *occupancy, Task *task, Placement placement, Report *report) {
    Claim claim = claim_of_task(occupancy, task, placement);
    Claim *rival = claim.parts && !task->is_cleared ? find_rival(occupancy, &claim) : NULL;
    task->is_cleared = true;
    if (rival && !change_hands(occupancy, &claim, &claim, placement) &&
        !change_hands(occupancy, rival, &claim, placement)) {
        drop_for_rival(&claim, rival, report);
    } else if (claim.parts) {
        ARRAY_PUSH(occupancy->claims, claim);
    }
    return rival != NULL;
}

bool conflicts_settle(Scheduler *scheduler, Placement placement, Occupancy *occupancy,
                      Report *report) {
    static const bool required_first[] = {true, false};
    bool has_changed = false;
    for (size_t pass = 0; pass < COUNT_OF(required_first); pass++) {
        ARRAY_FOREACH(task, scheduler->tasks) {
            if (task->behaviour->is_required == required_first[pass] && !task->is_failed &&
                time_is_known(task->times[SYNC_START])) {
                has_changed |= settle_task(occupancy, task, placement, report);
            }
        }
    }
    return has_changed;
}
