#include "bench/crowd.h"

#include "bench/measure.h"

/* Members start one after another over this many frames, which is longer than most signs. */
enum { STAGGER_FRAMES = 2 * FRAMES_A_SECOND };

static const BmlTime time_to_rest = 60 * BML_SECOND;

typedef struct {
    BmlCharacter *character;
    size_t next_entry;
    BmlTime free_from;
} Member;

struct Crowd {
    const Workload *workload;
    ARRAY(Member) members;
    int64_t frame;
    BmlPose pose;
};

static BmlTime time_of(int64_t frame) {
    return frame * BML_SECOND / FRAMES_A_SECOND;
}

static void advance(BmlCharacter *character, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(character, time, &progress)) {
    }
}

static void perform_next(const Workload *workload, Member *member) {
    const Entry *entry = &workload->entries.items[member->next_entry++ % workload->entries.count];
    member->free_from = bml_character_perform(member->character, entry->message, 0).end;
}

double crowd_play(Crowd *crowd, int frames, bool samples) {
    double start = cpu_microseconds();
    for (int i = 0; i < frames; i++) {
        BmlTime time = time_of(crowd->frame++);
        ARRAY_FOREACH(member, crowd->members) {
            advance(member->character, time);
            if (member->free_from <= time) {
                perform_next(crowd->workload, member);
                advance(member->character, time);
            }
            if (samples) {
                bml_character_sample(member->character, time, &crowd->pose);
            }
        }
    }
    return (cpu_microseconds() - start) / frames / (double)crowd->members.count;
}

Crowd *crowd_create(const Workload *workload, size_t size) {
    const size_t entry_stride = 7; /* neighbours in a dictionary are alike */
    Crowd *crowd = memory_allocate(sizeof *crowd);
    crowd->workload = workload;
    crowd->pose.weights =
        memory_allocate_array((size_t)bml_rig_weight_count(workload->rig), sizeof(float));
    for (size_t i = 0; i < size; i++) {
        ARRAY_PUSH(crowd->members,
                   (Member){bml_character_create(workload->rig, (BmlOptions){.seed = i}),
                            i * entry_stride, time_of((int64_t)(i % STAGGER_FRAMES))});
    }
    crowd_play(crowd, STAGGER_FRAMES, false);
    return crowd;
}

void crowd_rest(Crowd *crowd) {
    ARRAY_FOREACH(member, crowd->members) {
        advance(member->character, member->free_from + time_to_rest);
    }
}

void crowd_destroy(Crowd *crowd) {
    ARRAY_FOREACH(member, crowd->members) {
        bml_character_destroy(member->character);
    }
    free(crowd->members.items);
    free(crowd->pose.weights);
    free(crowd);
}
