/* Collecting what a character does in a take, and writing the take to a file. */
#pragma once

#include "cli/export/format.h"
#include "cli/export/output.h"
#include "libbml.h"
#include "server/server.h"

enum { MAX_TAKE_FRAMES = 216000 }; /* an hour at 60 fps, in some 300 MB */

/* Set the first two members, and zero the rest. */
typedef struct {
    const Resources *resources;
    Expressions expressions;  /* of a .vrma; 0 for the default */
    BmlTake *take;            /* NULL until it is needed */
    const AvatarEntry *entry; /* the avatar of the first frame */
    bool changes_avatar;
    size_t frame_count;
} Capture;

/* A capture gets frames or sounds, not both, since the first frame decides its avatar. */
void capture_add_frame(Capture *capture, const AvatarEntry *entry, const BmlCharacter *character,
                       BmlTime time);
void capture_add_sound(Capture *capture, const BmlSound *sound);
void capture_clear(Capture *capture);

/* These return false after saying why on standard error. */
bool capture_check_length(double frame_count);
bool capture_write_frames(Capture *capture, const FileFormat *format, const Output *output);
bool capture_write_sound(Capture *capture, BmlTime from, BmlTime until, const Output *output);
