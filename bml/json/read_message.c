/* Text to a message, from any of the shapes that a block may come in. XML is lowered to JSON first.
 */
#include "base/json/field.h"
#include "base/json/syntax.h"
#include "base/text.h"
#include "bml/json/formats.h"
#include "bml/json/plain.h"
#include "bml/json/read_behaviour.h"
#include "bml/json/read_chunk.h"
#include "bml/sigml/sigml.h"
#include "bml/xml/encoding.h"

typedef struct {
    Reader reader;
    const BmlContext *context;
    Envelope envelope;
    Script *script;
    size_t size;    /* behaviours so far, counting each lexeme of an array */
    size_t dropped; /* behaviours that cannot be played */
    size_t streams;
    bool needs_scheduler, lacks_required;
    size_t marks; /* and words */
} Reading;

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

static void take_measure(Reading *reading, const Behaviour *behaviour) {
    if (behaviour->kind == KIND_FACE && behaviour->face.lexemes.count > 0) {
        reading->size += behaviour->face.lexemes.count - 1;
    } else if (kind_is_routine(behaviour->kind)) {
        reading->size += behaviour->routine.script->behaviours.count;
    } else if (behaviour->kind == KIND_CONSTRAINT) {
        reading->size += behaviour->pins.count;
    } else if (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec) {
        const VoiceSpec *voice_spec = behaviour->speech.voice_spec;
        reading->streams += !voice_spec->voice && voice_spec->source != SOURCE_TEXT;
        reading->marks += voice_spec->voice
                              ? marks_count(&voice_spec->voice->marks)
                              : voice_spec->prose.words.count + voice_spec->prose.marks.count;
    }
    reading->needs_scheduler |= behaviour_needs_scheduler(behaviour);
}

static bool is_within_limits(Reading *reading, const Path *path) {
    size_t most = reading->context->dialect.max_behaviours;
    bool is_scheduled =
        (reading->needs_scheduler || reading->envelope.rules) && MAX_SCHEDULED < most;
    if (reading->marks > MAX_BLOCK_MARKS) {
        report_clear(reading->reader.report);
        return reader_refuse(reading->reader, path,
                             "the block is past the limit of %d words and marks", MAX_BLOCK_MARKS);
    }
    if (reading->size <= (is_scheduled ? MAX_SCHEDULED : most) && reading->streams <= 1) {
        return true;
    }
    report_clear(reading->reader.report);
    if (reading->streams > 1) {
        return reader_refuse(reading->reader, path,
                             "a block may have only one stream, since its chunks name the block");
    }
    return reader_refuse(
        reading->reader, path, "the block is past the limit of %zu behaviours%s",
        is_scheduled ? MAX_SCHEDULED : most,
        is_scheduled ? ", for one with references, voices, targets, signs or named gestures" : "");
}

static bool read_entry(Reading *reading, const cJSON *json, const Path *path, Setting setting) {
    Behaviour behaviour;
    setting.context = reading->context;
    setting.rules = reading->envelope.rules;
    EntryOutcome outcome = read_behaviour(json, path, setting, reading->reader.report, &behaviour);
    reading->dropped += outcome == ENTRY_DROPPED;
    reading->lacks_required |= outcome == ENTRY_FATAL;
    reading->size += outcome != ENTRY_LABEL;
    if (outcome == ENTRY_READ) {
        ARRAY_PUSH(reading->script->behaviours, behaviour);
        take_measure(reading, &behaviour);
    }
    return is_within_limits(reading, path);
}

/* An array of behaviours, or one alone. */
static bool read_entries(Reading *reading, const cJSON *json, const Path *path, Setting setting) {
    if (!cJSON_IsArray(json)) {
        return read_entry(reading, json, path, setting);
    }
    size_t index = 0;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, json) {
        if (!read_entry(reading, element, PATH_INDEX(path, index++), setting)) {
            return false;
        }
    }
    return true;
}

static bool read_envelope(Reading *reading, const Form *form, const cJSON *object,
                          const Path *path) {
    Given given;
    return form_read(reading->reader, form, object, path, &reading->envelope, &given);
}

static bool read_block(Reading *reading, const cJSON *object, const Path *path);

static bool read_data(Reading *reading, const cJSON *data, const Path *path) {
    if (!cJSON_IsArray(data) && !cJSON_IsObject(data)) {
        return value_refuse((Value){reading->reader, NULL, data, path}, "an array of behaviours");
    }
    bool is_keyed = cJSON_IsObject(data) && !json_member(data, "type") && holds_behaviours(data);
    return is_keyed ? read_block(reading, data, path)
                    : read_entries(reading, data, path, (Setting){0});
}

/* An object with `data`, with behaviours under their types as keys, or with both. */
static bool read_block(Reading *reading, const cJSON *object, const Path *path) {
    if (!read_envelope(reading, &message_forms[MESSAGE_BEHAVIOURS], object, path)) {
        return false;
    }
    if (!holds_behaviours(object) && reading->envelope.composition != COMPOSITION_REPLACE) {
        return reader_refuse(reading->reader, PATH_KEY(path, "data"),
                             "\"data\" is missing; it holds the array of behaviours");
    }
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        const Path *inner = PATH_KEY(path, item->string);
        Setting keyed = {.type = type_of_key(item->string)};
        if (cJSON_IsNull(item)) {
            continue;
        }
        if ((keyed.type && !read_entries(reading, item, inner, keyed)) ||
            (is_data_key(item->string) && !read_data(reading, item, inner))) {
            return false;
        }
    }
    return true;
}

static bool read_lone_behaviour(Reading *reading, const cJSON *object) {
    return read_envelope(reading, &lone_behaviour_envelope, object, NULL) &&
           read_entry(reading, object, NULL, (Setting){.other_keys = &lone_behaviour_keys});
}

static void refuse_type(Reading *reading, const cJSON *object, const cJSON *type) {
    /* The error should still carry the id, and arrive when the message was due. */
    read_envelope(reading, &lone_behaviour_envelope, object, NULL);
    const Path *path = PATH_KEY(NULL, type ? type->string : "type");
    if (!type) {
        reader_refuse(reading->reader, path, "\"type\" is missing; it is " MESSAGE_TYPE_NAMES);
    } else if (!cJSON_IsString(type)) {
        value_refuse((Value){reading->reader, NULL, type, path}, "a name in quotes");
    } else {
        Nearest nearest = {.token = token_of(type->valuestring)};
        nearest_offer_words(&nearest, &message_types);
        nearest_offer_words(&nearest, &behaviour_types);
        reader_refuse(reading->reader, path, "unknown message type \"%s\"; the nearest is \"%s\"",
                      excerpt(type->valuestring).text, nearest.name);
    }
}

static bool finish_target(Reading *reading) {
    Envelope *envelope = &reading->envelope;
    if (strlen(envelope->name) > MAX_NAME_BYTES) {
        return reader_refuse(reading->reader, PATH_KEY(NULL, "name"),
                             "this name is past the limit of %d bytes", MAX_NAME_BYTES);
    }
    return envelope->position.given != envelope->removes ||
           reader_refuse(reading->reader, PATH_KEY(NULL, "position"),
                         "a target needs either a \"position\" or \"remove\":true");
}

static bool finish_envelope(Reading *reading, MessageKind kind) {
    if (kind == MESSAGE_CHUNK) {
        return chunk_finish(reading->reader, &reading->envelope.chunk, NULL);
    }
    return kind != MESSAGE_TARGET || finish_target(reading);
}

static MessageKind kind_if(bool valid, MessageKind kind) {
    return valid ? kind : MESSAGE_INVALID;
}

static MessageKind read_root(Reading *reading, const cJSON *root) {
    if (cJSON_IsArray(root)) {
        return kind_if(read_entries(reading, root, NULL, (Setting){0}), MESSAGE_BEHAVIOURS);
    }
    if (!cJSON_IsObject(root)) {
        value_refuse((Value){reading->reader, NULL, root, NULL}, "an object or an array");
        return MESSAGE_INVALID;
    }
    const cJSON *type = json_member(root, "type");
    Token name = json_token(type);
    const Word *word = token_find(name, &message_types);
    if (word && word->value != MESSAGE_BEHAVIOURS) {
        const Form *form = &message_forms[word->value];
        MessageKind kind = (MessageKind)word->value;
        return kind_if(read_envelope(reading, form, root, NULL) && finish_envelope(reading, kind),
                       kind);
    }
    if (word || (!type && holds_behaviours(root))) {
        return kind_if(read_block(reading, root, NULL), MESSAGE_BEHAVIOURS);
    }
    if (token_find(name, &behaviour_types)) {
        return kind_if(read_lone_behaviour(reading, root), MESSAGE_BEHAVIOURS);
    }
    refuse_type(reading, root, type);
    return MESSAGE_INVALID;
}

static void read_xml(const BmlContext *context, BmlMessage *message, BmlBytes bytes,
                     TextPosition origin);

/* The text is characters by now, whatever encoding it declares. */
static void read_wrapped_xml(const BmlContext *context, BmlMessage *message, Envelope *envelope) {
    char *text = memory_format(
        "%s%s",
        strncmp(envelope->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ? BYTE_ORDER_MARK : "",
        envelope->text);
    message->kind = MESSAGE_INVALID;
    report_clear(&message->report);
    read_xml(context, message, (BmlBytes){text, strlen(text)}, (TextPosition){1, 1});
    free(text);
    message->is_bml = false;
    message->at.given = envelope->at.key != NULL;
    message->at.time = envelope->at.time;
    if (envelope->id) {
        free(message->id);
        message->id = envelope->id;
    }
}

static void read_tree(const BmlContext *context, BmlMessage *message, const cJSON *root) {
    Reading reading = {{&message->report, .consequence = ""}, context, .script = script_create()};
    form_fill_defaults(&message_forms[MESSAGE_BEHAVIOURS], &reading.envelope);
    form_fill_defaults(&message_forms[MESSAGE_SUBSCRIBE], &reading.envelope);
    message->kind = read_root(&reading, root);
    bool has_nothing_left = reading.dropped > 0 && reading.script->behaviours.count == 0;
    if (reading.lacks_required && reading.envelope.rules == RULES_BML10) {
        report_add(&message->report, NULL, LACKS_REQUIRED);
    }
    if (reading.lacks_required || (has_nothing_left && reading.envelope.rules == RULES_JSON)) {
        message->kind = MESSAGE_INVALID;
    }
    if (message->kind == MESSAGE_XML) {
        script_release(reading.script);
        read_wrapped_xml(context, message, &reading.envelope);
        return;
    }
    reading.script->rules = reading.envelope.rules;
    if (reading.envelope.character_id) {
        reading.script->character_id =
            memory_checked(strdup(excerpt(reading.envelope.character_id).text));
    }
    script_seal(reading.script, reading.envelope.start.time);
    message->script = reading.script;
    message->id = reading.envelope.id;
    message->at.given = reading.envelope.at.key != NULL;
    message->at.time = reading.envelope.at.time;
    message->composition = reading.envelope.composition;
    message->subscription = reading.envelope.subscription;
    message->frame = reading.envelope.frame;
    Token name = token_of(reading.envelope.name ? reading.envelope.name : "");
    message->name = reading.envelope.name ? memory_checked(strndup(name.text, name.length)) : NULL;
    message->position = reading.envelope.position;
    message->chunk = reading.envelope.chunk;
    message->face = memory_copy_text(reading.envelope.face);
    message->json = context->keeps_json ? memory_checked(cJSON_PrintUnformatted(root)) : NULL;
}

static void read_xml(const BmlContext *context, BmlMessage *message, BmlBytes bytes,
                     TextPosition origin) {
    Report report = {0};
    XmlNode *root = xml_parse(bytes, origin, context->dialect.max_nesting, &report);
    message->is_bml = root ? !sigml_is_root(root) : !sigml_is_mentioned(bytes);
    if (root) {
        Lowering lowering = lowering_begin(context, root, &report);
        if (formats_lower(&lowering, root)) {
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

BmlMessage *message_parse_at(const BmlContext *context, const char *text, size_t length,
                             TextPosition origin) {
    BmlMessage *message = memory_allocate(sizeof *message);
    const BmlDialect *dialect = &context->dialect;
    if (length > dialect->max_bytes) {
        report_add(&message->report, NULL, "the message is past the limit of %zu bytes",
                   dialect->max_bytes);
        return message;
    }
    if (xml_begins((BmlBytes){text, length})) {
        read_xml(context, message, (BmlBytes){text, length}, origin);
        return message;
    }
    PlainTree plain = plain_tree_read((BmlBytes){text, length}, dialect->max_nesting);
    if (plain.root) {
        read_tree(context, message, plain.root);
        plain_tree_clear(&plain);
        return message;
    }
    plain_tree_clear(&plain);
    cJSON *root =
        json_parse((BmlBytes){text, length}, origin, dialect->max_nesting, &message->report);
    if (root) {
        read_tree(context, message, root);
        cJSON_Delete(root);
    }
    return message;
}

BmlMessage *bml_message_parse_in(const BmlDialect *dialect, const char *text, size_t length) {
    BmlDialect whole = *dialect;
    whole.max_bytes = whole.max_bytes ? whole.max_bytes : MAX_MESSAGE_BYTES;
    whole.max_nesting = whole.max_nesting ? whole.max_nesting : MAX_NESTING;
    whole.max_behaviours = whole.max_behaviours ? whole.max_behaviours : MAX_BEHAVIOURS;
    return message_parse(&(BmlContext){.dialect = whole}, text, length);
}

BmlMessage *bml_message_parse(const char *text, size_t length) {
    return bml_message_parse_in(&(BmlDialect){0}, text, length);
}
