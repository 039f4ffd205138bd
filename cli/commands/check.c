/* `bmld check`: what the daemon would say of each message. */
#include "cli/commands/commands.h"
#include "cli/io/print.h"
#include "cli/loading/input.h"
#include "cli/loading/load.h"

static void add_issues(Request *request, const BmlIssue *issues, size_t count, bool are_errors) {
    request->is_refused |= are_errors;
    report_copy(&request->issues, issues, count);
}

static void on_notice(void *entries, const BmlNotice *notice) {
    add_issues(((InputEntry *)entries)[notice->sender].request, notice->issues, notice->issue_count,
               notice->kind == BML_FAILED);
}

static void advance(BmlCharacter *character, BmlTime time) {
    BmlProgress progress;
    while (bml_character_advance(character, time, &progress)) {
    }
}

/* Some faults show only when a block is played, such as a bad reference to another block, or a
 * target that was never placed. This plays the input with no frames, and adds what it finds to each
 * message's issues. */
static void dry_run(Input *input, const RunSettings *settings) {
    input_sort_by_time(input);
    BmlRig *rig = bml_rig_create_human();
    BmlCharacter *character = bml_character_create(rig, (BmlOptions){.no_idle = true});
    settings_place_targets(settings, character);
    bml_character_listen(character,
                         (BmlListener){.on_notice = on_notice, .context = input->entries.items});
    for (size_t i = 0; i < input->entries.count; i++) {
        Request *request = input->entries.items[i].request;
        advance(character, input->entries.items[i].time);
        BmlOutcome outcome = bml_character_perform(character, request->message, i).outcome;
        size_t count = 0;
        const BmlIssue *issues = bml_character_issues(character, &count);
        add_issues(request, issues, outcome == BML_NO_SUCH_BLOCK ? 0 : count,
                   outcome == BML_REFUSED);
    }
    while (bml_character_queue(character).blocks > 0) {
        advance(character, bml_character_next_event(character));
    }
    bml_character_destroy(character);
    bml_rig_destroy(rig);
    input_sort_by_place(input);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static bool report_on(Input *input, const RunSettings *settings) {
    if (!input->is_recording) { /* a recording has only what a daemon accepted */
        dry_run(input, settings);
    }
    size_t count = 0;
    size_t refused = 0;
    size_t warnings = 0;
    for (const InputEntry *entry = NULL; (entry = input_peek(input)); input_pop(input)) {
        if (entry->request) {
            bool valid = !entry->request->is_refused;
            count++;
            refused += !valid;
            warnings += valid ? entry->request->issues.issues.count : 0;
            input_print_issues(stdout, input, entry);
        }
    }
    if (input_has_failed(input)) {
        return false;
    }
    printf("%s: %zu of %zu message%s playable, %zu warning%s\n", input->name, count - refused,
           count, plural(count), warnings, plural(warnings));
    return refused == 0;
}

static bool check_file(const Options *options, const Resources *resources, const char *path) {
    Input input;
    Resources recorded = {0};
    bool playable =
        input_open(&input, path) &&
        (!input.is_recording || resources_load(options, &input.settings, &recorded)) &&
        input_read(&input, input.is_recording ? &recorded : resources, options->character) &&
        report_on(&input, &resources->settings);
    input_clear(&input);
    resources_clear(&recorded);
    return playable;
}

int command_check(const Options *options, Resources *resources) {
    for (size_t i = 0; i < options->faces.count; i++) {
        print_visibly(stdout, options->faces.items[i]);
        puts(": the face has no errors");
    }
    for (size_t i = 0; i < options->settings.gestures.count; i++) {
        print_visibly(stdout, options->settings.gestures.items[i]);
        puts(": the gestures have no errors");
    }
    ARRAY_FOREACH(path, options->settings.conversation) {
        print_visibly(stdout, *path);
        puts(": the rules have no errors");
    }
    if (options->settings.signs.count > 0 && options->operand_count == 0) {
        signs_check(resources->context);
    }
    bool playable = true;
    for (int i = 0; i < options->operand_count; i++) {
        playable = check_file(options, resources, options->operands[i]) && playable;
    }
    return playable ? EXIT_SUCCESS : EXIT_FAILURE;
}
