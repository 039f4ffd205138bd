#include "bench/crowd.h"

#include "bench/gauge.h"

/* They begin one after another over this many frames, which is longer than most signs. */
enum { STAGGER_FRAMES = 2 * FRAMES_A_SECOND };

static const BmlTime time_to_rest = 60 * BML_SECOND;

typedef struct {
    BmlCharacter *character;
    size_t next_sign;
    BmlTime free_from;
} Signer;

struct Crowd {
    const Repertoire *repertoire;
    ARRAY(Signer) signers;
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

static void begin_next_sign(const Repertoire *repertoire, Signer *signer) {
    const Sign *sign = &repertoire->signs.items[signer->next_sign++ % repertoire->signs.count];
    signer->free_from = bml_character_perform(signer->character, sign->message, 0).end;
}

double crowd_play(Crowd *crowd, int frames, bool samples) {
    double start = gauge_microseconds();
    for (int i = 0; i < frames; i++) {
        BmlTime time = time_of(crowd->frame++);
        ARRAY_FOREACH(signer, crowd->signers) {
            advance(signer->character, time);
            if (signer->free_from <= time) {
                begin_next_sign(crowd->repertoire, signer);
                advance(signer->character, time);
            }
            if (samples) {
                bml_character_sample(signer->character, time, &crowd->pose);
            }
        }
    }
    return (gauge_microseconds() - start) / frames / (double)crowd->signers.count;
}

Crowd *crowd_create(const Repertoire *repertoire, size_t size) {
    const size_t sign_stride = 7; /* neighbours in a dictionary are alike */
    Crowd *crowd = memory_allocate(sizeof *crowd);
    crowd->repertoire = repertoire;
    crowd->pose.weights =
        memory_allocate_array((size_t)bml_rig_weight_count(repertoire->rig), sizeof(float));
    for (size_t i = 0; i < size; i++) {
        ARRAY_PUSH(crowd->signers,
                   (Signer){bml_character_create(repertoire->rig, (BmlOptions){.seed = i}),
                            i * sign_stride, time_of((int64_t)(i % STAGGER_FRAMES))});
    }
    crowd_play(crowd, STAGGER_FRAMES, false);
    return crowd;
}

void crowd_rest(Crowd *crowd) {
    ARRAY_FOREACH(signer, crowd->signers) {
        advance(signer->character, signer->free_from + time_to_rest);
    }
}

void crowd_destroy(Crowd *crowd) {
    ARRAY_FOREACH(signer, crowd->signers) {
        bml_character_destroy(signer->character);
    }
    free(crowd->signers.items);
    free(crowd->pose.weights);
    free(crowd);
}
