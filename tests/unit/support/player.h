/* One character under test, driven through the public API and measured as a client would: by
 * names and forward kinematics. Messages are printf formats with ' in place of ". */
#pragma once

#include "base/clock.h"
#include "base/math/geometry.h"
#include "base/memory.h"

#define FORMAT __attribute__((format(printf, 1, 2)))

enum { MOST_WEIGHTS = 80 };

typedef struct {
    float weights[MOST_WEIGHTS];
    Rotation joints[BML_JOINT_COUNT];
    Vector hips; /* metres from their rest position */
} Snapshot;

/* A new character at time 0, with no idle motion. */
void player_reset(void);
void player_reset_with(BmlOptions options);
void player_clear(void);

const BmlRig *player_rig(void);
BmlCharacter *player_character(void);

/* The time and the last message, for failures. */
const char *player_context(void);

/* The caller destroys the result. */
BmlMessage *parse(const char *format, ...) FORMAT;

/* Performs a message now. It must have no warnings, unless sent with `send_leniently`. */
BmlReceipt send(const char *format, ...) FORMAT;
BmlReceipt send_leniently(const char *format, ...) FORMAT;

/* Advances to `seconds` and samples there. */
void go(double seconds);

/* The progress since the last call, as "block sync@time" items, with "!" if interrupted. */
const char *take_progress(void);

/* ---- The last sample ---- */

Snapshot snapshot(void);

/* Makes `pose` the last sample, to measure a pose that the test has made itself. */
void player_show(const Snapshot *pose);

float weight(const char *name);

/* The largest difference in any weight, and in any joint in degrees. */
float weights_apart(const Snapshot *a, const Snapshot *b);
float degrees_apart(const Snapshot *a, const Snapshot *b);

/* Names are printf formats. Positions are in model space. */
int joint_index(const char *format, ...) FORMAT;
Rotation local_turn(const char *format, ...) FORMAT;
Rotation turn(const char *format, ...) FORMAT;
Vector position(const char *format, ...) FORMAT;

/* Where a T-pose point that is fixed to a joint is now. */
Vector carry(const char *joint, Vector point);

/* Degrees that a joint faces to the left and upward, in model space. */
float yaw(const char *joint);
float pitch(const char *joint);

/* `side` is "left" or "right", and `finger` "Thumb", "Index"... */
Vector fingertip(const char *side, const char *finger);
Vector hand_direction(const char *side);
Vector palm_normal(const char *side);

float degrees_between(Vector a, Vector b);
float metres_between(Vector a, Vector b);
