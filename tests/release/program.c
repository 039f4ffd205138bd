/* Calls every function of the released header, and prints what it gets as lines of "name value".
 * Usage: program FACE_DEFINITION [MODEL OVERRIDES]
 * With -DWITHOUT_AVATARS it calls no bml_avatar_ function, and so needs no meshoptimizer. */
#include <libbml.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SENDER = 7, MAX_FILE_BYTES = 16 << 20, MAX_WEIGHTS = 256 };

/* The caller frees the data. */
static BmlBytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    char *data = malloc(MAX_FILE_BYTES);
    if (!file || !data) {
        abort();
    }
    size_t length = fread(data, 1, MAX_FILE_BYTES, file);
    fclose(file);
    return (BmlBytes){data, length};
}

static BmlReceipt perform(BmlCharacter *character, const BmlDialect *dialect, const char *text) {
    BmlMessage *message = dialect ? bml_message_parse_in(dialect, text, strlen(text))
                                  : bml_message_parse(text, strlen(text));
    BmlReceipt receipt = bml_character_perform(character, message, SENDER);
    bml_message_destroy(message);
    return receipt;
}

static void advance(BmlCharacter *character, BmlTime milliseconds) {
    BmlProgress progress;
    while (bml_character_advance(character, milliseconds * BML_MILLISECOND, &progress)) {
        printf("progress %s %s %s %" PRId64 " %d %" PRIu64 "\n", progress.block,
               progress.behaviour ? progress.behaviour : "-", progress.sync,
               progress.time / BML_MILLISECOND, progress.interrupted, progress.sender);
        if (progress.interrupted) {
            BmlHeard heard = bml_character_heard(character);
            printf("heard %d %" PRId64 " %zu %s|%s\n", heard.has_voice,
                   heard.spoken / BML_MILLISECOND, heard.word_count, heard.word, heard.words);
        }
    }
}

static void print_issues(const char *name, const char *text) {
    BmlMessage *message = bml_message_parse(text, strlen(text));
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    printf("%s %d %zu %s\n", name, bml_message_is_valid(message), count,
           count > 0 ? issues[0].path : "-");
    bml_message_destroy(message);
}

static void print_outcomes(BmlCharacter *character) {
    static const char *const texts[] = {
        "{\"type\":\"stop\"}",
        "{\"type\":\"stop\",\"id\":\"nothing\"}",
        "{\"type\":\"subscribe\",\"fps\":30}",
        "{\"type\":\"target\",\"name\":\"door\",\"position\":[1,1,2]}",
        "{\"type\":\"chunk\",\"last\":true}",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        printf("outcome %d\n", perform(character, NULL, texts[i]).outcome);
    }
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(character, &count);
    printf("refusal %d\n", count == 1 && issues[0].message[0] != '\0');
}

static void print_pose(const BmlRig *rig, const BmlCharacter *character, BmlTime time) {
    float weights[MAX_WEIGHTS];
    BmlPose pose = {.weights = weights};
    bml_character_sample(character, time, &pose);
    for (int i = 0; i < bml_rig_weight_count(rig); i++) {
        printf("weight %s %f\n", bml_rig_weight_name(rig, i), weights[i]);
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        BmlJoint joint = bml_rig_joint(rig, i);
        const float *rotation = pose.joints[i];
        printf("joint %s %d %f %f %f %f %f %f %f\n", joint.name, joint.parent, joint.position[0],
               joint.position[1], joint.position[2], rotation[0], rotation[1], rotation[2],
               rotation[3]);
    }
}

static void play_gesture(const BmlRig *rig) {
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.seed = 1, .no_idle = true});
    bml_character_set_life(character, 0);
    print_outcomes(character);
    BmlReceipt receipt =
        perform(character, NULL,
                "{\"id\":\"b\",\"data\":[{\"type\":\"gesture\",\"lexeme\":\"WAVE\"},"
                "{\"type\":\"postureShift\",\"stance\":\"CROUCHING\",\"start\":2,\"end\":3},"
                "{\"type\":\"face\",\"id\":\"jaw\",\"lexeme\":\"JAW_DROP\",\"attackPeak\":1,"
                "\"relax\":2,\"end\":3}]}");
    printf("receipt %d %s %" PRId64 " %" PRId64 "\n", receipt.outcome, receipt.id, receipt.start,
           receipt.end);
    advance(character, 1000);
    print_pose(rig, character, BML_SECOND);
    BmlQueue queue = bml_character_queue(character);
    printf("queue %zu %d %" PRId64 "\n", queue.blocks, queue.bytes > 0, queue.end);
    printf("next %" PRId64 "\n", bml_character_next_event(character));
    printf("settled %d\n", bml_character_is_settled(character));
    advance(character, 10000);
    float hips[3];
    bml_character_sample_hips(character, 10 * BML_SECOND, hips);
    printf("hips %f\n", hips[1]);
    printf("settled %d\n", bml_character_is_settled(character));
    bml_character_destroy(character);
}

static void on_sound(void *context, const BmlSound *sound) {
    printf("%s %s %" PRId64 " %d %zu %d\n", (const char *)context, sound->block, sound->time,
           sound->sample_rate, sound->count, sound->samples[1]);
}

static void on_notice(void *context, const BmlNotice *notice) {
    (void)context;
    printf("notice %d %s %" PRIu64 " %" PRId64 " %" PRId64 " %zu\n", notice->kind, notice->block,
           notice->sender, notice->start, notice->end, notice->issue_count);
}

static void play_speech(const BmlRig *rig) {
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){0});
    bml_character_listen(character, (BmlListener){on_sound, on_notice, "sound"});
    BmlReceipt receipt = perform(
        character, NULL,
        "{\"id\":\"s\",\"data\":[{\"type\":\"speech\",\"stream\":true,\"sampleRate\":8000}]}");
    printf("open %d\n", receipt.end == BML_NEVER);
    /* Three samples of 1,000. */
    perform(character, NULL, "{\"type\":\"chunk\",\"audio\":\"6APoA+gD\",\"last\":true}");
    advance(character, 1000);
    perform(character, NULL,
            "{\"id\":\"w\",\"data\":[{\"type\":\"speech\",\"words\":[{\"value\":\"One\","
            "\"start\":0},{\"value\":\"two\",\"start\":1},{\"value\":\"three\",\"start\":2}]}]}");
    advance(character, 2500);
    perform(character, NULL, "{\"type\":\"stop\"}");
    advance(character, 3000);
    bml_character_destroy(character);
}

static void play_face(const BmlRig *rig, const char *path) {
    BmlBytes definition = read_file(path);
    BmlFace *face = bml_face_read(definition);
    free((void *)definition.data);
    size_t errors = 0;
    bml_face_errors(face, &errors);
    BmlDialect dialect = {0};
    dialect.animations = bml_face_animations(face, &dialect.animation_count);
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.no_idle = true});
    int number = bml_character_add_face(character, face);
    printf("face %zu %d\n", errors, number);
    perform(character, &dialect, "{\"id\":\"f\",\"type\":\"animation\",\"name\":\"ROOSTING\"}");
    while (bml_character_advance(character, BML_SECOND / 2, &(BmlProgress){0})) {
    }
    BmlLayer layers[BML_MAX_LAYERS];
    bml_character_sample_face(character, number, BML_SECOND / 2, layers);
    for (int i = 0; i < bml_face_layer_count(face); i++) {
        const BmlLayer *layer = &layers[i];
        printf("layer %s %s %d %g %g %g %g %g %g %g\n", bml_face_layer_name(face, i),
               layer->frame_name ? layer->frame_name : "-", layer->frame_name ? 0 : layer->frame,
               layer->x, layer->y, layer->rotation, layer->scale, layer->scale_x, layer->scale_y,
               layer->opacity);
    }
    bml_character_destroy(character);
    bml_face_destroy(face);
}

#ifndef WITHOUT_AVATARS
static void describe_avatar(const char *model, const char *overrides) {
    BmlAvatarFiles files = {.model = read_file(model), .overrides = read_file(overrides)};
    BmlAvatar *avatar = bml_avatar_read(&files);
    free((void *)files.model.data);
    free((void *)files.overrides.data);
    size_t counts[3];
    bml_avatar_issues(avatar, BML_IN_MODEL, &counts[0]);
    bml_avatar_issues(avatar, BML_IN_OVERRIDES, &counts[1]);
    bml_avatar_reparentings(avatar, &counts[2]);
    BmlPlacement placement = bml_avatar_placement(avatar);
    BmlBone hips = bml_avatar_bone(avatar, 0);
    printf("avatar %zu %zu %zu %g %g %d %s %g %g\n", counts[0], counts[1], counts[2],
           placement.scale, placement.rotation[3], hips.node, hips.node_name, hips.before[3],
           hips.after[3]);
    const BmlRig *rig = bml_avatar_rig(avatar);
    for (int i = 0; i < bml_rig_weight_count(rig); i++) {
        BmlTarget target = bml_avatar_target(avatar, i);
        for (const BmlMorph *morph = target.morphs; morph < target.morphs + target.morph_count;
             morph++) {
            printf("morph %s %d %d %g\n", bml_rig_weight_name(rig, i), morph->mesh, morph->index,
                   morph->weight);
        }
    }
    bml_avatar_destroy(avatar);
}
#endif

int main(int count, char **arguments) {
    if (count < 2) {
        return EXIT_FAILURE;
    }
    print_issues("invalid", "{\"composition\":\"APEND\",\"data\":[]}");
    print_issues("say", "[{\"type\":\"speech\",\"say\":\"Hi.\"}]");
    print_issues("xml", "<bml id=\"x\"><head id=\"h\" lexeme=\"NOD\"/></bml>");
    BmlRig *rig = bml_rig_create_human();
    play_gesture(rig);
    play_speech(rig);
    play_face(rig, arguments[1]);
    bml_rig_destroy(rig);
#ifndef WITHOUT_AVATARS
    describe_avatar(arguments[2], arguments[3]);
#endif
    return EXIT_SUCCESS;
}
