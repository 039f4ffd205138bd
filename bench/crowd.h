/* Characters that sign, or talk, back to back at 60 frames a second, each at a different point of
 * the workload. The same arguments give the same motion. */
#pragma once

#include "bench/workload.h"

enum { FRAMES_A_SECOND = 60 };

typedef struct Crowd Crowd;

/* Every character is already moving when this returns. `workload` must outlive the crowd. */
Crowd *crowd_create(const Workload *workload, size_t size);
void crowd_destroy(Crowd *crowd);

/* Advances each character in turn, and samples it if `samples`, for each of `frames`.
 * Returns the microseconds that one character's frame took on average. */
double crowd_play(Crowd *crowd, int frames, bool samples);

/* Advances each character until its last block has ended and it is at rest. */
void crowd_rest(Crowd *crowd);
