/* What a command reads from its options and the disk before it starts. Read-only after that. */
#pragma once

#include "server/common/assets.h"
#include "server/protocol/frames.h"
#include "server/voice/answer.h"

#include <cJSON.h>

/* ---- Run settings ---- */

typedef ARRAY(const char *) Strings; /* borrowed */

typedef struct {
    const char *name, *file;
    const char *overrides; /* NULL if it has none */
} AvatarFiles;

/* Everything other than messages that decides what characters do. It comes from the command line,
 * or from a recording's header, and borrows its strings from there. */
typedef struct {
    double fps;
    BmlOptions character;
    double life, expressivity;
    cJSON *targets;          /* that every character begins with, as {NAME: [x, y, z]}; or NULL */
    Strings gestures, signs; /* folders */
    Strings conversation;    /* files of rules */
    ARRAY(AvatarFiles) avatars;
    Strings animations;
    bool has_old_speech_rules; /* of recordings before version 3, which also had no aligner */
} RunSettings;

void settings_clear(RunSettings *settings);

/* Adds or moves a target in RunSettings' `targets`, and copies `position`. Returns false if a
 * `target` message with that name and position would be refused. */
bool settings_add_target(cJSON **targets, const char *name, const cJSON *position);

/* Gives a new character its initial targets. */
void settings_place_targets(const RunSettings *settings, BmlCharacter *character);

/* ---- The catalog: the avatars that characters may use, and the 2D faces to watch them as ---- */

/* An avatar, with the encoder and the `rig` message that all its characters share. */
typedef struct {
    char *name;
    char *path; /* of its model among the assets */
    BmlAvatar *avatar;
    const BmlRig *rig; /* the avatar owns it */
    FrameEncoder *encoder;
    Packet *rig_reply;
} AvatarEntry;

/* The same for a face. Every character has all the faces, numbered in the catalog's order. */
typedef struct {
    char *name;
    BmlFace *face;
    FrameEncoder *encoder;
    Packet *rig_reply;
} FaceEntry;

/* A zeroed catalog is empty. */
typedef struct {
    ARRAY(AvatarEntry) avatars;
    ARRAY(FaceEntry) faces;
} Catalog;

/* Takes over `avatar`, which must have a rig. `path` is the URL path of its model, not encoded.
 * Returns the catalog's copy of the name. */
const char *catalog_add(Catalog *catalog, const char *name, BmlAvatar *avatar, const char *path);

/* Takes over `face`, which must have no errors. `path` is that of its art, or NULL. */
void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path);

/* NULL if none has that name. */
const AvatarEntry *catalog_find(const Catalog *catalog, const char *name);
const FaceEntry *catalog_find_face(const Catalog *catalog, const char *name);

/* ---- All of them ---- */

typedef struct {
    RunSettings settings;
    BmlDialect dialect;
    BmlContext *context;
    Strings voice_flags;     /* the values of --voice, borrowed */
    VoiceTools *voice_tools; /* if speech is made in this process; otherwise NULL */
    Catalog catalog;         /* what was given, in order, and then what is built in */
    Assets assets;
    char *private_folder; /* in the paths of users' assets; from access_private_folder */
} Resources;

void resources_clear(Resources *resources);
