/* The input is a message on each line, for the built-in human and both built-in faces. */
#include "tests/fuzz/support/show.h"
#include "tests/fuzz/support/target.h"

static const unsigned char emoji[] = {
#include "faces/emoji.json.inc"
};
static const unsigned char pig[] = {
#include "faces/pig.json.inc"
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const BmlFace *faces[2];
    static Show show = {.faces = faces, .face_count = 2};
    if (!show.rig) {
        show.rig = bml_rig_create_human();
        faces[0] = bml_face_read((BmlBytes){(const char *)emoji, sizeof emoji});
        faces[1] = bml_face_read((BmlBytes){(const char *)pig, sizeof pig});
    }
    show_play(&show, (BmlBytes){(const char *)data, size});
    return 0;
}
