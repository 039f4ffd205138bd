#include "realizer/spine/spine.h"

void spine_init(Spine *spine, const BmlRig *rig) {
    *spine = (Spine){BML_NEVER, .rig = rig};
    attention_init(&spine->head.attention);
    footing_init(&spine->footing);
}

void spine_clear(Spine *spine) {
    nods_clear(&spine->head.nods);
    trunk_clear(&spine->trunk);
}

void spine_prepare(Spine *spine, BmlTime now) {
    if (spine->still_from != BML_NEVER) {
        return;
    }
    BmlTime time = later(attention_arrival(&spine->head.attention), nods_settle(&spine->head.nods));
    time = later(time, later(trunk_settles(&spine->trunk), now));
    time = later(time, span_end(spine->footing.track.span));
    spine->stands_still = !spine_leg_targets(spine, time, &(LegTargets){0});
    spine->still_from = time;
    spine->still = spine_solve(spine, time);
    spine->still_look = head_look(&spine->head, &spine->still.head, spine->still.lean, time);
}

int spine_layers(const Spine *spine, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(nod, spine->head.nods.layers) {
        count += fade_end(&nod->fade) > now;
    }
    ARRAY_FOREACH(sway, spine->trunk.sways) {
        count += fade_end(&sway->fade) > now;
    }
    return count;
}

SpinePose spine_solve(const Spine *spine, BmlTime time) {
    const float level_share = 0.8F; /* of a posture's bow, that the head makes up for */
    Footing footing = footing_at(&spine->footing, time);
    Vector base =
        VECTOR(footing_bow(&footing), attention_swivel(&spine->head.attention, time).chest, 0);
    return (SpinePose){
        trunk_lean(&spine->trunk, base, time),
        head_solve(&spine->head, spine->rig, (LookAngles){base.y, -base.x * level_share, 0}, time)};
}

bool spine_leg_targets(const Spine *spine, BmlTime time, LegTargets *leg_targets) {
    *leg_targets = (LegTargets){.hips = IDENTITY_TRANSFORM};
    if (time >= spine->still_from && spine->stands_still) {
        return false;
    }
    Footing footing = footing_at(&spine->footing, time);
    float turn = attention_swivel(&spine->head.attention, time).hips;
    if (footing_is_at_ease(&footing) && turn == 0) {
        return false;
    }
    *leg_targets = footing_leg_targets(spine->rig, &footing);
    leg_targets->hips.turn =
        about(Y_AXIS, turn * (1 - clamp(footing.components[FOOTING_SITS], 0, 1)));
    leg_targets->steadiness = clamp(footing.components[FOOTING_SITS], 0, 1);
    return true;
}

LookAngles spine_look(const Spine *spine, const SpinePose *pose, BmlTime time) {
    return time >= spine->still_from ? spine->still_look
                                     : head_look(&spine->head, &pose->head, pose->lean, time);
}
