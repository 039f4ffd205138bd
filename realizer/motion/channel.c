#include "realizer/motion/channel.h"

#include <string.h>

void channel_init(Channel *channel, int lanes, const Pace *pace) {
    *channel = (Channel){.pace = pace, .tenure = VACANT};
    track_init(&channel->track, lanes, NULL);
}

static void move(Channel *channel, Span asked, const float *target) {
    float from[MAX_LANES] = {0};
    track_sample(&channel->track, asked.start, channel->track.lanes, from);
    float distance = 0;
    for (int i = 0; i < channel->track.lanes; i++) {
        distance = maximum(distance, fabsf(target[i] - from[i]));
    }
    const Pace *pace = channel->pace;
    BmlTime shortest = pace->least + time_scaled(pace->per_unit, distance);
    asked.duration = pace->hurries ? shortest : later(asked.duration, shortest);
    track_move(&channel->track, asked, target);
}

void channel_start(Channel *channel, const float *target, const Schedule *schedule) {
    move(channel, (Span){schedule->sync[SYNC_START], schedule_attack(schedule)}, target);
    channel->tenure = tenure_of(schedule);
    tenure_await(&channel->tenure, span_end(channel->track.span));
    if (schedule->shift) {
        memcpy(channel->former_rest, channel->rest, sizeof channel->rest);
        memcpy(channel->rest, target, (size_t)channel->track.lanes * sizeof *target);
        channel->tenure.release = UNSCHEDULED;
    }
}

void channel_interrupt(Channel *channel, Interruption interruption) {
    if (tenure_loses_shift(&channel->tenure, interruption)) {
        memcpy(channel->rest, channel->former_rest, sizeof channel->rest);
    }
    tenure_interrupt(&channel->tenure, interruption, channel->pace->interrupted);
}

void channel_steer(Channel *channel, const float *target, BmlTime now, BmlTime least) {
    if (channel->pace->hurries || !track_bend(&channel->track, now, target)) {
        move(channel, (Span){now, later(span_end(channel->track.span) - now, least)}, target);
    }
}

void channel_update(Channel *channel, BmlTime now) {
    if (channel->tenure.release.start <= now) {
        move(channel, channel->tenure.release, channel->rest);
        channel->tenure.release = UNSCHEDULED;
    }
}

BmlTime channel_settles(const Channel *channel) {
    return channel_next_event(channel) == BML_NEVER ? span_end(channel->track.span) : BML_NEVER;
}
