/* Characters that sign, or talk, back to back at 60 frames a second, each a different sign at a
 * different point of it. The same arguments give the same performance. */
#pragma once

#include "bench/repertoire.h"

enum { FRAMES_A_SECOND = 60 };

typedef struct Crowd Crowd;

/* They are all under way when this returns. */
Crowd *crowd_create(const Repertoire *repertoire, size_t size);
void crowd_destroy(Crowd *crowd);

/* Advances each character in turn, and samples it if `samples`, for each of `frames`.
 * Returns the microseconds that one character's frame took on average. */
double crowd_play(Crowd *crowd, int frames, bool samples);

/* Lets them finish their signs and come to rest. */
void crowd_rest(Crowd *crowd);
