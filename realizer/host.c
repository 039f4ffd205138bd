#include "realizer/host.h"

void host_init(Host *host, const BmlRig *rig) {
    *host = (Host){BML_NEVER, .rig = rig};
    attention_init(&host->head.attention);
    footing_init(&host->footing);
}

void host_clear(Host *host) {
    nods_clear(&host->head.nods);
    trunk_clear(&host->trunk);
}

void host_prepare(Host *host, BmlTime now) {
    if (host->still_from != BML_NEVER) {
        return;
    }
    BmlTime time = later(attention_arrival(&host->head.attention), nods_settle(&host->head.nods));
    time = later(time, later(trunk_settles(&host->trunk), now));
    time = later(time, span_end(host->footing.track.span));
    host->stands_still = !host_straddle(host, time, &(Straddle){0});
    host->still_from = time;
    host->still = host_solve(host, time);
    host->still_look = head_look(&host->head, &host->still.head, host->still.lean, time);
}

int host_layers(const Host *host, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(nod, host->head.nods.layers) {
        count += fade_end(&nod->fade) > now;
    }
    ARRAY_FOREACH(sway, host->trunk.sways) {
        count += fade_end(&sway->fade) > now;
    }
    return count;
}

HostPose host_solve(const Host *host, BmlTime time) {
    const float level_share = 0.8F; /* of a posture's bow, that the head makes up for */
    Footing footing = footing_at(&host->footing, time);
    Vector base =
        VECTOR(footing_bow(&footing), attention_swivel(&host->head.attention, time).chest, 0);
    return (HostPose){
        trunk_lean(&host->trunk, base, time),
        head_solve(&host->head, host->rig, (Bearing){base.y, -base.x * level_share, 0}, time)};
}

bool host_straddle(const Host *host, BmlTime time, Straddle *straddle) {
    *straddle = (Straddle){.hips = NO_CARRIAGE};
    if (time >= host->still_from && host->stands_still) {
        return false;
    }
    Footing footing = footing_at(&host->footing, time);
    float turn = attention_swivel(&host->head.attention, time).hips;
    if (footing_is_at_ease(&footing) && turn == 0) {
        return false;
    }
    *straddle = footing_straddle(host->rig, &footing);
    straddle->hips.turn = about(Y_AXIS, turn * (1 - clamp(footing.lanes[FOOTING_SITS], 0, 1)));
    straddle->steadiness = clamp(footing.lanes[FOOTING_SITS], 0, 1);
    return true;
}

Bearing host_look(const Host *host, const HostPose *pose, BmlTime time) {
    return time >= host->still_from ? host->still_look
                                    : head_look(&host->head, &pose->head, pose->lean, time);
}
