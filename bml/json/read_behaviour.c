#include "bml/json/read_behaviour.h"

#include "base/json/lookup.h"
#include "bml/json/read_sign.h"
#include "bml/json/read_speech.h"
#include "bml/model/composite.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static bool finish_sign(Entry *entry) {
    return entry_finish_sign(entry, read_behaviour);
}

/* ---- Face ---- */

/* A lexeme with left and right variants becomes that side's variant. Any other is masked. */
static LexemeUse use_on_side(Lexeme lexeme, Side side, float amount) {
    for (const ActionUnit *unit = action_units; side != SIDE_BOTH && unit->number; unit++) {
        if (unit->both == lexeme && unit->left != unit->right) {
            return (LexemeUse){side == SIDE_LEFT ? unit->left : unit->right, SIDE_BOTH, amount};
        }
    }
    return (LexemeUse){lexeme, side, amount};
}

static LexemeUse use_of_action_unit(Entry *entry) {
    const ActionUnit *unit = entry->fields.action_unit;
    Side side = entry->fields.action_side;
    if (side != SIDE_BOTH && unit->left == LEXEME_NONE) {
        report_add(entry->reader.report, PATH_OF(entry, "side"),
                   "action unit %d has no sides; both are moved", unit->number);
        side = SIDE_BOTH;
    }
    return use_on_side(unit->both, side, entry->fields.behaviour.face.amount);
}

static bool finish_face(Entry *entry) {
    const BehaviourFields *fields = &entry->fields;
    Face *face = &entry->fields.behaviour.face;
    face->replaces_base = entry->rules == RULES_BML10;
    if (face->emotion || face->valaro.given) {
        return true;
    }
    ARRAY_FOREACH(listed, fields->lexemes) {
        float amount = listed->amount.given ? listed->amount.value : face->amount;
        ARRAY_PUSH(
            face->lexemes,
            use_on_side(listed->lexeme, listed->side ? listed->side : fields->action_side, amount));
    }
    if (fields->action_unit) {
        ARRAY_PUSH(face->lexemes, use_of_action_unit(entry));
    }
    return face->lexemes.count > 0 ||
           reader_refuse(entry->reader, entry->path,
                         "a face needs a \"lexeme\", \"emotion\", \"valaro\" or \"au\"");
}

/* ---- Head ---- */

static bool finish_head(Entry *entry) {
    HeadMove *move = &entry->fields.behaviour.head;
    const BmlTime *sync = entry->fields.behaviour.sync;
    BmlTime room = sync[SYNC_END] - sync[SYNC_STROKE_START];
    int most = (int)later(room / QUICKEST_HEAD_STROKE - 1, 0);
    if (move->repetition > most) {
        move->repetition = most;
        report_add(entry->reader.report, PATH_OF(entry, "repetition"),
                   "at %g seconds a stroke, only %d fit before the end",
                   time_to_seconds(QUICKEST_HEAD_STROKE), most);
    }
    move->stroke_pinned = entry->fields.timing.points[SYNC_STROKE].key != NULL;
    return true;
}

/* ---- Speech ---- */

/* A speech needs one of these keys. So if it has nothing else to play, a blank one is a value. */
static bool finish_speech(Entry *entry) {
    static const char *const sources[] = {"say", "text", "audio"};
    BehaviourFields *fields = &entry->fields;
    bool has_source = fields->say || fields->transcript.text || fields->chunk.audio.bytes.data ||
                      fields->is_stream || chunk_has_timings(&fields->chunk);
    for (size_t i = 0; i < COUNT_OF(sources) && !has_source; i++) {
        const cJSON *item = json_member(entry->json, sources[i]);
        if (item) {
            const Field *field =
                form_find_field(&behaviour_forms[KIND_SPEECH], token_of(sources[i]));
            Value value = {entry->reader, field, item, PATH_KEY(entry->path, item->string)};
            return value_read(value, (char *)fields + field->offset) && entry_finish_speech(entry);
        }
    }
    return entry_finish_speech(entry);
}

/* ---- Animation ---- */

static bool finish_animation(Entry *entry) {
    static const char *const usual[] = {"SNEEZING", "DANCING"};
    const char *name = entry->fields.name;
    Lookup lookup = lookup_of(name);
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        lookup_offer(&lookup, usual[i], 0);
    }
    for (size_t i = 0; i < entry->context->dialect.animation_count; i++) {
        lookup_offer(&lookup, entry->context->dialect.animations[i], 0);
    }
    Animation *animation = &entry->fields.behaviour.animation;
    Token token = lookup.nearest.token;
    snprintf(animation->name, sizeof animation->name, "%.*s", (int)token.length, token.text);
    return lookup_succeeded(&lookup, (Value){entry->reader, .path = PATH_OF(entry, "name")},
                            "animation");
}

/* ---- Gesture ---- */

static const struct {
    GesturePart part;
    const char *asked_by;
} part_names[] = {
    {GESTURE_LOCATION, "\"locationBodyArm\""},
    {GESTURE_EXTFIDIR, "\"extfidir\""},
    {GESTURE_PALMOR, "\"palmor\""},
    {GESTURE_HANDSHAPE, "\"handshape\""},
    {GESTURE_CONSTELLATION, "\"handConstellation\""},
    {GESTURE_DIRECTED, "a DIRECTED \"motion\""},
    {GESTURE_CIRCULAR, "a CIRCULAR \"motion\""},
    {GESTURE_FINGERPLAY, "a FINGERPLAY \"motion\""},
    {GESTURE_WRIST, "a WRIST \"motion\""},
    {GESTURE_BODY, "\"bodyMovement\""},
};

static unsigned parts_of(const Entry *entry) {
    static const GesturePart motion_parts[MOTION_COUNT] = {
        [MOTION_DIRECTED] = GESTURE_DIRECTED,
        [MOTION_CIRCULAR] = GESTURE_CIRCULAR,
        [MOTION_FINGERPLAY] = GESTURE_FINGERPLAY,
        [MOTION_WRIST] = GESTURE_WRIST,
    };
    const Gesture *gesture = &entry->fields.behaviour.gesture;
    unsigned parts = motion_parts[gesture->movement.kind];
    parts |= gesture->constellation ? GESTURE_CONSTELLATION : 0;
    for (size_t i = 0; i < entry->given->count; i++) {
        parts |= entry->given->items[i].field->enables & ~(unsigned)ENABLES_BY_VALUE;
    }
    return parts;
}

static void warn_of_unused_field(Entry *entry, struct GivenField given, unsigned parts) {
    const Field *field = given.field;
    const Path *path = PATH_KEY(entry->path, given.item->string);
    if (field->depends_on && !(field->depends_on & parts)) {
        size_t first = 0;
        while (!(part_names[first].part & field->depends_on)) {
            first++;
        }
        report_add(entry->reader.report, path, "\"%s\" has no effect without %s", field->name,
                   part_names[first].asked_by);
    }
}

static void drop_opposite_second(Entry *entry, Direction pair[2], const char *name) {
    if (directions_oppose(pair[0], pair[1])) {
        pair[1] = (Direction){0};
        report_add(entry->reader.report, PATH_OF(entry, name),
                   "opposite directions have no midpoint; \"%s\" is ignored", name);
    }
}

static void merge_contacts(Contact contacts[2], const Contact compact[2]) {
    for (size_t i = 0; i < 2; i++) {
        contacts[i] = compact[i].part ? compact[i] : contacts[i];
    }
}

static bool finish_gesture(Entry *entry) {
    Gesture *gesture = &entry->fields.behaviour.gesture;
    Movement *movement = &gesture->movement;
    gesture->parts = parts_of(entry);
    for (size_t i = 0; i < entry->given->count; i++) {
        warn_of_unused_field(entry, entry->given->items[i], gesture->parts);
    }
    if (!gesture->parts) {
        return reader_refuse(entry->reader, entry->path,
                             "a gesture needs something to do, such as \"locationBodyArm\", "
                             "\"handshape\", \"extfidir\", \"palmor\" or \"motion\"");
    }
    if ((gesture->parts & (GESTURE_DIRECTED | GESTURE_CIRCULAR)) &&
        !direction_is_given(movement->directions[0])) {
        return reader_refuse(entry->reader, PATH_OF(entry, "direction"),
                             "\"direction\" is missing");
    }
    if (movement->kind == MOTION_CIRCULAR) {
        timing_prolong_attack(&entry->fields.timing, entry->fields.behaviour.sync);
    }
    drop_opposite_second(entry, gesture->extfidirs, "secondExtfidir");
    drop_opposite_second(entry, movement->directions, "secondDirection");
    drop_opposite_second(entry, movement->curves, "secondCurve");
    merge_contacts(gesture->sources, entry->fields.sources);
    merge_contacts(gesture->destinations, entry->fields.destinations);
    if (gesture->parts == GESTURE_CONFIG) {
        entry_end_after(entry, 0);
    }
    return true;
}

/* ---- Gestures by name, and pointing ---- */

static Hand hand_of(const BehaviourFields *fields) {
    return fields->hand ? fields->hand : fields->mode;
}

static bool finish_named_gesture(Entry *entry) {
    Composite *composite = &entry->fields.behaviour.composite;
    composite->hand = hand_of(&entry->fields);
    composite->script = lexicon_find(entry->context->gestures, entry->fields.name);
    if (composite->script) {
        composite_find_phases(composite->script, composite->phases);
        if (entry->fields.repetition > 0) {
            composite_repeat(composite, entry->fields.repetition);
        }
        entry_set_pace(entry, composite->phases);
        if (entry->fields.behaviour.priority == PRIORITY_LOW) {
            composite_fit(entry->fields.timing.points, entry->fields.behaviour.sync);
        }
        return true;
    }
    Names names = lexicon_names(entry->context->gestures);
    Nearest nearest = {.token = token_of(entry->fields.name)};
    for (size_t i = 0; i < names.count && !report_is_full(entry->reader.report); i++) {
        nearest_offer(&nearest, names.items[i]);
    }
    free(names.items);
    return reader_refuse(entry->reader, PATH_OF(entry, "lexeme"),
                         "unknown gesture \"%s\"; the nearest is \"%s\"",
                         excerpt(entry->fields.name).text, nearest.name ? nearest.name : "");
}

/* A name that is not a direction is a target, which must exist when the block is accepted. */
static bool finish_aimed(Entry *entry) {
    const AimTarget *aim = behaviour_aim_target(&entry->fields.behaviour);
    if (*aim->name && !aim->direction) {
        entry->fields.behaviour.target_place = path_text(PATH_OF(entry, "target"));
    }
    return true;
}

static bool finish_pointing(Entry *entry) {
    static const BmlTime phases[SYNC_COUNT] = {0,
                                               MILLISECONDS(600),
                                               MILLISECONDS(600),
                                               MILLISECONDS(600),
                                               MILLISECONDS(1400),
                                               MILLISECONDS(1400),
                                               MILLISECONDS(2100)};
    entry->fields.behaviour.pointing.hand = hand_of(&entry->fields);
    entry_set_pace(entry, phases);
    return finish_aimed(entry);
}

/* ---- Posture ---- */

/* A limb's own key outranks the one for both sides. A stance resets the limbs that have neither. */
static LimbPose pose_of(LimbPose own, LimbPose both, BodyStance stance) {
    LimbPose pose = own ? own : both;
    return pose || !stance ? pose : LIMB_NEUTRAL;
}

static bool finish_posture(Entry *entry) {
    BodyPosture *posture = &entry->fields.behaviour.posture;
    bool sets_something = posture->stance || posture->lean;
    posture->lean = posture->lean || !posture->stance ? posture->lean : LEAN_NEUTRAL;
    for (int side = 0; side < 2; side++) {
        posture->arms[side] = pose_of(posture->arms[side], entry->fields.arms, posture->stance);
        posture->legs[side] = pose_of(posture->legs[side], entry->fields.legs, posture->stance);
        sets_something |= posture->arms[side] || posture->legs[side];
    }
    return sets_something ||
           reader_refuse(entry->reader, entry->path,
                         "a posture needs a \"stance\", a \"lean\", \"arms\" or \"legs\"");
}

/* ---- State ---- */

static bool finish_state(Entry *entry) {
    const StateChange *state_change = &entry->fields.behaviour.state_change;
    entry_end_after(entry, 0);
    return state_change->state || state_change->life.given || state_change->expressivity.given ||
           reader_refuse(entry->reader, entry->path,
                         "a state needs a \"state\", a \"life\" or an \"expressivity\"");
}

/* ---- Any behaviour ---- */

/* json_member for an optional key. */
static const cJSON *unless_blank(const cJSON *json, const char *name) {
    const cJSON *item = json_member(json, name);
    return json_is_blank(item) ? NULL : item;
}

static bool read_type(const Entry *entry, const cJSON *json, EntryScope scope, int *type) {
    static const Field field = {"type", .type = FIELD_WORD, .words = &behaviour_types};
    const cJSON *item = scope.type ? unless_blank(json, "type") : json_member(json, "type");
    const Word *word = token_find(json_token(item), &behaviour_types);
    if (word || (!item && scope.type)) {
        *type = (word ? word : scope.type)->value;
        return true;
    }
    if (!item) {
        return reader_refuse(entry->reader, PATH_KEY(entry->path, "type"), "\"type\" is missing");
    }
    if (token_find(json_token(item), &message_types)) {
        return reader_refuse(
            entry->reader, PATH_KEY(entry->path, item->string),
            "this is a message, not a behaviour; messages go one after another, not in an array");
    }
    return value_read((Value){entry->reader, &field, item, PATH_KEY(entry->path, item->string)},
                      type);
}

/* A gesture that has both a lexeme and a location, handshape or the like is a written-out one. */
static bool is_named_gesture(const cJSON *json) {
    if (!json_member(json, "lexeme")) {
        return false;
    }
    FOR_EACH_FIELD(field, &behaviour_forms[KIND_GESTURE]) {
        if (field->enables && unless_blank(json, field->name)) {
            return false;
        }
    }
    return true;
}

/* Whatever is of low priority may be left out, so nothing can depend on it. */
static bool suits_its_priority(Entry *entry) {
    const Behaviour *behaviour = &entry->fields.behaviour;
    if (behaviour->priority != PRIORITY_LOW) {
        return true;
    }
    bool has_config = behaviour_has_part(behaviour, GESTURE_CONFIG);
    const char *fault = behaviour->shift          ? "be a shift"
                        : behaviour->is_required  ? "be required"
                        : behaviour->target_place ? "name a target"
                        : has_config              ? "have a config"
                                                  : NULL;
    return !fault || reader_refuse(entry->reader, PATH_OF(entry, "priority"),
                                   "a behaviour of LOW priority cannot %s", fault);
}

static bool read_fields(Entry *entry, const cJSON *json, EntryScope scope) {
    static bool (*const finishers[KIND_COUNT])(Entry *) = {
        [KIND_FACE] = finish_face,
        [KIND_GAZE] = finish_aimed,
        [KIND_HEAD] = finish_head,
        [KIND_SPEECH] = finish_speech,
        [KIND_GESTURE] = finish_gesture,
        [KIND_ANIMATION] = finish_animation,
        [KIND_NAMED_GESTURE] = finish_named_gesture,
        [KIND_POINTING] = finish_pointing,
        [KIND_POSTURE] = finish_posture,
        [KIND_STATE] = finish_state,
        [KIND_CONSTRAINT] = entry_finish_constraint,
        [KIND_SIGN] = finish_sign,
    };
    int type = 0;
    if (!read_type(entry, json, scope, &type)) {
        return false;
    }
    Behaviour *behaviour = &entry->fields.behaviour;
    BehaviourKind kind = (BehaviourKind)(type & TYPE_KIND_MASK);
    kind = kind == KIND_GESTURE && is_named_gesture(json) ? KIND_NAMED_GESTURE : kind;
    Form form = behaviour_forms[kind];
    form.other_keys = scope.other_keys;
    if (kind == KIND_GESTURE) {
        gesture_form_prepare(scope.context->gesture_form);
        form.index = &scope.context->gesture_form->index;
        entry->fields = scope.context->gesture_form->defaults;
    } else {
        form_fill_defaults(&form, &entry->fields);
    }
    behaviour->kind = kind;
    if (!form_read(entry->reader, &form, json, entry->path, &entry->fields, entry->given)) {
        return false;
    }
    behaviour->shift = behaviour->shift || (type & TYPE_SHIFTS);
    if (type & TYPE_HEAD_ONLY) {
        behaviour->gaze.head_only = true;
    }
    return entry_read_timing(entry) && (!finishers[kind] || finishers[kind](entry)) &&
           suits_its_priority(entry);
}

static bool is_label(const cJSON *json) {
    return json->child && !json->child->next && json_member(json, "gloss");
}

EntryOutcome read_behaviour(const cJSON *json, const Path *path, EntryScope scope, Report *report,
                            Behaviour *behaviour) {
    GivenFields given;
    Entry entry = {{report, .consequence = "; the behaviour is dropped", .skips_blanks = true},
                   path,
                   .context = scope.context,
                   .rules = scope.rules,
                   .json = json,
                   .given = &given};
    if (!cJSON_IsObject(json)) {
        value_refuse((Value){entry.reader, NULL, json, path}, "a behaviour object");
        return ENTRY_DROPPED;
    }
    if (is_label(json) && !(scope.type && scope.type->value == KIND_SIGN)) {
        return ENTRY_LABEL;
    }
    report->subject = scope.rules ? cJSON_GetStringValue(unless_blank(json, "id")) : NULL;
    bool playable = read_fields(&entry, json, scope);
    report->subject = NULL;
    free(entry.fields.lexemes.items);
    if (entry.fields.behaviour.kind == KIND_SPEECH) {
        free(entry.fields.transcript.seconds.items);
        free(entry.fields.transcript.intensities.items);
        chunk_clear(&entry.fields.chunk);
    }
    if (!playable) {
        behaviour_clear(&entry.fields.behaviour);
        return entry.fields.behaviour.is_required ? ENTRY_FATAL : ENTRY_DROPPED;
    }
    *behaviour = entry.fields.behaviour;
    assert(behaviour->sync[SYNC_START] <= behaviour->sync[SYNC_END]);
    behaviour->place = path_text(path);
    return ENTRY_READ;
}
