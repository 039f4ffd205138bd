/* Text to a message, from any of the shapes that a block may come in. XML is lowered to JSON. */
#include "base/json/field.h"
#include "base/json/syntax.h"
#include "base/text.h"
#include "base/xml/document.h"
#include "bml/bml10/bml10.h"
#include "bml/json/mistyped_keys.h"
#include "bml/json/read_behaviour.h"
#include "bml/json/surrogates.h"
#include "bml/sigml/sigml.h"

#include <assert.h>

typedef struct {
    Reader reader;
    const BmlContext *context;
    const char *type;
    Envelope envelope;
    Script *script;
    size_t size;              /* behaviours so far, counting each lexeme of an array */
    size_t low_priority_size; /* the same for those of low priority, which `size` leaves out */
    size_t dropped;           /* behaviours that cannot be played */
    size_t streams;
    bool needs_scheduler, lacks_required;
    size_t marks;    /* marks and words of speeches, so far */
    BmlTime decoded; /* the length of their compressed audio */
} MessageParser;

static bool is_data_key(const char *key) {
    Token token = token_of(key);
    return token_is(token, "data") || token_is(token, "behaviours") || token_is(token, "behaviors");
}

static const Word *type_of_key(const char *key) {
    return token_find(token_of(key), &behaviour_types);
}

static bool holds_behaviours(const cJSON *object) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        if (!cJSON_IsNull(item) && (is_data_key(item->string) || type_of_key(item->string))) {
            return true;
        }
    }
    return false;
}

static size_t size_of(const Behaviour *behaviour) {
    if (behaviour->kind == KIND_FACE && behaviour->face.lexemes.count > 0) {
        return behaviour->face.lexemes.count;
    }
    if (kind_is_composite(behaviour->kind)) {
        return 1 + behaviour->composite.script->behaviours.count;
    }
    return 1 + (behaviour->kind == KIND_CONSTRAINT ? behaviour->pins.count : 0);
}

static void count_towards_limits(MessageParser *parser, const Behaviour *behaviour) {
    parser->size += size_of(behaviour);
    if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
        const VoiceSpec *voice_spec = behaviour->speech.voice_spec;
        parser->streams += voice_spec->is_stream;
        parser->marks += voice_spec->mark_count;
        const Audio *audio = voice_spec->voice ? &voice_spec->voice->audio : NULL;
        parser->decoded += audio && audio->decoder ? audio_length(audio) : 0;
    }
    parser->needs_scheduler |= behaviour_needs_scheduler(behaviour);
}

/* A refusal here replaces the warnings so far. */
static bool is_within_limits(MessageParser *parser, const Path *path) {
    size_t most = parser->context->dialect.max_behaviours;
    bool is_too_long = parser->size + parser->low_priority_size > most;
    bool is_scheduled = (parser->needs_scheduler || parser->envelope.rules) &&
                        parser->size > MAX_SCHEDULED && MAX_SCHEDULED < most;
    if (parser->marks > MAX_BLOCK_MARKS) {
        report_clear(parser->reader.report);
        return reader_refuse(parser->reader, path,
                             "the block is past the limit of %d words and marks", MAX_BLOCK_MARKS);
    }
    if (parser->decoded > MAX_DECODED_SECONDS * BML_SECOND) {
        report_clear(parser->reader.report);
        return reader_refuse(parser->reader, path,
                             "the block is past the limit of %d seconds of compressed audio",
                             MAX_DECODED_SECONDS);
    }
    if (!is_too_long && !is_scheduled && parser->streams <= 1) {
        return true;
    }
    report_clear(parser->reader.report);
    if (parser->streams > 1) {
        return reader_refuse(parser->reader, path,
                             "a block may have only one stream, since its chunks name the block");
    }
    return reader_refuse(
        parser->reader, path, "the block is past the limit of %zu behaviours%s",
        is_scheduled ? MAX_SCHEDULED : most,
        is_scheduled ? ", for one with references, voices, targets, signs or named gestures" : "");
}

static bool read_entry(MessageParser *parser, const cJSON *json, const Path *path,
                       EntryScope scope) {
    Script *script = parser->script;
    ARRAY_MAKE_ROOM(script->behaviours);
    Behaviour *behaviour = &script->behaviours.items[script->behaviours.count];
    scope.context = parser->context;
    scope.rules = parser->envelope.rules;
    EntryOutcome outcome = read_behaviour(json, path, scope, parser->reader.report, behaviour);
    parser->dropped += outcome == ENTRY_DROPPED;
    parser->lacks_required |= outcome == ENTRY_FATAL;
    parser->size += outcome == ENTRY_DROPPED || outcome == ENTRY_FATAL;
    if (outcome == ENTRY_READ && behaviour->priority == PRIORITY_LOW) {
        ARRAY_PUSH(script->low_priority, *behaviour);
        parser->low_priority_size += size_of(behaviour);
    } else if (outcome == ENTRY_READ) {
        script->behaviours.count++;
        count_towards_limits(parser, behaviour);
    }
    return is_within_limits(parser, path);
}

/* Behaviours are large, so growing their array step by step is slow. */
static void reserve_behaviours(Script *script, const cJSON *array) {
    const int most = 256;
    if (!script->behaviours.items && array->child) {
        script->behaviours.capacity = (size_t)earlier(cJSON_GetArraySize(array), most);
        script->behaviours.items =
            memory_checked(malloc(script->behaviours.capacity * sizeof(Behaviour)));
    }
}

/* An array of behaviours, or one alone. */
static bool read_entries(MessageParser *parser, const cJSON *json, const Path *path,
                         EntryScope scope) {
    if (!cJSON_IsArray(json)) {
        return read_entry(parser, json, path, scope);
    }
    reserve_behaviours(parser->script, json);
    size_t index = 0;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, json) {
        if (!read_entry(parser, element, PATH_INDEX(path, index++), scope)) {
            return false;
        }
    }
    return true;
}

static bool read_envelope(MessageParser *parser, const Form *form, const cJSON *object,
                          const Path *path) {
    Reader reader = parser->reader;
    reader.skips_blanks =
        form == &message_forms[MESSAGE_BEHAVIOURS] || form == &lone_behaviour_envelope;
    return form_read(reader, form, object, path, &parser->envelope, NULL);
}

static bool check_keys(const MessageParser *parser, MessageKind kind, const cJSON *object) {
    return parser->context->ignores_mistyped_keys ||
           mistyped_keys_check(parser->reader, kind, object);
}

static bool read_block(MessageParser *parser, const cJSON *object, const Path *path);

static bool read_data(MessageParser *parser, const cJSON *data, const Path *path) {
    if (!cJSON_IsArray(data) && !cJSON_IsObject(data)) {
        return value_refuse((Value){parser->reader, NULL, data, path}, "an array of behaviours");
    }
    bool is_keyed = cJSON_IsObject(data) && !json_member(data, "type") && holds_behaviours(data);
    return is_keyed ? read_block(parser, data, path)
                    : read_entries(parser, data, path, (EntryScope){0});
}

/* An object with `data`, with behaviours under their types as keys, or with both. */
static bool read_block(MessageParser *parser, const cJSON *object, const Path *path) {
    if (!read_envelope(parser, &message_forms[MESSAGE_BEHAVIOURS], object, path)) {
        return false;
    }
    if (!holds_behaviours(object)) {
        return parser->envelope.composition == COMPOSITION_REPLACE
                   ? check_keys(parser, MESSAGE_BEHAVIOURS, object)
                   : reader_refuse(parser->reader, PATH_KEY(path, "data"),
                                   "\"data\" is missing; it holds the array of behaviours");
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        const Path *inner = PATH_KEY(path, item->string);
        EntryScope keyed = {.type = type_of_key(item->string)};
        if (cJSON_IsNull(item)) {
            continue;
        }
        if ((keyed.type && !read_entries(parser, item, inner, keyed)) ||
            (is_data_key(item->string) && !read_data(parser, item, inner))) {
            return false;
        }
    }
    return true;
}

static bool read_lone_behaviour(MessageParser *parser, const cJSON *object) {
    return read_envelope(parser, &lone_behaviour_envelope, object, NULL) &&
           read_entry(parser, object, NULL, (EntryScope){.other_keys = &lone_behaviour_keys});
}

static void refuse_type(MessageParser *parser, const cJSON *object, const cJSON *type) {
    /* The error should still carry the id, and arrive when the message was due. */
    read_envelope(parser, &lone_behaviour_envelope, object, NULL);
    const Path *path = PATH_KEY(NULL, type ? type->string : "type");
    if (!type) {
        reader_refuse(parser->reader, path, "\"type\" is missing; it is " MESSAGE_TYPE_NAMES);
    } else if (!cJSON_IsString(type)) {
        value_refuse((Value){parser->reader, NULL, type, path}, "a name in quotes");
    } else {
        Nearest nearest = {.token = token_of(type->valuestring)};
        nearest_offer_words(&nearest, &message_types);
        nearest_offer_words(&nearest, &behaviour_types);
        reader_refuse(parser->reader, path, "unknown message type \"%s\"; the nearest is \"%s\"",
                      excerpt(type->valuestring).text, nearest.name);
    }
}

static bool finish_target(MessageParser *parser) {
    Envelope *envelope = &parser->envelope;
    if (strlen(envelope->name) > MAX_NAME_BYTES) {
        return reader_refuse(parser->reader, PATH_KEY(NULL, "name"),
                             "this name is past the limit of %d bytes", MAX_NAME_BYTES);
    }
    return envelope->position.given != envelope->removes ||
           reader_refuse(parser->reader, PATH_KEY(NULL, "position"),
                         "a target needs either a \"position\" or \"remove\":true");
}

static bool finish_hear(MessageParser *parser) {
    const Envelope *envelope = &parser->envelope;
    int sources = (envelope->chunk.audio.bytes.data != NULL) + (envelope->activity.count > 0);
    if (sources == 2 || (sources == 0 && !envelope->chunk.is_last)) {
        return reader_refuse(parser->reader, PATH_KEY(NULL, "audio"),
                             "a hear needs either \"audio\" or \"activity\"");
    }
    return true;
}

static bool finish_envelope(MessageParser *parser, MessageKind kind) {
    if (kind == MESSAGE_HEAR) {
        return finish_hear(parser);
    }
    return kind != MESSAGE_TARGET || finish_target(parser);
}

static MessageKind kind_if(bool valid, MessageKind kind) {
    return valid ? kind : MESSAGE_INVALID;
}

static MessageKind read_root(MessageParser *parser, const cJSON *root) {
    if (cJSON_IsArray(root)) {
        return kind_if(read_entries(parser, root, NULL, (EntryScope){0}), MESSAGE_BEHAVIOURS);
    }
    if (!cJSON_IsObject(root)) {
        value_refuse((Value){parser->reader, NULL, root, NULL}, "an object or an array");
        return MESSAGE_INVALID;
    }
    const cJSON *type = json_member(root, "type");
    Token name = json_token(type);
    const Word *word = token_find(name, &message_types);
    if (word && word->value != MESSAGE_BEHAVIOURS) {
        const Form *form = &message_forms[word->value];
        MessageKind kind = (MessageKind)word->value;
        parser->type = word->name;
        return kind_if(read_envelope(parser, form, root, NULL) && check_keys(parser, kind, root) &&
                           finish_envelope(parser, kind),
                       kind);
    }
    if (word || (!type && holds_behaviours(root))) {
        return kind_if(read_block(parser, root, NULL), MESSAGE_BEHAVIOURS);
    }
    if (token_find(name, &behaviour_types)) {
        return kind_if(read_lone_behaviour(parser, root), MESSAGE_BEHAVIOURS);
    }
    refuse_type(parser, root, type);
    return MESSAGE_INVALID;
}

static void read_xml(const BmlContext *context, BmlMessage *message, BmlBytes bytes,
                     TextPosition origin);

/* The document in an `xml` message is UTF-8, whatever it declares; a byte-order mark says so. */
static void read_wrapped_xml(const BmlContext *context, BmlMessage *message,
                             const Envelope *envelope) {
    bool has_mark = strncmp(envelope->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    char *text = memory_format("%s%s", has_mark ? "" : BYTE_ORDER_MARK, envelope->text);
    message->kind = MESSAGE_INVALID;
    report_clear(&message->report);
    read_xml(context, message, (BmlBytes){text, strlen(text)}, (TextPosition){1, 1});
    message->is_bml_xml = false;
    free(text);
}

static void finish_block(MessageParser *parser, BmlMessage *message) {
    const Envelope *envelope = &parser->envelope;
    Script *script = message->script = parser->script;
    bool has_nothing_left =
        parser->dropped > 0 && script->behaviours.count + script->low_priority.count == 0;
    if (parser->lacks_required && envelope->rules == RULES_BML10) {
        report_add(&message->report, NULL, LACKS_REQUIRED);
    }
    if (parser->lacks_required || (has_nothing_left && envelope->rules == RULES_JSON)) {
        message->kind = MESSAGE_INVALID;
    }
    message->composition = envelope->composition;
    script->rules = envelope->rules;
    if (envelope->character_id) {
        script->character_id = memory_copy_text(excerpt(envelope->character_id).text);
    }
    script_seal(script, envelope->start.time);
    if (message->kind == MESSAGE_BEHAVIOURS) {
        script_report_duplicate_ids(script, &message->report);
    }
}

static void read_tree(const BmlContext *context, BmlMessage *message, const cJSON *root) {
    MessageParser parser = {
        {&message->report, .consequence = ""}, context, "behaviours", .script = script_create()};
    Envelope *envelope = &parser.envelope;
    form_fill_defaults(&message_forms[MESSAGE_BEHAVIOURS], envelope);
    message->kind = read_root(&parser, root);
    if (message->kind == MESSAGE_XML) {
        script_release(parser.script);
        read_wrapped_xml(context, message, envelope);
    } else {
        finish_block(&parser, message);
        message->type = parser.type;
        message->json = context->keeps_json ? memory_checked(cJSON_PrintUnformatted(root)) : NULL;
    }
    if (envelope->id) {
        free(message->id);
        message->id = envelope->id;
    }
    if (envelope->name) {
        Token name = token_of(envelope->name);
        message->name = memory_checked(strndup(name.text, name.length));
    }
    message->tag = envelope->tag;
    message->at = envelope->at.key ? envelope->at.time : BML_NEVER;
    message->handle = envelope->handle;
    message->position = envelope->position;
    message->choice = envelope->choice;
    message->chunk = envelope->chunk;
    message->chunk.audio.decoder = context->decoder;
    message->activity = envelope->activity;
}

/* Returns false after reporting why the document is refused. */
static bool lower_xml(Lowering *lowering, const XmlNode *root) {
    static const struct {
        bool (*is_root)(const XmlNode *root);
        bool (*lower)(Lowering *lowering, const XmlNode *root);
    } readers[] = {{bml10_is_root, bml10_lower}, {sigml_is_root, sigml_lower}};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].is_root(root)) {
            return readers[i].lower(lowering, root);
        }
    }
    lowering_warn(lowering, root, "<%s> is no message; XML begins with <bml> or <sigml>",
                  excerpt(root->name).text);
    return false;
}

static void read_xml(const BmlContext *context, BmlMessage *message, BmlBytes bytes,
                     TextPosition origin) {
    Report report = {0};
    XmlNode *root = xml_parse(bytes, origin, context->dialect.max_nesting, &report);
    message->is_bml_xml = root ? !sigml_is_root(root) : !sigml_is_mentioned(bytes);
    if (root) {
        Lowering lowering = lowering_begin(context, root, &report);
        if (lower_xml(&lowering, root)) {
            read_tree(context, message, lowering.message);
            lowering_trace(&lowering, &message->report);
            lowering_trace_places(&lowering, message->script);
        } else {
            message->id =
                memory_copy_text(cJSON_GetStringValue(json_member(lowering.message, "id")));
        }
        lowering_clear(&lowering);
    }
    xml_destroy(root);
    report_clear(&message->report);
    message->report = report;
}

/* NULL unless the text is a chunk whose `say` was cut inside a surrogate pair. */
static cJSON *parse_cut_chunk(BmlBytes bytes, size_t max_nesting, CutPair *halves) {
    Report ignored = {0};
    BmlBytes mended = surrogates_remove(bytes, halves);
    cJSON *root =
        mended.data ? json_parse(mended, (TextPosition){1, 1}, max_nesting, &ignored) : NULL;
    free((char *)mended.data);
    report_clear(&ignored);
    if (cJSON_IsObject(root) && token_is(json_token(json_member(root, "type")), "chunk") &&
        json_member(root, "say")) {
        return root;
    }
    cJSON_Delete(root);
    return NULL;
}

static void read_json(const BmlContext *context, BmlMessage *message, BmlBytes bytes,
                      TextPosition origin) {
    CutPair halves = {0};
    cJSON *root = json_parse(bytes, origin, context->dialect.max_nesting, &message->report);
    if (!root && (root = parse_cut_chunk(bytes, context->dialect.max_nesting, &halves))) {
        report_clear(&message->report);
    }
    if (root) {
        read_tree(context, message, root);
        message->chunk.halves = halves;
    }
    cJSON_Delete(root);
}

BmlMessage *bml_context_parse_at(const BmlContext *context, const char *text, size_t length,
                                 size_t line, size_t column) {
    assert(line >= 1 && column >= 1);
    BmlBytes bytes = {length ? text : "", length};
    TextPosition origin = {line, column};
    BmlMessage *message = memory_allocate(sizeof *message);
    message->type = "behaviours";
    message->at = BML_NEVER;
    message->repertoire = repertoire_retain(context->repertoire);
    const BmlDialect *dialect = &context->dialect;
    if (length > dialect->max_bytes) {
        report_add(&message->report, NULL, "the message is past the limit of %zu bytes",
                   dialect->max_bytes);
    } else if (xml_begins(bytes)) {
        read_xml(context, message, bytes, origin);
    } else {
        read_json(context, message, bytes, origin);
    }
    assert(message->kind != MESSAGE_INVALID || message->report.issues.count > 0);
    return message;
}
