#include "bml/model/lexicon.h"

#include "base/vocabulary.h"
#include "bml/model/message.h"
#include "bml/scheduler/scheduler.h"

/* Without a lexicon that holds them, each is read when it is asked for: there is no global state.
 */
static const struct {
    const char *name, *text;
} built_in[] = {
#include "gestures/library.inc"
};

void lexicon_clear(Lexicon *lexicon) {
    ARRAY_FOREACH(entry, lexicon->entries) {
        free(entry->name);
        script_release(entry->script);
    }
    ARRAY_CLEAR(lexicon->entries);
}

static const char *objection_to(const BmlMessage *message) {
    if (message->kind != MESSAGE_BEHAVIOURS || message->script->length == 0) {
        return "a gesture is a block of behaviours that takes some time";
    }
    ARRAY_FOREACH(behaviour, message->script->behaviours) {
        if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
            return "a gesture cannot have a voice";
        }
    }
    return message->script->outlasts_its_end ? "a gesture cannot have a shift, a config or a state"
                                             : NULL;
}

bool lexicon_add(Lexicon *lexicon, const char *name, const BmlMessage *message, Report *report) {
    const char *objection = objection_to(message);
    if (objection) {
        report_add(report, NULL, "%s", objection);
        return false;
    }
    Script *script = schedule_alone(message->script, report);
    if (script && script->behaviours.count > MAX_ENTRY_BEHAVIOURS) {
        report_add(report, NULL, "the gesture is past the limit of %d behaviours",
                   MAX_ENTRY_BEHAVIOURS);
        script_release(script);
        return false;
    }
    if (script) {
        ARRAY_PUSH(lexicon->entries, (LexiconEntry){memory_copy_text(name), script});
    }
    return script != NULL;
}

static int find_built_in(Token name) {
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (token_is(name, built_in[i].name)) {
            return (int)i;
        }
    }
    return NONE;
}

static Script *read_built_in(size_t index) {
    BmlMessage *message = bml_message_parse(built_in[index].text, strlen(built_in[index].text));
    Script *script = schedule_alone(message->script, &message->report);
    bml_message_destroy(message);
    return script;
}

void lexicon_add_built_in(Lexicon *lexicon) {
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        ARRAY_PUSH(lexicon->entries,
                   (LexiconEntry){memory_copy_text(built_in[i].name), read_built_in(i)});
    }
}

Script *lexicon_find(const Lexicon *lexicon, const char *name) {
    Token token = token_of(name);
    for (size_t i = lexicon ? lexicon->entries.count : 0; i > 0; i--) {
        if (token_is(token, lexicon->entries.items[i - 1].name)) {
            return script_retain(lexicon->entries.items[i - 1].script);
        }
    }
    int index = find_built_in(token);
    return index == NONE ? NULL : read_built_in((size_t)index);
}

Names lexicon_names(const Lexicon *lexicon) {
    Names names = {0};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        ARRAY_PUSH(names, built_in[i].name);
    }
    for (size_t i = 0; lexicon && i < lexicon->entries.count; i++) {
        Token name = token_of(lexicon->entries.items[i].name);
        bool is_listed = false;
        ARRAY_FOREACH(listed, names) {
            is_listed |= token_is(name, *listed);
        }
        if (!is_listed) {
            ARRAY_PUSH(names, lexicon->entries.items[i].name);
        }
    }
    return names;
}
