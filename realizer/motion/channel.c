#include "realizer/motion/channel.h"

void channel_init(Channel *channel, int components, const MoveTiming *timing) {
    *channel = (Channel){.timing = timing, .ownership = UNOWNED};
    track_init(&channel->track, components, NULL);
}

static void move(Channel *channel, Span asked, const float *target) {
    float from[MAX_COMPONENTS] = {0};
    track_sample(&channel->track, asked.start, channel->track.components, from);
    float distance = 0;
    for (int i = 0; i < channel->track.components; i++) {
        distance = maximum(distance, fabsf(target[i] - from[i]));
    }
    const MoveTiming *timing = channel->timing;
    BmlTime shortest = timing->min_duration + time_scaled(timing->per_unit, distance);
    asked.duration = timing->always_shortest ? shortest : later(asked.duration, shortest);
    track_move(&channel->track, asked, target);
}

void channel_start(Channel *channel, const float *target, const Schedule *schedule) {
    assert(schedule->sync[SYNC_START] != BML_NEVER);
    move(channel, (Span){schedule->sync[SYNC_START], schedule_attack(schedule)}, target);
    channel->ownership = ownership_of(schedule);
    ownership_delay_release(&channel->ownership, span_end(channel->track.span));
    if (schedule->shift) {
        memcpy(channel->former_rest, channel->rest, sizeof channel->rest);
        memcpy(channel->rest, target, (size_t)channel->track.components * sizeof *target);
        channel->ownership.release = UNSCHEDULED;
    }
}

void channel_interrupt(Channel *channel, Interruption interruption) {
    if (ownership_loses_shift(&channel->ownership, interruption)) {
        memcpy(channel->rest, channel->former_rest, sizeof channel->rest);
    }
    ownership_interrupt(&channel->ownership, interruption, channel->timing->interrupt_duration);
}

void channel_retarget(Channel *channel, const float *target, BmlTime now, BmlTime shortest) {
    if (channel->timing->always_shortest || !track_retarget(&channel->track, now, target)) {
        move(channel, (Span){now, later(span_end(channel->track.span) - now, shortest)}, target);
    }
}

void channel_update(Channel *channel, BmlTime now) {
    if (channel->ownership.release.start <= now) {
        move(channel, channel->ownership.release, channel->rest);
        channel->ownership.release = UNSCHEDULED;
    }
}

BmlTime channel_settles(const Channel *channel) {
    return channel_next_event(channel) == BML_NEVER ? span_end(channel->track.span) : BML_NEVER;
}
