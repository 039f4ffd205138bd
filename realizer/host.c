#include "realizer/host.h"

void host_init(Host *host, const BmlRig *rig) {
    *host = (Host){BML_NEVER, .rig = rig};
    attention_init(&host->head.attention);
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
    return (HostPose){trunk_lean(&host->trunk, time), head_solve(&host->head, host->rig, time)};
}

Bearing host_look(const Host *host, const HostPose *pose, BmlTime time) {
    return time >= host->still_from ? host->still_look
                                    : head_look(&host->head, &pose->head, pose->lean, time);
}
