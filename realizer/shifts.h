/* The shifts that are in force, as behaviours, for a character's status. No motion depends on it.
 */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/schedule.h"

#include <cJSON.h>

/* Oldest first. Zeroed, it is empty. */
typedef ARRAY(struct Shift) Shifts;

void shifts_clear(Shifts *shifts);

/* Call it as a behaviour with `shift` starts. `dominant` is the dominant side at that time. */
void shifts_add(Shifts *shifts, const Behaviour *behaviour, const Schedule *schedule,
                Side dominant);

/* Forgets the block's shifts that had not been reached. */
void shifts_interrupt(Shifts *shifts, Interruption interruption);

/* An array of behaviours which, played in order, give the same rest pose. The caller deletes it. */
cJSON *shifts_to_json(const Shifts *shifts);

/* The resting emotion's valence times its amount; 0 if it is neutral. */
float shifts_valence(const Shifts *shifts);
