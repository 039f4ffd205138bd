/* libbml without the daemon: a character waves, and then signs from the SiGML file that is given.
 * It prints each event, and ten times a second how far the right elbow is bent.
 *
 *     embed examples/signs/HELLO.sigml */
#include <libbml.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FPS = 10, MAX_FILE_BYTES = 1 << 20 };

static const char script[] =
    "[{\"type\": \"gesture\", \"id\": \"wave\", \"lexeme\": \"WAVE\"},"
    " {\"type\": \"sign\", \"gloss\": \"HELLO\", \"start\": \"wave:end\"}]";

static size_t print_issues(const BmlIssue *issues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "%s: %s\n", issues[i].path, issues[i].message);
    }
    return count;
}

static bool add_signs(BmlContext *context, const char *path) {
    static char text[MAX_FILE_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    BmlBytes sigml = {text, fread(text, 1, sizeof text, file)};
    fclose(file);
    bool is_added = bml_context_add_signs(context, "signs.sigml", sigml);
    size_t count = 0;
    const BmlIssue *issues = bml_context_issues(context, &count);
    print_issues(issues, count);
    return is_added;
}

static int joint_index(const BmlRig *rig, const char *name) {
    int index = 0;
    while (strcmp(bml_rig_joint(rig, index).name, name) != 0) {
        index++;
    }
    return index;
}

static void play(const BmlMessage *message) {
    BmlRig *rig = bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.seed = 1});
    BmlPose pose = {.weights = calloc((size_t)bml_rig_weight_count(rig), sizeof(float))};
    const float *elbow = pose.joints[joint_index(rig, "rightLowerArm")];

    bml_character_perform(character, message, 0);
    for (int frame = 0; pose.weights && !bml_character_is_settled(character); frame++) {
        BmlTime time = frame * BML_SECOND / FPS;
        BmlProgress progress;
        while (bml_character_advance(character, time, &progress)) {
            printf("%s:%s\n", progress.behaviour ? progress.behaviour : progress.block,
                   progress.sync);
        }
        bml_character_sample(character, time, &pose);
        int degrees = (int)(acosf(elbow[3]) * 360 / acosf(-1));
        printf("%3d %*s|\n", degrees, degrees / 3, "");
    }

    free(pose.weights);
    bml_character_destroy(character);
    bml_rig_destroy(rig);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("usage: embed FILE, where FILE is SiGML with a sign for HELLO\n", stderr);
        return EXIT_FAILURE;
    }
    BmlContext *context = bml_context_create(NULL);
    bool has_signs = add_signs(context, arguments[1]);
    BmlMessage *message = bml_context_parse(context, script, strlen(script));
    size_t issue_count = 0;
    const BmlIssue *issues = bml_message_issues(message, &issue_count);
    bool is_playable = print_issues(issues, issue_count) == 0 && has_signs;
    if (is_playable) {
        play(message);
    }
    bml_message_destroy(message);
    bml_context_destroy(context);
    return is_playable ? EXIT_SUCCESS : EXIT_FAILURE;
}
