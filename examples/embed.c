/* libbml without the daemon: mouth a word, and print the jaw's opening as a bar for each frame. */
#include <libbml.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FPS = 30, BAR_WIDTH = 60 };

static int weight_index(const BmlRig *rig, const char *name) {
    int index = 0;
    while (strcmp(bml_rig_weight_name(rig, index), name) != 0) {
        index++;
    }
    return index;
}

int main(void) {
    const char text[] = "{\"type\": \"speech\", \"text\": \"mama\"}";
    BmlRig *rig = bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.seed = 1});
    BmlPose pose = {.weights = calloc((size_t)bml_rig_weight_count(rig), sizeof(float))};
    int jaw = weight_index(rig, "jawOpen");

    BmlMessage *message = bml_message_parse(text, strlen(text));
    bml_character_perform(character, message, 0);
    bml_message_destroy(message);

    for (int frame = 0; pose.weights && !bml_character_is_settled(character); frame++) {
        BmlTime time = frame * BML_SECOND / FPS;
        BmlProgress progress;
        while (bml_character_advance(character, time, &progress)) {
            printf("%s: %s\n", progress.block, progress.sync);
        }
        bml_character_sample(character, time, &pose);
        printf("%*s|\n", (int)(pose.weights[jaw] * BAR_WIDTH), "");
    }

    free(pose.weights);
    bml_character_destroy(character);
    bml_rig_destroy(rig);
    return 0;
}
