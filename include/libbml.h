/* libbml: behaviours in, blendshape weights and joint rotations out.
 *
 * The library has no clock, threads, I/O or global state. Time is an argument, so the output
 * depends on the messages, their arrival times and the seed, and never on the frame rate.
 * Use a character from one thread at a time, and parse on one thread at a time. Rigs and parsed
 * messages are read-only and may be shared. Running out of memory aborts.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Microseconds. A character's clock starts at 0. */
typedef int64_t BmlTime;
#define BML_MILLISECOND INT64_C(1000)
#define BML_SECOND INT64_C(1000000)
#define BML_NEVER INT64_MAX

/* ---- Messages ---- */

typedef struct BmlMessage BmlMessage;

typedef struct {
    const char *path; /* a JSON Pointer into the message; "" is the whole of it */
    const char *message;
} BmlIssue;

/* Reads one JSON message from UTF-8 `text`, which need not end in NUL and is not kept.
 * Never returns NULL: ask bml_message_is_valid. The caller destroys the result. */
BmlMessage *bml_message_parse(const char *text, size_t length);
void bml_message_destroy(BmlMessage *message);

bool bml_message_is_valid(const BmlMessage *message);

/* The warnings of a valid message, or the errors of an invalid one. The message owns them. */
const BmlIssue *bml_message_issues(const BmlMessage *message, size_t *count);

/* ---- Rigs ---- */

typedef struct BmlRig BmlRig;

enum { BML_JOINT_COUNT = 55 }; /* VRM 1.0's humanoid bones, parents first */

typedef struct {
    const char *name;
    int parent;        /* a joint index, or -1 for the hips */
    float position[3]; /* metres from the ground in a T-pose that faces +Z, with +X its left */
} BmlJoint;

/* The built-in human. Destroy it after the last character that uses it. */
BmlRig *bml_rig_create_human(void);
void bml_rig_destroy(BmlRig *rig);

/* Names live as long as the rig. Indices run from 0 to the count, exclusive. */
BmlJoint bml_rig_joint(const BmlRig *rig, int index);
int bml_rig_weight_count(const BmlRig *rig);
const char *bml_rig_weight_name(const BmlRig *rig, int index);

/* ---- Characters ---- */

typedef struct BmlCharacter BmlCharacter;

typedef struct {
    uint64_t seed;
    bool no_idle; /* turns off everything that no message asked for */
} BmlOptions;

typedef enum {
    BML_ACCEPTED,      /* a block was scheduled */
    BML_STOPPED,       /* a `stop` was carried out */
    BML_NO_SUCH_BLOCK, /* a `stop` named no running or queued block */
    BML_IGNORED,       /* the message is invalid, or is not one for a character */
} BmlOutcome;

typedef struct {
    BmlOutcome outcome;
    const char *id; /* when accepted: the block's, valid until the character is next used */
    BmlTime start, end;
} BmlReceipt;

/* The strings are valid until the character is next used. */
typedef struct {
    const char *block;     /* the block's id */
    const char *behaviour; /* a behaviour's id, or NULL for the block's own start and end */
    const char *sync;      /* "start", "stroke", "end"... */
    BmlTime time;
    bool interrupted;
    uint64_t sender; /* as given to bml_character_perform */
} BmlProgress;

typedef struct {
    float *weights;                   /* the caller's, bml_rig_weight_count long; each 0..1 */
    float joints[BML_JOINT_COUNT][4]; /* VRM normalized rotations: local, x y z w */
} BmlPose;

BmlCharacter *bml_character_create(const BmlRig *rig, BmlOptions options);
void bml_character_destroy(BmlCharacter *character);

/* Moves the clock towards `time`, handling each event at its own instant. Returns true with the
 * next report in `progress`, so call it until it returns false. The clock never runs back. */
bool bml_character_advance(BmlCharacter *character, BmlTime time, BmlProgress *progress);

/* Carries out a `behaviours` or `stop` message at the time last advanced to. The message may be
 * destroyed or used again afterwards. `sender` is any tag, and comes back with progress. */
BmlReceipt bml_character_perform(BmlCharacter *character, const BmlMessage *message,
                                 uint64_t sender);

/* Fills in the pose at `time`, which lies between the time last advanced to and the next event.
 * Changes nothing and allocates nothing. */
void bml_character_sample(const BmlCharacter *character, BmlTime time, BmlPose *pose);

/* When bml_character_advance next has something to do, or BML_NEVER. */
BmlTime bml_character_next_event(const BmlCharacter *character);

/* Whether every block has ended and its motion has eased out, at the time last advanced to. */
bool bml_character_is_settled(const BmlCharacter *character);

#ifdef __cplusplus
}
#endif
