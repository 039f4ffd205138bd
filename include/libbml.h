/* libbml: behaviours in, blendshape weights and joint rotations out.
 *
 * The library has no clock, threads, I/O or global state. Time is an argument, so the output
 * depends on the messages, their arrival times and the seed, and never on the frame rate.
 * Use a character from one thread at a time. Rigs, faces, parsed messages and finished contexts are
 * read-only, and may be shared. The caller frees, with `free`, any `char *` that a function
 * returns. Running out of memory aborts.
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

typedef struct {
    const char *data; /* NULL if there are none */
    size_t length;
} BmlBytes;

/* ---- Messages ---- */

typedef struct BmlMessage BmlMessage;

typedef struct {
    const char *path; /* a JSON Pointer, or "line L, column C" of XML; "" is the whole message */
    const char *message;
} BmlIssue;

/* Reads one message, JSON in UTF-8 or else XML, from `text`, which need not end in NUL and is not
 * kept.
 * It knows the built-in gestures, and has no signs and no synthesizer: a BmlContext adds those.
 * A message for a server, such as `subscribe`, is valid, and characters ignore it.
 * Never returns NULL: ask bml_message_is_valid. The caller destroys the result. */
BmlMessage *bml_message_parse(const char *text, size_t length);
void bml_message_destroy(BmlMessage *message);

enum { BML_DEFAULT_MAX_BYTES = 4 << 20, BML_DEFAULT_MAX_BEHAVIOURS = 20000, BML_MAX_TARGETS = 256 };

/* What messages may say. A zeroed dialect is the usual one. */
typedef struct {
    const char *const *animations; /* names beside SNEEZING and DANCING, such as a face's */
    size_t animation_count;
    size_t max_bytes, max_nesting, max_behaviours; /* 0 for 4 MiB, 32 levels and 20,000 */
} BmlDialect;

BmlMessage *bml_message_parse_in(const BmlDialect *dialect, const char *text, size_t length);

bool bml_message_is_valid(const BmlMessage *message);

/* The warnings of a valid message, or the errors of an invalid one. The message owns them. */
const BmlIssue *bml_message_issues(const BmlMessage *message, size_t *count);

/* The keys that any message may have. The message owns the strings. */
typedef struct {
    const char *type; /* as the docs spell it; "behaviours" if it could not be read */
    const char *id;   /* or NULL */
    const char *tag;  /* as JSON, or NULL */
    BmlTime at;       /* or BML_NEVER */
    bool is_bml_xml;  /* it is a BML 1.0 document, or was meant to be one */
} BmlEnvelope;

BmlEnvelope bml_message_envelope(const BmlMessage *message);

/* ---- Contexts ---- */

/* What messages may name: gestures, signs, and a synthesizer for `say`. Add to it from one thread;
 * after that, any threads may parse in it. Messages and characters may outlive it. */
typedef struct BmlContext BmlContext;

/* It starts with the built-in gestures. `dialect` is copied, and may be NULL. */
BmlContext *bml_context_create(const BmlDialect *dialect);
void bml_context_destroy(BmlContext *context);

/* These two copy what they need. Each returns false if nothing was added. A gesture replaces one of
 * the same name. Signs are found by their glosses, and by the name of a file that holds only one.
 */
bool bml_context_add_gesture(BmlContext *context, const char *name, const BmlMessage *message);
bool bml_context_add_signs(BmlContext *context, const char *file_name, BmlBytes sigml);

/* Adds to the rules by which words bring gestures and faces, from JSON such as
 * conversation/english.json. Add the gestures that it names first. Returns false, and adds nothing,
 * if it has an error. */
bool bml_context_add_conversation(BmlContext *context, BmlBytes rules);

/* Finds what cannot be played in a file of signs, counted from 0 in the order of adding. Returns
 * the file's name, or NULL past the last. */
const char *bml_context_check_signs(BmlContext *context, size_t index);

/* The warnings or errors of the last addition or check. Valid until the next. */
const BmlIssue *bml_context_issues(const BmlContext *context, size_t *count);

/* Counted from 0; NULL past the last. The context owns the name. */
const char *bml_context_gesture_name(const BmlContext *context, size_t index);

/* What a speech asks of a synthesizer, or of an aligner. Offsets are bytes of `text`. */
typedef struct {
    uint64_t ticket; /* for bml_character_answer */

    /* The words on offer. Each runs from the end of the one before, or from `start`, so it includes
     * the space and the symbols before it. */
    const char *text; /* UTF-8 as the sender wrote it, from its beginning; it may go on past them */
    size_t start;
    const size_t *word_ends;
    size_t word_count; /* at least 1 */
    bool is_last;      /* nothing follows them, nor any audio the samples */
    bool is_urgent;    /* there is nothing else to play, so a clause is better than waiting */

    const char *voice, *usual_voice; /* the speech's own, and its character's; each may be NULL */
    const char *lang;                /* a BCP 47 tag, or NULL */
    double rate;                     /* 1 is the voice's own pace */

    BmlTime offset; /* in the speech, of the audio that is to be made, or of `samples` */

    /* For an aligner. A synthesizer gets a sample rate of 0. */
    const int16_t *samples;
    size_t sample_count;
    int sample_rate;
    const BmlTime *word_times; /* if the sender timed the words, each one's start and end */
} BmlVoiceRequest;

/* A synthesizer or an aligner. It is called from bml_character_perform, perhaps before the block is
 * admitted, or from bml_character_advance, and must not use the character.
 *
 * It returns a `chunk` message, which the library destroys. That has one of `words` for each word
 * that it takes, from the first, or none if it needs more text or sound first. It may have
 * `phonemes` and `warnings`, and a synthesizer's has `audio`. Times count from the speech's start,
 * or with `relative` from that audio's.
 *
 * Or it returns NULL. If it has set `failure`, which the library frees, a synthesizer's block
 * fails, and an aligner's plays unaligned. If not, the request waits for bml_character_answer. */
typedef BmlMessage *BmlVoiceWorker(void *user, const BmlVoiceRequest *request, char **failure);

/* A NULL function is one that always returns NULL. `user` must outlive the messages and their
 * blocks. With no synthesizer, a `say` is mouthed in silence, with a warning. With no aligner, a
 * `say` beside audio only places marks. */
void bml_context_set_synthesizer(BmlContext *context, BmlVoiceWorker *synthesize, void *user);
void bml_context_set_aligner(BmlContext *context, BmlVoiceWorker *align, void *user);

/* For replaying a log that was made before streams could be of text. Every stream is then of audio,
 * one that is cut off stays open, and a synthesizer's failure ends its block at once. */
void bml_context_use_old_speech_rules(BmlContext *context);

/* For replaying a log of messages that were carried out. One that is now refused since its `id` is
 * mistyped, or the like, is then read as if it lacked that key. */
void bml_context_ignore_mistyped_keys(BmlContext *context);

/* What a BmlDecoder made of some bytes. The decoder owns it, until it is next used. */
typedef struct {
    const int16_t *samples; /* one channel */
    size_t count;
    int sample_rate;   /* 8,000 to 96,000, and the same throughout a stream; 0 until it is known */
    const char *error; /* why nothing after these samples can be decoded, or NULL */
} BmlDecoded;

/* Decodes the audio that libbml cannot. Each stream is used by one thread at a time. */
typedef struct {
    /* Begins a stream of "MP3", "Ogg", "FLAC", "WAV", "AIFF", "CAF", "MP4" or "WebM". Returns NULL
     * if it has no decoder for that format. */
    void *(*open)(const char *format);

    /* Takes a stream's next bytes, which may be cut anywhere. It stops once it has made more than
     * `max_seconds` of sound from them. Nothing but `close` follows `is_last` or an error. */
    BmlDecoded (*decode)(void *stream, BmlBytes bytes, bool is_last, int max_seconds);
    void (*close)(void *stream);
} BmlDecoder;

/* `decoder` must outlive the messages and their blocks. Without one, a speech takes only WAV files
 * and bare samples. */
void bml_context_set_decoder(BmlContext *context, const BmlDecoder *decoder);

/* As bml_message_parse. The second is for a text that begins at that line and column of a file,
 * counted from 1. */
BmlMessage *bml_context_parse(const BmlContext *context, const char *text, size_t length);
BmlMessage *bml_context_parse_at(const BmlContext *context, const char *text, size_t length,
                                 size_t line, size_t column);

/* The message as one line of JSON, even if it is XML; NULL if it is invalid. */
char *bml_context_convert(const BmlContext *context, const char *text, size_t length);

/* The JSON Schema of a message that a character takes, such as "behaviours"; or for "tool",
 * "tool-openai" or "tool-gemini", a tool for a language model to call. NULL for any other type. */
char *bml_context_schema(const BmlContext *context, const char *type);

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

/* The built-in human with a standard set of weights: "arkit" for ARKit's 52 blendshapes, or
 * "presets" for VRM 1.0's expressions. NULL for any other name. */
BmlRig *bml_rig_create_standard(const char *weights);

/* ---- Avatars ---- */

/* A model's rig, and how a pose of that rig moves the model's own nodes and morph targets.
 * A program that reads avatars also links with -lmeshoptimizer. */
typedef struct BmlAvatar BmlAvatar;

/* Nothing here is kept after bml_avatar_read. */
typedef struct {
    BmlBytes model;     /* GLB, glTF or VRM */
    BmlBytes overrides; /* JSON; optional */

    /* Optional. Gives a buffer or an image that the model keeps in a file of its own. `path` is
     * relative to the model's folder, and has no step that begins with a dot. Following links is up
     * to the caller. */
    BmlBytes (*fetch)(void *context, const char *path);
    void *context;
} BmlAvatarFiles;

/* Never returns NULL: ask bml_avatar_rig. Destroy it after the last character that uses it. */
BmlAvatar *bml_avatar_read(const BmlAvatarFiles *files);
void bml_avatar_destroy(BmlAvatar *avatar);

/* The avatar owns it. NULL if the files cannot be used, and then only the issues may be read. */
const BmlRig *bml_avatar_rig(const BmlAvatar *avatar);

typedef enum { BML_IN_MODEL, BML_IN_OVERRIDES } BmlAvatarFile;

/* One file's warnings, or its errors if there is no rig. The avatar owns them. */
const BmlIssue *bml_avatar_issues(const BmlAvatar *avatar, BmlAvatarFile file, size_t *count);

/* The transform that stands the model's scene in the rig's space: scale, rotate, then move. */
typedef struct {
    float position[3], rotation[4], scale;
} BmlPlacement;

BmlPlacement bml_avatar_placement(const BmlAvatar *avatar);

/* The node's local rotation is `before` times the joint's rotation in the pose times `after`. */
typedef struct {
    int node;              /* a glTF node, or -1 if the avatar lacks this joint */
    const char *node_name; /* NULL if it has none */
    float before[4], after[4];
} BmlBone;

BmlBone bml_avatar_bone(const BmlAvatar *avatar, int joint);

/* The local translation of the node of a joint that the avatar has, in the file's own hierarchy and
 * units. Only the hips' depends on `hips`, the offset that bml_character_sample_hips gave. */
void bml_avatar_bone_translation(const BmlAvatar *avatar, int joint, const float hips[3],
                                 float translation[3]);

/* "VRM 1.0", "VRM 0.x", "glTF 2.0" or "built in". */
const char *bml_avatar_format(const BmlAvatar *avatar);

/* Some rigs hang a limb elsewhere than from the joint that should carry it. Before any posing, make
 * `node` a child of `parent`, with this local transform, which leaves it where it was. */
typedef struct {
    int node, parent; /* glTF nodes */
    float position[3], rotation[4], scale[3];
} BmlReparenting;

/* To be done in this order. The avatar owns them. */
const BmlReparenting *bml_avatar_reparentings(const BmlAvatar *avatar, size_t *count);

typedef struct {
    int mesh, index; /* a glTF mesh, and a morph target of each of its primitives */
    float weight;    /* the target's influence grows by this times the pose's weight */
} BmlMorph;

/* What one of the rig's weights moves. */
typedef struct {
    const BmlMorph *morphs;
    size_t morph_count;
    const char *expression; /* its VRM 1.0 name if it is a VRM expression, or else NULL */
} BmlTarget;

BmlTarget bml_avatar_target(const BmlAvatar *avatar, int weight);

/* The built-in human. Its model is the viewer's character.glb. */
BmlAvatar *bml_avatar_create_human(void);

/* What was found in the model, as the JSON of `bmld rig --json`. */
char *bml_avatar_describe(const BmlAvatar *avatar);

/* How many bytes the model uses, from the start, of a file that it fetched; 0 for any other. */
size_t bml_avatar_file_length(const BmlAvatar *avatar, const char *path);

/* ---- 2D faces ---- */

typedef struct BmlFace BmlFace;

enum { BML_MAX_LAYERS = 64 };

/* Reads a definition, such as faces/emoji.json; the bytes are not kept. Never returns NULL. A face
 * with errors may only be asked for them. Destroy it after the last character that uses it. */
BmlFace *bml_face_read(BmlBytes definition);
void bml_face_destroy(BmlFace *face);

/* The face owns what these return. */
const BmlIssue *bml_face_errors(const BmlFace *face, size_t *count);
int bml_face_layer_count(const BmlFace *face);
const char *bml_face_layer_name(const BmlFace *face, int layer);
const char *const *bml_face_animations(const BmlFace *face, size_t *count);

/* The path of its SVG file as the definition gives it, or NULL. The face owns it. A face with
 * errors may be asked for this too. */
const char *bml_face_art(const BmlFace *face);

/* A JSON object with the "layers" of a `rig` message. */
char *bml_face_describe(const BmlFace *face);

/* The JSON Schema of a face's definition. */
char *bml_face_schema(void);

/* One part of a face, apart from its parent's movement. Pixels run right and down. */
typedef struct {
    int frame;              /* of a layer that numbers its frames */
    const char *frame_name; /* of one that names them, or else NULL; the face owns it */
    float x, y;
    float rotation;                /* degrees clockwise */
    float scale, scale_x, scale_y; /* applied after the rotation, each on top of the others */
    float opacity;
} BmlLayer;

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
    BML_REFUSED,       /* it changed nothing; bml_character_issues says why */
    BML_DONE,          /* any other message was taken */
} BmlOutcome;

typedef struct {
    BmlOutcome outcome;
    const char *id;     /* when accepted: the block's, valid until the character is next used */
    BmlTime start, end; /* while the end is BML_NEVER, the start is the earliest that it could be */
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

/* A slice of the voice, to be played from `time`. One utterance's slices join up; the end of one
 * that is cut may overlap the next, and they are then added. */
typedef struct {
    const char *block;
    BmlTime time;
    int sample_rate;
    const int16_t *samples; /* one channel */
    size_t count;
} BmlSound;

typedef enum {
    BML_SCHEDULED, /* a block whose end was not known, or was moved by a pause, has its times */
    BML_WARNED,    /* something was found wrong with a block after it was accepted */
    BML_FAILED,    /* the same, and the block is about to end as interrupted */
} BmlNoticeKind;

typedef struct {
    BmlNoticeKind kind;
    const char *block;
    uint64_t sender;
    BmlTime start, end;
    const BmlIssue *issues;
    size_t issue_count;
} BmlNotice;

/* Either may be NULL. They are called from within bml_character_advance, bml_character_perform and
 * bml_character_answer. They must copy what they keep, and must not use the character except
 * for bml_character_block and bml_feedback_notice. */
typedef struct {
    void (*on_sound)(void *context, const BmlSound *sound);
    void (*on_notice)(void *context, const BmlNotice *notice);
    void *context;
} BmlListener;

/* What a block had said when it was interrupted, or when another speech cut its own off. */
typedef struct {
    bool has_voice; /* if not, the rest is zero */
    BmlTime spoken;
    size_t word_count; /* that had begun */
    const char *word;  /* the last of them, as written, or NULL */
    const char *words; /* all of them */
} BmlHeard;

BmlCharacter *bml_character_create(const BmlRig *rig, BmlOptions options);
void bml_character_destroy(BmlCharacter *character);

void bml_character_listen(BmlCharacter *character, BmlListener listener);

/* Scales breathing, shifts of weight, glances and the like, from 0 to 1. At first it is 1, or 0
 * with `no_idle`. Blinks are not affected. */
void bml_character_set_life(BmlCharacter *character, float amount);

/* How much the character gestures by itself in a speech that does not say, from 0 to 1. At first
 * it is 0. Parse such speeches with a context, or each character loads the built-in rules itself.
 */
void bml_character_set_expressivity(BmlCharacter *character, float amount);

/* Is given each behaviour that the planner adds to a speech, as JSON to append to the `data` of
 * that speech's block. `sender` is the block's. It is called from within bml_character_advance,
 * must copy what it keeps, and must not use the character. */
typedef void BmlPlanListener(void *user, uint64_t sender, const char *behaviour);
void bml_character_listen_to_planner(BmlCharacter *character, BmlPlanListener *listener,
                                     void *user);

/* The last `hear` message that was accepted, with the cues drawn from its audio in place of that
 * audio. It has the same effect, and is what to keep in a log. The caller frees it. */
char *bml_character_cues(const BmlCharacter *character);

/* Moves the clock towards `time`, handling each event at its own instant. Returns true with the
 * next report in `progress`, so call it until it returns false. The clock never runs back. */
bool bml_character_advance(BmlCharacter *character, BmlTime time, BmlProgress *progress);

/* Of the block whose end was last reported. Valid until the character is next used. */
BmlHeard bml_character_heard(const BmlCharacter *character);

/* Carries out a message, such as `behaviours`, `stop` or `chunk`, at the time last advanced to. It
 * may be destroyed or used again afterwards. `sender` is any tag, and comes back with progress. */
BmlReceipt bml_character_perform(BmlCharacter *character, const BmlMessage *message,
                                 uint64_t sender);

/* What the last bml_character_perform found that parsing could not: warnings, or for BML_REFUSED
 * and BML_NO_SUCH_BLOCK errors. Valid until the next, or until bml_character_answer. */
const BmlIssue *bml_character_issues(const BmlCharacter *character, size_t *count);

/* Fills in the pose at `time`, which lies between the time last advanced to and the next event.
 * Changes nothing and allocates nothing. */
void bml_character_sample(const BmlCharacter *character, BmlTime time, BmlPose *pose);

/* The same for how far the hips are from their place at rest, in metres. Apply it, or the feet will
 * slide. */
void bml_character_sample_hips(const BmlCharacter *character, BmlTime time, float offset[3]);

/* As bml_character_sample, if the character had the face of `rig`: that rig's weights, and its
 * ranges for the eyes and the jaw. */
void bml_character_sample_as(const BmlCharacter *character, const BmlRig *rig, BmlTime time,
                             BmlPose *pose);

/* Lets the character be watched as that face too. Returns its number: 0 for the first, and so on.
 */
int bml_character_add_face(BmlCharacter *character, const BmlFace *face);

/* As bml_character_sample, for one of its faces. `layers` has room for all of that face's. */
void bml_character_sample_face(const BmlCharacter *character, int face, BmlTime time,
                               BmlLayer *layers);

/* When bml_character_advance next has something to do, or BML_NEVER. */
BmlTime bml_character_next_event(const BmlCharacter *character);

/* The blocks that are running or queued. */
typedef struct {
    size_t blocks;
    size_t bytes; /* about what they hold */
    BmlTime end;  /* an APPEND would start then, unless that has passed */
} BmlQueue;

BmlQueue bml_character_queue(const BmlCharacter *character);

/* Whether every block has ended and its motion has eased out, at the time last advanced to. */
bool bml_character_is_settled(const BmlCharacter *character);

/* More about the block of the latest receipt, progress, notice or sound. Ask before the character
 * is next used, and for a notice or a sound, within the listener's call. It is zeroed after a
 * receipt other than BML_ACCEPTED, and after bml_character_advance has returned false. */
typedef struct {
    uint64_t handle;         /* unique in this character, where ids need not be; never 0 */
    const char *composition; /* "MERGE", "APPEND", "CONTINUE" or "REPLACE" */
    bool outlasts_its_end;   /* it has a shift, a `config` or a state */
} BmlBlock;

BmlBlock bml_character_block(const BmlCharacter *character);

enum { BML_MAX_LISTED_BLOCKS = 1000 };

/* The character's state, dominant hand, shifts, targets and oldest BML_MAX_LISTED_BLOCKS blocks, as
 * a JSON object with the keys that schemas/status.json gives. A behaviour shows in it once
 * bml_character_advance has reached its start. */
char *bml_character_status(const BmlCharacter *character);

/* What outlasts its blocks, such as its state, mood and shifts, as a JSON object with keys that
 * schemas/settings.json gives. The text stays the same until one of them changes. */
char *bml_character_settings(const BmlCharacter *character);

/* A block's times, behaviours and sync points, as a JSON object with the keys that
 * schemas/outline.json gives. The first is of the block that bml_character_block tells of, and may
 * be called wherever that may. The second is an array, of the oldest running and queued blocks. */
char *bml_character_outline(const BmlCharacter *character);
char *bml_character_outlines(const BmlCharacter *character, size_t most);

/* For a character that replaces `former`, as on a change of rig, and has had no block yet. Its
 * targets and its voice become those of `former`, and its handles go on from those of `former`.
 * Tickets do not: drop any request that was taken from `former`. */
void bml_character_inherit(BmlCharacter *character, const BmlCharacter *former);

/* Is asked before a block, a chunk or an answer is taken. `kept` is the queue that would
 * stay, and `added` what would join it. Returns NULL to admit it, or else the error that refuses
 * it. */
typedef const char *BmlAdmission(void *user, BmlQueue kept, BmlQueue added);

void bml_character_set_admission(BmlCharacter *character, BmlAdmission *admit, void *user);

/* When the most urgent of the requests that wait for bml_character_answer is needed, or BML_NEVER
 * if none does. It changes only when the character is given something, or has an event. */
BmlTime bml_character_request_due(const BmlCharacter *character);

/* Gives that request, or returns false. Its speech makes no other until this has been answered.
 * What it points to is valid until the character is next changed. */
bool bml_character_take_request(BmlCharacter *character, BmlVoiceRequest *request);

/* Answers a request as a BmlVoiceWorker would, at the time last advanced to. A chunk with audio and
 * no `words` is a part of the answer, and the rest must follow. If `chunk` is NULL, `failure` says
 * why. Returns BML_DONE; BML_NO_SUCH_BLOCK if the answer is no longer wanted; or BML_REFUSED, and
 * then it counts as a failure, and bml_character_issues says why. */
BmlOutcome bml_character_answer(BmlCharacter *character, uint64_t ticket, const BmlMessage *chunk,
                                const char *failure);

/* ---- BML 1.0's feedback: XML, one element a line. Ask before the character is next used. ---- */

/* On a message that is invalid; or with a `reason`, on one that was refused for that. */
char *bml_feedback_refusal(const BmlMessage *message, const char *reason);

/* On the last bml_character_perform, of a block: all its warnings, and the prediction if it was
 * accepted. */
char *bml_feedback_receipt(const BmlCharacter *character, const BmlMessage *message);

/* On the progress that bml_character_advance has just given. */
char *bml_feedback_progress(const BmlCharacter *character, const BmlProgress *progress);

/* On the notice that a listener has been given, from within that call. */
char *bml_feedback_notice(const BmlCharacter *character, const BmlNotice *notice);

/* ---- Export ---- */

/* Frames and sound, collected to be exported. Use a take from one thread at a time. */
typedef struct BmlTake BmlTake;

/* The avatar must have a rig, and outlive the take. Frame k is exported at k / fps seconds. */
BmlTake *bml_take_create(const BmlAvatar *avatar, double fps);
void bml_take_destroy(BmlTake *take);

/* Samples a character that has the avatar's rig, as bml_character_sample does. */
void bml_take_add_frame(BmlTake *take, const BmlCharacter *character, BmlTime time);

/* Copies a sound that the character's listener was given. */
void bml_take_add_sound(BmlTake *take, const BmlSound *sound);

/* Returns a file in `format`: "glb", "vrma", "bvh", "csv" or "wav". The caller frees the data,
 * which is NULL after an error. `model` is what the avatar was read from; only "glb" needs it.
 * `options` is NULL, or a JSON object with any of:
 *   "name"           of the animation in a glb or a vrma
 *   "expressions"    of a vrma: "presets" (the default), "arkit" or "both"
 *   "from", "until"  what a wav spans, in seconds on the character's clock; by default from the
 *                    first frame, or from 0 without frames, to the end of the frames and the sound
 */
BmlBytes bml_take_export(BmlTake *take, const char *format, const BmlAvatarFiles *model,
                         const char *options);

/* The errors of the last export, valid until the next. A path is "format", "model", a JSON Pointer
 * into the options, or "" for the take itself. */
const BmlIssue *bml_take_errors(const BmlTake *take, size_t *count);

#ifdef __cplusplus
}
#endif
