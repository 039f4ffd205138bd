/* A context's gestures, signs and hooks, and the public ways to parse a message. */
#include "bml/json/forms.h"
#include "bml/json/read_rules.h"
#include "bml/scheduler/scheduler.h"
#include "bml/sigml/dictionary.h"
#include "bml/sigml/sigml.h"

#include <assert.h>
#include <string.h>

enum { MAX_GESTURE_BEHAVIOURS = 100 };

static const unsigned char english[] = {
#include "conversation/english.inc"
};

static Script *read_built_in_gesture(const char *json) {
    BmlMessage *message = bml_message_parse(json, strlen(json));
    Script *script = schedule_alone(message->script, &message->report);
    assert(script && message->report.issues.count == 0);
    bml_message_destroy(message);
    return script;
}

static BmlDialect with_default_limits(BmlDialect dialect) {
    dialect.max_bytes = dialect.max_bytes ? dialect.max_bytes : MAX_MESSAGE_BYTES;
    dialect.max_nesting = dialect.max_nesting ? dialect.max_nesting : MAX_NESTING;
    dialect.max_behaviours = dialect.max_behaviours ? dialect.max_behaviours : MAX_BEHAVIOURS;
    return dialect;
}

BmlContext *bml_context_create(const BmlDialect *dialect) {
    BmlContext *context = memory_allocate(sizeof *context);
    context->dialect = with_default_limits(dialect ? *dialect : (BmlDialect){0});
    char **animations = memory_allocate_array(context->dialect.animation_count, sizeof(char *));
    for (size_t i = 0; i < context->dialect.animation_count; i++) {
        animations[i] = memory_copy_text(context->dialect.animations[i]);
    }
    context->dialect.animations = (const char *const *)animations;
    context->gesture_form = memory_allocate(sizeof *context->gesture_form);
    gesture_form_prepare(context->gesture_form);
    context->signs = memory_allocate(sizeof *context->signs);
    context->repertoire = repertoire_create(lexicon_create(read_built_in_gesture));
    context->gestures = &context->repertoire->gestures;
    ARRAY_FOREACH(entry, context->gestures->entries) {
        entry->script = read_built_in_gesture(entry->json);
    }
    bml_context_add_conversation(context, (BmlBytes){(const char *)english, sizeof english});
    assert(context->issues.issues.count == 0);
    return context;
}

void bml_context_destroy(BmlContext *context) {
    if (!context) {
        return;
    }
    for (size_t i = 0; i < context->dialect.animation_count; i++) {
        free((char *)context->dialect.animations[i]);
    }
    free((void *)context->dialect.animations);
    repertoire_release(context->repertoire);
    dictionary_clear(context->signs);
    free(context->signs);
    free(context->gesture_form);
    report_clear(&context->issues);
    free(context);
}

const BmlIssue *bml_context_issues(const BmlContext *context, size_t *count) {
    *count = context->issues.issues.count;
    return context->issues.issues.items;
}

/* ---- What needs heavy libraries ---- */

void bml_context_set_synthesizer(BmlContext *context, BmlVoiceWorker *synthesize, void *user) {
    context->synthesizer = (VoiceHook){true, synthesize, user};
}

void bml_context_set_aligner(BmlContext *context, BmlVoiceWorker *align, void *user) {
    context->aligner = (VoiceHook){true, align, user};
}

void bml_context_use_old_speech_rules(BmlContext *context) {
    context->has_old_speech_rules = true;
}

void bml_context_ignore_mistyped_keys(BmlContext *context) {
    context->ignores_mistyped_keys = true;
}

void bml_context_set_decoder(BmlContext *context, const BmlDecoder *decoder) {
    context->decoder = decoder;
}

/* ---- Gestures ---- */

/* Why the message cannot be a gesture, or NULL. */
static const char *gesture_refusal(const BmlMessage *message) {
    if (message->kind != MESSAGE_BEHAVIOURS || message->script->length == 0) {
        return "a gesture is a block of behaviours that takes some time";
    }
    if (message->script->low_priority.count > 0) {
        return "a gesture cannot have a part of LOW priority; give the priority where it is named";
    }
    ARRAY_FOREACH(behaviour, message->script->behaviours) {
        if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
            return "a gesture cannot have a voice";
        }
    }
    return message->script->outlasts_its_end ? "a gesture cannot have a shift, a config or a state"
                                             : NULL;
}

bool bml_context_add_gesture(BmlContext *context, const char *name, const BmlMessage *message) {
    Report *report = &context->issues;
    report_clear(report);
    const char *refusal =
        text_is_utf8(name) ? gesture_refusal(message) : "the gesture's name is not UTF-8";
    if (refusal) {
        report_add(report, NULL, "%s", refusal);
        return false;
    }
    Script *script = schedule_alone(message->script, report);
    if (script && script->behaviours.count > MAX_GESTURE_BEHAVIOURS) {
        report_add(report, NULL, "the gesture is past the limit of %d behaviours",
                   MAX_GESTURE_BEHAVIOURS);
        script_release(script);
        return false;
    }
    if (script) {
        lexicon_add(context->gestures, name, script);
    }
    return script != NULL;
}

const char *bml_context_gesture_name(const BmlContext *context, size_t index) {
    const Lexicon *gestures = context->gestures;
    return index < gestures->entries.count ? gestures->entries.items[index].name : NULL;
}

bool bml_context_add_conversation(BmlContext *context, BmlBytes rules) {
    report_clear(&context->issues);
    return read_rules(rules, context->repertoire, &context->issues);
}

/* ---- Signs ---- */

bool bml_context_add_signs(BmlContext *context, const char *file_name, BmlBytes sigml) {
    report_clear(&context->issues);
    return dictionary_add(context->signs, file_name, sigml, &context->issues);
}

const char *bml_context_check_signs(BmlContext *context, size_t index) {
    report_clear(&context->issues);
    if (index >= context->signs->files.count) {
        return NULL;
    }
    const SignFile *file = &context->signs->files.items[index];
    for (const XmlNode *sign = sigml_first_sign(file->root); sign; sign = sigml_next_sign(sign)) {
        Lowering lowering = lowering_begin(context, sign, &context->issues);
        sentence_add(&(Sentence){.speed = 1}, &lowering, sign, true);
        lowering_clear(&lowering);
    }
    return file->name;
}

/* ---- Parsing ---- */

BmlMessage *bml_context_parse(const BmlContext *context, const char *text, size_t length) {
    return bml_context_parse_at(context, text, length, 1, 1);
}

char *bml_context_convert(const BmlContext *context, const char *text, size_t length) {
    BmlContext keeping = *context;
    keeping.keeps_json = true;
    BmlMessage *message = bml_context_parse(&keeping, text, length);
    char *json = bml_message_is_valid(message) ? memory_copy_text(message->json) : NULL;
    bml_message_destroy(message);
    return json;
}

/* This context lasts for one message, so it prepares only what that message uses. */
BmlMessage *bml_message_parse_in(const BmlDialect *dialect, const char *text, size_t length) {
    Lexicon gestures = lexicon_create(read_built_in_gesture);
    Dictionary signs = {0};
    GestureForm gesture_form = {0};
    BmlContext context = {with_default_limits(*dialect), .gestures = &gestures, .signs = &signs,
                          .gesture_form = &gesture_form};
    BmlMessage *message = bml_context_parse(&context, text, length);
    lexicon_clear(&gestures);
    return message;
}

BmlMessage *bml_message_parse(const char *text, size_t length) {
    return bml_message_parse_in(&(BmlDialect){0}, text, length);
}
