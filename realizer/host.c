#include "realizer/host.h"

void host_init(Host *host, const BmlRig *rig) {
    *host = (Host){.rig = rig};
    attention_init(&host->head.attention);
    host_commit(host, 0);
}

void host_clear(Host *host) {
    nods_clear(&host->head.nods);
    trunk_clear(&host->trunk);
}

void host_commit(Host *host, BmlTime now) {
    BmlTime time = later(attention_arrival(&host->head.attention), nods_settle(&host->head.nods));
    time = later(time, later(trunk_settles(&host->trunk), now));
    host->still_from = time;
    host->still = host_solve(host, time);
    host->still_look = head_look(&host->head, &host->still.head, host->still.lean, time);
}

HostPose host_solve(const Host *host, BmlTime time) {
    return (HostPose){trunk_lean(&host->trunk, time), head_solve(&host->head, host->rig, time)};
}

Bearing host_look(const Host *host, const HostPose *pose, BmlTime time) {
    return time >= host->still_from ? host->still_look
                                    : head_look(&host->head, &pose->head, pose->lean, time);
}
