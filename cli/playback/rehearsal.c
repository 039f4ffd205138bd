#include "cli/playback/rehearsal.h"

#include "realizer/character.h"

static void on_notice(void *context, const BmlNotice *notice) {
    BmlMessage *message = ((Arrival *)context)[notice->sender].message;
    message_add_issues(message, notice->issues, notice->issue_count, notice->kind == BML_FAILED);
}

static void advance(BmlCharacter *character, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(character, time, &progress)) {
    }
}

static bool has_anything_to_find(const Input *input) {
    bool has = false;
    ARRAY_FOREACH(arrival, input->arrivals) {
        const BmlMessage *message = arrival->message;
        has |= message && bml_message_is_valid(message) &&
               (message->script->is_draft || message->kind >= MESSAGE_CHUNK);
    }
    return has && !input->is_recording; /* which has only what a daemon took */
}

void rehearse(Input *input, const TargetTable *targets) {
    if (!has_anything_to_find(input)) {
        return;
    }
    input_sort(input);
    BmlRig *rig = bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.no_idle = true});
    targets_add(&character_timeline(character)->targets, targets);
    bml_character_listen(character,
                         (BmlListener){.on_notice = on_notice, .context = input->arrivals.items});
    for (size_t i = 0; i < input->arrivals.count; i++) {
        const Arrival *arrival = &input->arrivals.items[i];
        advance(character, arrival->arrival);
        BmlOutcome outcome = bml_character_perform(character, arrival->message, i).outcome;
        size_t count = 0;
        const BmlIssue *issues = bml_character_issues(character, &count);
        message_add_issues(arrival->message, issues, count, outcome == BML_REFUSED);
    }
    while (bml_character_queue(character).blocks > 0) {
        advance(character, bml_character_next_event(character));
    }
    bml_character_destroy(character);
    bml_rig_destroy(rig);
}
