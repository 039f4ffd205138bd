/* The input is a file of rules of conversation. If it is taken, a speech is planned by it. */
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

static const char speech[] =
    "{\"type\":\"speech\",\"expressivity\":1,\"say\":\"Hello, no way! Is it größer, a, b? 🎉\"}";

static void plan(const BmlContext *context) {
    static const BmlRig *rig;
    rig = rig ? rig : bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){0});
    BmlMessage *message = bml_context_parse(context, speech, strlen(speech));
    REQUIRE(bml_character_perform(character, message, 0).outcome == BML_ACCEPTED);
    for (BmlProgress progress; bml_character_advance(character, 60 * BML_SECOND, &progress);) {
    }
    REQUIRE(bml_character_is_settled(character));
    bml_message_destroy(message);
    bml_character_destroy(character);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BmlContext *context = bml_context_create(NULL);
    bool is_added = bml_context_add_conversation(context, (BmlBytes){(const char *)data, size});
    size_t count = 0;
    const BmlIssue *issues = bml_context_issues(context, &count);
    check_issues(issues, count);
    REQUIRE(is_added == (count == 0));
    if (is_added) {
        plan(context);
    }
    bml_context_destroy(context);
    return 0;
}
