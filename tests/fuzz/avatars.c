/* The input is a line of overrides, and then either a GLB, or a line of glTF and the bytes of every
 * file that it names. An avatar that gets a rig is posed. */
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/show.h"
#include "tests/fuzz/support/target.h"

static const char glb_signature[] = "glTF";

static const char lines[] =
    "[{\"type\":\"faceEmotion\",\"emotion\":\"HAPPINESS\"},{\"type\":\"speech\",\"text\":\"mOwa\"},"
    "{\"type\":\"gaze\",\"target\":\"UP_LEFT\"},{\"type\":\"head\",\"lexeme\":\"NOD\"},"
    "{\"type\":\"gesture\",\"locationBodyArm\":\"CHIN\",\"handshape\":\"PINCH_12\",\"end\":1},"
    "{\"type\":\"gesture\",\"start\":1,\"end\":2,\"hand\":\"BOTH\",\"handConstellation\":true,"
    "\"srcLocation\":\"TIP\",\"srcFinger\":2,\"dstLocation\":\"HAND\"}]";

static BmlBytes fetch(void *file, const char *path) {
    REQUIRE(path[0] != '/' && path[0] != '.' && !strstr(path, "/."));
    return *(BmlBytes *)file;
}

static void check_binding(const BmlAvatar *avatar) {
    BmlPlacement placement = bml_avatar_placement(avatar);
    check_finite(placement.position, 3);
    check_finite(&placement.scale, 1);
    check_rotation(placement.rotation);
    for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
        check_finite(bml_rig_joint(bml_avatar_rig(avatar), joint).position, 3);
        BmlBone bone = bml_avatar_bone(avatar, joint);
        if (bone.node >= 0) {
            check_rotation(bone.before);
            check_rotation(bone.after);
        }
    }
    size_t count = 0;
    const BmlReparenting *moves = bml_avatar_reparentings(avatar, &count);
    for (size_t i = 0; i < count; i++) {
        check_finite(moves[i].position, 3);
        check_finite(moves[i].scale, 3);
        check_rotation(moves[i].rotation);
    }
}

static void check_targets(const BmlAvatar *avatar) {
    for (int weight = 0; weight < bml_rig_weight_count(bml_avatar_rig(avatar)); weight++) {
        BmlTarget target = bml_avatar_target(avatar, weight);
        for (size_t i = 0; i < target.morph_count; i++) {
            check_finite(&target.morphs[i].weight, 1);
        }
    }
}

static void check_avatar(const BmlAvatar *avatar) {
    size_t total = 0;
    for (BmlAvatarFile file = BML_IN_MODEL; file <= BML_IN_OVERRIDES; file++) {
        size_t count = 0;
        const BmlIssue *issues = bml_avatar_issues(avatar, file, &count);
        check_issues(issues, count);
        total += count;
    }
    REQUIRE(bml_avatar_rig(avatar) || total > 0);
    if (bml_avatar_rig(avatar)) {
        check_binding(avatar);
        check_targets(avatar);
        show_play(&(Show){.rig = bml_avatar_rig(avatar)}, (BmlBytes){lines, strlen(lines)});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BmlBytes rest = {(const char *)data, size};
    BmlBytes overrides = isolate(take_line(&rest));
    bool is_glb = rest.length >= strlen(glb_signature) &&
                  memcmp(rest.data, glb_signature, strlen(glb_signature)) == 0;
    BmlBytes model = isolate(is_glb ? rest : take_line(&rest));
    BmlAvatar *avatar = bml_avatar_read(&(BmlAvatarFiles){model, overrides, fetch, &rest});
    free((char *)model.data);
    free((char *)overrides.data);
    check_avatar(avatar);
    bml_avatar_destroy(avatar);
    return 0;
}
