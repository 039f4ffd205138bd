/* libbml: descriptions of avatars and faces, standard blendshapes, and export. */
#pragma once

#include "libbml.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Rigs ---- */

/* The built-in human with a standard set of weights: "arkit" for ARKit's 52 blendshapes, or
 * "presets" for VRM 1.0's expressions. NULL for any other name. */
BmlRig *bml_rig_create_standard(const char *weights);

/* As bml_character_sample, if the character had the face of `rig`: that rig's weights, and its
 * ranges for the eyes and the jaw. */
void bml_character_sample_as(const BmlCharacter *character, const BmlRig *rig, BmlTime time,
                             BmlPose *pose);

/* ---- Avatars ---- */

/* The built-in human. Its model is the viewer's character.glb. */
BmlAvatar *bml_avatar_create_human(void);

/* What was found in the model, as the JSON of `bmld rig --json`. The caller frees it. */
char *bml_avatar_describe(const BmlAvatar *avatar);

/* How many bytes the model uses, from the start, of a file that it fetched; 0 for any other. */
size_t bml_avatar_file_length(const BmlAvatar *avatar, const char *path);

/* ---- 2D faces ---- */

/* The path of its SVG file as the definition gives it, or NULL. The face owns it. A face with
 * errors may be asked for this too. */
const char *bml_face_art(const BmlFace *face);

/* A JSON object with the "layers" of a `rig` message. The caller frees it. */
char *bml_face_describe(const BmlFace *face);

/* The JSON Schema of a face's definition. The caller frees it. */
char *bml_face_schema(void);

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
