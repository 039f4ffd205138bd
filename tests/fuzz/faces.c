/* The input is a face's definition. One with no errors is played, and its frames are encoded. */
#include "server/protocol/frames.h"
#include "server/protocol/rigs.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/show.h"
#include "tests/fuzz/support/target.h"

#include <cJSON.h>

/* It moves every input that a face can follow. */
static const char lines[] =
    "[{\"type\":\"faceEmotion\",\"emotion\":\"HAPPINESS\",\"amount\":1,\"end\":2},"
    "{\"type\":\"speech\",\"text\":\"mOwa\"},{\"type\":\"blink\"},"
    "{\"type\":\"gaze\",\"target\":\"UP_LEFT\",\"influence\":\"HEAD\",\"end\":2}]\n"
    "{\"at\":1.5,\"data\":[{\"type\":\"faceEmotion\",\"emotion\":\"SADNESS\",\"end\":60},"
    "{\"type\":\"animation\",\"name\":\"SNEEZING\",\"end\":3}]}\n"
    "{\"at\":5,\"data\":[{\"type\":\"animation\",\"name\":\"DANCING\",\"end\":9}]}";

static void check_json(Packet *packet) {
    cJSON *json = cJSON_ParseWithLength(packet_text(packet), packet->length);
    REQUIRE(json != NULL);
    cJSON_Delete(json);
    packet_release(packet);
}

static void encode(void *encoder, BmlTime time, const BmlLayer *layers) {
    check_json(frame_encode_face(encoder, 0, time, layers));
}

static void play(const BmlFace *face) {
    static const BmlRig *rig;
    rig = rig ? rig : bml_rig_create_human();
    check_json(reply_face_rig(face, "face", NULL));
    FrameEncoder *encoder = frame_encoder_create_for_face(face);
    Show show = {rig, &face, 1, .watch_face = encode, .context = encoder};
    show_play(&show, (BmlBytes){lines, strlen(lines)});
    frame_encoder_destroy(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BmlFace *face = bml_face_read((BmlBytes){(const char *)data, size});
    size_t error_count = 0;
    const BmlIssue *errors = bml_face_errors(face, &error_count);
    check_issues(errors, error_count);
    if (error_count == 0) {
        play(face);
    }
    bml_face_destroy(face);
    return 0;
}
