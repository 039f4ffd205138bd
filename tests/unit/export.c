/* Export and standard weights through the public header. The end-to-end tests play the files. */
#include "libbml.h"
#include "tests/unit/support/suite.h"

#include <string.h>

enum { FPS = 10, SAMPLE_RATE = 8000, WAV_HEADER_BYTES = 44 };

static BmlAvatar *avatar;
static BmlTake *take;

static void begin_take(void) {
    avatar = bml_avatar_create_human();
    take = bml_take_create(avatar, FPS);
}

static void end_take(void) {
    bml_take_destroy(take);
    bml_avatar_destroy(avatar);
}

static void advance_to(BmlTime time) {
    while (bml_character_advance(player_character(), time, &(BmlProgress){0})) {
    }
}

static void add_frames(BmlTime from, int count) {
    for (int i = 0; i < count; i++) {
        advance_to(from + i * BML_SECOND / FPS);
        bml_take_add_frame(take, player_character(), from + i * BML_SECOND / FPS);
    }
}

static bool export_contains(const char *format, const char *options, const char *text) {
    BmlBytes file = bml_take_export(take, format, NULL, options);
    EXPECT(file.data, "there is no %s", format);
    bool found = memmem(file.data, file.length, text, strlen(text));
    free((char *)file.data);
    return found;
}

START_TEST(one_take_gives_several_formats_and_options_do_not_persist) {
    begin_take();
    add_frames(0, 3);
    const char *options = "{\"name\":\"greeting\",\"expressions\":\"arkit\"}";
    EXPECT(export_contains("bvh", NULL, "Frames: 3\nFrame Time: 0.100000000\n"), "no frames");
    EXPECT(export_contains("CSV", NULL, "\n00:00:00:12.000,61,"), "no third row");
    EXPECT(export_contains("vrma", options, "\"greeting\""), "no name");
    EXPECT(export_contains("vrma", options, "\"JawOpen\""), "no ARKit shapes");
    EXPECT(!export_contains("vrma", NULL, "\"JawOpen\""), "ARKit's shapes stayed on");
    end_take();
}
END_TEST

static void expect_wav(const char *options, size_t sample_count, size_t loud_index) {
    BmlBytes file = bml_take_export(take, "wav", NULL, options);
    ck_assert_uint_eq(file.length, WAV_HEADER_BYTES + 2 * sample_count);
    const int16_t *samples = (const void *)(file.data + WAV_HEADER_BYTES);
    for (size_t i = 0; i < sample_count; i++) {
        EXPECT(samples[i] == (i == loud_index ? 1000 : 0), "sample %zu is %d", i, samples[i]);
    }
    free((char *)file.data);
}

START_TEST(a_wav_spans_the_frames_and_the_sound_unless_it_is_told_otherwise) {
    const int16_t click[] = {1000, 0};
    begin_take();
    bml_take_add_sound(take, &(BmlSound){"", 2 * BML_SECOND, SAMPLE_RATE, click, COUNT_OF(click)});
    expect_wav(NULL, 16002, 16000);
    add_frames(BML_SECOND, 2 * FPS + 1);
    expect_wav(NULL, 16000, 8000);
    expect_wav("{\"from\":1.5,\"until\":2.25}", 6000, 4000);
    end_take();
}
END_TEST

static void expect_error(const char *format, const BmlAvatarFiles *model, const char *options,
                         const char *path, const char *cause) {
    size_t count = 0;
    EXPECT(!bml_take_export(take, format, model, options).data, "no error for %s", cause);
    const BmlIssue *errors = bml_take_errors(take, &count);
    EXPECT(count == 1 && strcmp(errors->path, path) == 0 && strstr(errors->message, cause),
           "%zu errors, the first at \"%s\": %s", count, errors->path, errors->message);
}

START_TEST(each_mistake_is_an_error_with_its_place_and_its_cause) {
    static const char boneless[] = "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{}]}";
    const BmlAvatarFiles other = {.model = {boneless, strlen(boneless)}};
    begin_take();
    expect_error("bvh", NULL, NULL, "", "no frames");
    add_frames(0, 1);
    expect_error("fbx", NULL, NULL, "format", "\"fbx\" is not");
    expect_error("glb", NULL, NULL, "model", "needs the avatar's model");
    expect_error("glb", &other, NULL, "model", "not the avatar's");
    expect_error("vrma", NULL, "[]", "", "JSON object");
    expect_error("vrma", NULL, "{\"nmae\":\"a\"}", "/nmae", "unknown key");
    expect_error("vrma", NULL, "{\"name\":1}", "/name", "a string");
    expect_error("vrma", NULL, "{\"expressions\":\"all\"}", "/expressions", "all");
    expect_error("wav", NULL, "{\"from\":-1}", "/from", "seconds");
    expect_error("wav", NULL, "{\"until\":1e6}", "", "4 GiB");
    EXPECT(export_contains("bvh", NULL, "Frames: 1\n"), "the errors spoiled the take");
    end_take();
}
END_TEST

static float standard_weight(const char *set, int count, const char *name, BmlTime time) {
    float weights[64];
    float found = -1;
    BmlRig *rig = bml_rig_create_standard(set);
    ck_assert_int_eq(bml_rig_weight_count(rig), count);
    bml_character_sample_as(player_character(), rig, time, &(BmlPose){.weights = weights});
    for (int i = 0; i < count; i++) {
        found = strcmp(bml_rig_weight_name(rig, i), name) == 0 ? weights[i] : found;
    }
    bml_rig_destroy(rig);
    return found;
}

START_TEST(a_character_can_be_sampled_with_standard_weights) {
    send("{'type':'faceShift','emotion':'HAPPINESS','amount':1}");
    advance_to(2 * BML_SECOND);
    float happy = standard_weight("presets", 15, "happy", 2 * BML_SECOND);
    float smile = standard_weight("arkit", 52, "mouthSmileLeft", 2 * BML_SECOND);
    EXPECT_BETWEEN(happy, 0.5F, 1);
    EXPECT_BETWEEN(smile, 0.5F, 1);
    EXPECT(!bml_rig_create_standard("oculus"), "an unknown set gave a rig");
}
END_TEST

SUITE("export", one_take_gives_several_formats_and_options_do_not_persist,
      a_wav_spans_the_frames_and_the_sound_unless_it_is_told_otherwise,
      each_mistake_is_an_error_with_its_place_and_its_cause,
      a_character_can_be_sampled_with_standard_weights)
