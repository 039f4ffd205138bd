/* Everything other than messages that decides what characters do. It comes from the command line,
 * or from a recording's header. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

#include <cJSON.h>

typedef struct {
    char *name, *file;
    char *overrides; /* NULL if it has none */
} AvatarFiles;

typedef ARRAY(char *) Paths;

/* It owns its strings. */
typedef struct {
    double fps;
    BmlOptions character;
    double life;
    cJSON *targets;        /* that every character begins with, as {NAME: [x, y, z]}; or NULL */
    Paths gestures, signs; /* folders */
    ARRAY(AvatarFiles) avatars;
    Paths animations;
} RunSettings;

void settings_clear(RunSettings *settings);

/* Adds or moves a target in RunSettings' `targets`, and copies `position`. Returns false if a
 * `target` message with that name and position would be refused. */
bool settings_add_target(cJSON **targets, const char *name, const cJSON *position);

/* Gives a new character its initial targets. */
void settings_place_targets(const RunSettings *settings, BmlCharacter *character);
