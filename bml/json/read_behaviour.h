/* One JSON object to one typed behaviour. */
#pragma once

#include "bml/json/entry.h"

BehaviourReader read_behaviour;
