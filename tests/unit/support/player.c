#include "realizer/rig/rig.h"
#include "tests/unit/support/suite.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 64, CONTEXT_BYTES = 900 };

static struct {
    const BmlRig *rig;
    BmlCharacter *character;
    BmlTime now;
    Snapshot last;
    char *message;
    ARRAY(char) progress;
} player;

static float to_degrees(float radians) {
    return radians / DEGREES(1);
}

/* Rigs are read-only and slow to make under the sanitizers, so all tests share one. */
static const BmlRig *builtin_rig(void) {
    static const BmlRig *rig;
    return rig = rig ? rig : bml_rig_create_human();
}

void player_clear(void) {
    bml_character_destroy(player.character);
    free(player.message);
    free(player.progress.items);
    memset(&player, 0, sizeof player);
}

void player_reset_with(BmlOptions options) {
    player_clear();
    player.rig = builtin_rig();
    player.character = bml_character_create(player.rig, options);
    go(0);
}

void player_reset(void) {
    player_reset_with((BmlOptions){.no_idle = true});
}

const BmlRig *player_rig(void) {
    return player.rig;
}

BmlCharacter *player_character(void) {
    return player.character;
}

const char *player_context(void) {
    static char context[CONTEXT_BYTES];
    snprintf(context, sizeof context, "at %g s, after %s", time_to_seconds(player.now),
             player.message ? player.message : "no message");
    return context;
}

static BmlMessage *parse_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));

static BmlMessage *parse_list(const char *format, va_list arguments) {
    char *text = NULL;
    EXPECT(vasprintf(&text, format, arguments) >= 0, "cannot format %s", format);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    free(player.message);
    player.message = text;
    return bml_message_parse(text, strlen(text));
}

#define WITH_ARGUMENTS(statement)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    statement;                                                                                     \
    va_end(arguments)

BmlMessage *parse(const char *format, ...) {
    WITH_ARGUMENTS(BmlMessage *message = parse_list(format, arguments));
    return message;
}

static BmlReceipt perform(BmlMessage *message) {
    BmlReceipt receipt = bml_character_perform(player.character, message, 0);
    bml_message_destroy(message);
    return receipt;
}

BmlReceipt send(const char *format, ...) {
    WITH_ARGUMENTS(BmlMessage *message = parse_list(format, arguments));
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    EXPECT(count == 0, "%s: %s, %s", issues->path, issues->message, player_context());
    return perform(message);
}

BmlReceipt send_leniently(const char *format, ...) {
    WITH_ARGUMENTS(BmlMessage *message = parse_list(format, arguments));
    return perform(message);
}

static void note(const BmlProgress *progress) {
    char item[4 * NAME_BYTES];
    snprintf(item, sizeof item, "%s%s %s%s%s@%g%s", player.progress.count ? ", " : "",
             progress->block, progress->behaviour ? progress->behaviour : "",
             progress->behaviour ? ":" : "", progress->sync, time_to_seconds(progress->time),
             progress->interrupted ? "!" : "");
    for (const char *letter = item; *letter; letter++) {
        ARRAY_PUSH(player.progress, *letter);
    }
}

void go(double seconds) {
    player.now = time_from_seconds(seconds);
    BmlProgress progress;
    while (bml_character_advance(player.character, player.now, &progress)) {
        note(&progress);
    }
    BmlPose pose = {.weights = player.last.weights};
    bml_character_sample(player.character, player.now, &pose);
    bml_character_sample_hips(player.character, player.now, player.last.hips.raw);
    memcpy(player.last.joints, pose.joints, sizeof pose.joints);
}

const char *take_progress(void) {
    ARRAY_PUSH(player.progress, '\0');
    player.progress.count = 0;
    return player.progress.items;
}

/* ---- The last sample ---- */

Snapshot snapshot(void) {
    return player.last;
}

void player_show(const Snapshot *pose) {
    player.last = *pose;
}

float weight(const char *name) {
    for (int i = 0; i < bml_rig_weight_count(player.rig); i++) {
        if (strcmp(bml_rig_weight_name(player.rig, i), name) == 0) {
            return player.last.weights[i];
        }
    }
    ck_abort_msg("no weight is called %s", name);
    return NAN;
}

/* Unlike fmaxf, this lets a NaN through, so that a test sees it. */
static float greater(float most, float value) {
    return isnan(most) || value <= most ? most : value;
}

float weights_apart(const Snapshot *a, const Snapshot *b) {
    float most = 0;
    for (int i = 0; i < MOST_WEIGHTS; i++) {
        most = greater(most, fabsf(a->weights[i] - b->weights[i]));
    }
    return most;
}

float degrees_apart(const Snapshot *a, const Snapshot *b) {
    float most = 0;
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        most = greater(most, to_degrees(angle_between(a->joints[i], b->joints[i])));
    }
    return most;
}

static int find_joint(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

static int find_joint(const char *format, va_list arguments) {
    char name[NAME_BYTES];
    vsnprintf(name, sizeof name, format, arguments);
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        if (strcmp(bml_rig_joint(player.rig, i).name, name) == 0) {
            return i;
        }
    }
    ck_abort_msg("no joint is called %s", name);
    return 0;
}

static Rotation turn_of(int joint) {
    return joint < 0 ? IDENTITY_ROTATION
                     : compose(turn_of(bml_rig_joint(player.rig, joint).parent),
                               player.last.joints[joint]);
}

static Vector rest_of(int joint) {
    BmlJoint info = bml_rig_joint(player.rig, joint);
    return VECTOR(info.position[0], info.position[1], info.position[2]);
}

static Vector carried_by(int joint, Vector point) {
    if (joint < 0) {
        return add(point, player.last.hips);
    }
    Vector turned =
        add(rest_of(joint), rotate(player.last.joints[joint], subtract(point, rest_of(joint))));
    return carried_by(bml_rig_joint(player.rig, joint).parent, turned);
}

int joint_index(const char *format, ...) {
    WITH_ARGUMENTS(int joint = find_joint(format, arguments));
    return joint;
}

Rotation local_turn(const char *format, ...) {
    WITH_ARGUMENTS(int joint = find_joint(format, arguments));
    return player.last.joints[joint];
}

Rotation turn(const char *format, ...) {
    WITH_ARGUMENTS(int joint = find_joint(format, arguments));
    return turn_of(joint);
}

Vector position(const char *format, ...) {
    WITH_ARGUMENTS(int joint = find_joint(format, arguments));
    return carried_by(joint, rest_of(joint));
}

Vector carry(const char *joint, Vector point) {
    return carried_by(joint_index("%s", joint), point);
}

float yaw(const char *joint) {
    Vector forward = rotate(turn("%s", joint), Z_AXIS);
    return to_degrees(atan2f(forward.x, forward.z));
}

float pitch(const char *joint) {
    return to_degrees(asinf(rotate(turn("%s", joint), Z_AXIS).y));
}

/* The protocol has no fingertips, so these come from the rig's own measurements. */
Vector fingertip(const char *side, const char *finger) {
    int distal = joint_index("%s%sDistal", side, finger);
    int digit = (distal - joint_index("%sThumbDistal", side)) / FINGER_JOINT_COUNT;
    return carried_by(distal, player.rig->anatomy.fingertips[strcmp(side, "right") == 0][digit]);
}

Vector hand_direction(const char *side) {
    return unit(subtract(position("%sMiddleProximal", side), position("%sHand", side)));
}

Vector palm_normal(const char *side) {
    return rotate(turn("%sHand", side), VECTOR(0, -1, 0));
}

float degrees_between(Vector a, Vector b) {
    return to_degrees(atan2f(magnitude(cross(a, b)), dot(a, b)));
}

float metres_between(Vector a, Vector b) {
    return magnitude(subtract(a, b));
}
