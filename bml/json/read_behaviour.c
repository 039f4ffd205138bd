#include "bml/json/read_behaviour.h"

#include "bml/bounds.h"
#include "bml/json/fields/lookup.h"

#include <stdio.h>
#include <string.h>

/* An entry whose fields have been read, and now need judging together. */
typedef struct {
    Reader reader;
    const Path *path;
    const BmlDialect *dialect;
    Draft draft;
    Given given;
} Entry;

/* The key of a field as the message spells it, or its usual name if it is absent. */
static const char *key_of(const Entry *entry, const char *name) {
    for (size_t i = 0; i < entry->given.count; i++) {
        if (strcmp(entry->given.items[i].field->name, name) == 0) {
            return entry->given.items[i].item->string;
        }
    }
    return name;
}

#define PATH_OF(entry, name) PATH_KEY((entry)->path, key_of(entry, name))

/* For speech and `config`, whose length is their own whatever the message says. */
static void end_after(Behaviour *behaviour, BmlTime length) {
    for (Sync sync = SYNC_READY; sync <= SYNC_END; sync++) {
        behaviour->sync[sync] = behaviour->sync[SYNC_START] + length;
    }
}

static bool finish_nothing(Entry *entry) {
    (void)entry;
    return true;
}

/* ---- Face ---- */

/* A lexeme with one-sided twins gives way to the twin; any other is narrowed to that side. */
static LexemeUse use_on_side(Lexeme lexeme, Side side, float amount) {
    for (const ActionUnit *unit = action_units; side != SIDE_BOTH && unit->number; unit++) {
        if (unit->both == lexeme && unit->left != unit->right) {
            return (LexemeUse){side == SIDE_LEFT ? unit->left : unit->right, SIDE_BOTH, amount};
        }
    }
    return (LexemeUse){lexeme, side, amount};
}

static LexemeUse use_of_action_unit(Entry *entry) {
    const ActionUnit *unit = entry->draft.action_unit;
    Side side = entry->draft.action_side;
    if (side != SIDE_BOTH && unit->left == LEXEME_NONE) {
        report_add(entry->reader.report, PATH_OF(entry, "side"),
                   "action unit %d has no sides; both are moved", unit->number);
        side = SIDE_BOTH;
    }
    return use_on_side(unit->both, side, entry->draft.behaviour.face.amount);
}

static bool finish_face(Entry *entry) {
    const Draft *draft = &entry->draft;
    Face *face = &entry->draft.behaviour.face;
    if (face->emotion || face->valaro.given) {
        return true;
    }
    ARRAY_FOREACH(listed, draft->lexemes) {
        float amount = listed->amount.given ? listed->amount.value : face->amount;
        ARRAY_PUSH(face->lexemes, use_on_side(listed->lexeme, draft->action_side, amount));
    }
    if (draft->action_unit) {
        ARRAY_PUSH(face->lexemes, use_of_action_unit(entry));
    }
    return face->lexemes.count > 0 ||
           reader_refuse(entry->reader, entry->path,
                         "a face needs a \"lexeme\", \"emotion\", \"valaro\" or \"au\"");
}

/* ---- Head ---- */

static bool finish_head(Entry *entry) {
    HeadMove *move = &entry->draft.behaviour.head;
    const BmlTime *sync = entry->draft.behaviour.sync;
    BmlTime room = sync[SYNC_END] - sync[SYNC_STROKE_START];
    int most = (int)later(room / QUICKEST_HEAD_STROKE - 1, 0);
    if (move->repetition > most) {
        move->repetition = most;
        report_add(entry->reader.report, PATH_OF(entry, "repetition"),
                   "at %g seconds a stroke, only %d fit before the end",
                   time_to_seconds(QUICKEST_HEAD_STROKE), most);
    }
    move->stroke_pinned = entry->draft.timing.points[SYNC_STROKE].key != NULL;
    return true;
}

/* ---- Speech ---- */

static void warn_of_odd_text(Entry *entry, const char *text) {
    const char *unknown = phonemes_find_unknown(text);
    if (phonemes_look_like_prose(text)) {
        report_add(entry->reader.report, PATH_OF(entry, "text"),
                   "this looks like a sentence, and is mouthed letter by letter; \"text\" takes "
                   "one-letter ARPABET phonemes, as in \"hElo wRld\"");
    } else if (unknown) {
        report_add(entry->reader.report, PATH_OF(entry, "text"),
                   "the first character of \"%s\" is not a one-letter ARPABET phoneme; the mouth "
                   "rests on such characters",
                   excerpt(unknown).text);
    }
}

static bool finish_speech(Entry *entry) {
    Draft *draft = &entry->draft;
    Phones phones = draft->behaviour.speech.phones = phonemes_lower(&draft->transcript);
    BmlTime length = phones.items[phones.count - 1].end;
    if (length > MAX_SYNC_SECONDS * BML_SECOND) {
        return reader_refuse(entry->reader, entry->path,
                             "this speech lasts %g seconds, past the limit of %d",
                             time_to_seconds(length), MAX_SYNC_SECONDS);
    }
    warn_of_odd_text(entry, draft->transcript.text);
    end_after(&draft->behaviour, length);
    return true;
}

/* ---- Animation ---- */

static bool finish_animation(Entry *entry) {
    static const char *const usual[] = {"SNEEZING", "DANCING"};
    const char *name = entry->draft.animation;
    Lookup lookup = lookup_of(name);
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        lookup_offer(&lookup, usual[i], 0);
    }
    for (size_t i = 0; i < entry->dialect->animation_count; i++) {
        lookup_offer(&lookup, entry->dialect->animations[i], 0);
    }
    Animation *animation = &entry->draft.behaviour.animation;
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
    const Gesture *gesture = &entry->draft.behaviour.gesture;
    unsigned parts = motion_parts[gesture->movement.kind];
    parts |= gesture->constellation ? GESTURE_CONSTELLATION : 0;
    for (size_t i = 0; i < entry->given.count; i++) {
        parts |= entry->given.items[i].field->makes & ~(unsigned)MAKES_BY_VALUE;
    }
    return parts;
}

static void warn_of_idle_field(Entry *entry, struct GivenField given, unsigned parts) {
    const Field *field = given.field;
    const Path *path = PATH_KEY(entry->path, given.item->string);
    if (field->needs && !(field->needs & parts)) {
        size_t first = 0;
        while (!(part_names[first].part & field->needs)) {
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

static void settle_contacts(Contact contacts[2], const Contact compact[2]) {
    for (size_t i = 0; i < 2; i++) {
        contacts[i] = compact[i].part ? compact[i] : contacts[i];
    }
}

static bool finish_gesture(Entry *entry) {
    Gesture *gesture = &entry->draft.behaviour.gesture;
    Movement *movement = &gesture->movement;
    gesture->parts = parts_of(entry);
    for (size_t i = 0; i < entry->given.count; i++) {
        warn_of_idle_field(entry, entry->given.items[i], gesture->parts);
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
        timing_prolong_attack(&entry->draft.timing, entry->draft.behaviour.sync);
    }
    drop_opposite_second(entry, gesture->extfidirs, "secondExtfidir");
    drop_opposite_second(entry, movement->directions, "secondDirection");
    drop_opposite_second(entry, movement->curves, "secondCurve");
    settle_contacts(gesture->sources, entry->draft.sources);
    settle_contacts(gesture->destinations, entry->draft.destinations);
    if (gesture->parts == GESTURE_CONFIG) {
        end_after(&entry->draft.behaviour, 0);
    }
    return true;
}

/* ---- Any behaviour ---- */

static bool read_type(const Entry *entry, const cJSON *json, Setting setting, int *type) {
    static const Field field = {"type", .type = FIELD_WORD, .words = &behaviour_types};
    const cJSON *item = json_member(json, "type");
    if (token_find(json_token(item), &message_types)) {
        return reader_refuse(
            entry->reader, PATH_KEY(entry->path, item->string),
            "this is a message, not a behaviour; messages go one after another, not in an array");
    }
    if (item) {
        return value_read((Value){entry->reader, &field, item, PATH_KEY(entry->path, item->string)},
                          type);
    }
    if (!setting.type) {
        return reader_refuse(entry->reader, PATH_KEY(entry->path, "type"), "\"type\" is missing");
    }
    *type = setting.type->value;
    return true;
}

static bool fill_draft(Entry *entry, const cJSON *json, Setting setting) {
    static bool (*const finishers[KIND_COUNT])(Entry *) = {
        [KIND_FACE] = finish_face,           [KIND_BLINK] = finish_nothing,
        [KIND_GAZE] = finish_nothing,        [KIND_HEAD] = finish_head,
        [KIND_SPEECH] = finish_speech,       [KIND_GESTURE] = finish_gesture,
        [KIND_ANIMATION] = finish_animation,
    };
    int type = 0;
    if (!read_type(entry, json, setting, &type)) {
        return false;
    }
    Behaviour *behaviour = &entry->draft.behaviour;
    behaviour->kind = (BehaviourKind)(type & TYPE_KIND_MASK);
    Form form = behaviour_forms[behaviour->kind];
    form.other_keys = setting.other_keys;
    form_fill_defaults(&form, &entry->draft);
    if (!form_read(entry->reader, &form, json, entry->path, &entry->draft, &entry->given)) {
        return false;
    }
    behaviour->shift = behaviour->shift || (type & TYPE_SHIFTS);
    if (type & TYPE_HEAD_ONLY) {
        behaviour->gaze.head_only = true;
    }
    return timing_resolve(entry->draft.timing, behaviour->kind, behaviour->shift,
                          entry->reader.report, entry->path, behaviour->sync) &&
           finishers[behaviour->kind](entry);
}

static bool is_label(const cJSON *json) {
    return json->child && !json->child->next && json_member(json, "gloss");
}

EntryOutcome read_behaviour(const cJSON *json, const Path *path, Setting setting, Report *report,
                            Behaviour *behaviour) {
    Entry entry = {
        {report, .consequence = "; the behaviour is dropped"}, path, .dialect = setting.dialect};
    if (!cJSON_IsObject(json)) {
        value_refuse((Value){entry.reader, NULL, json, path}, "a behaviour object");
        return ENTRY_DROPPED;
    }
    if (is_label(json)) {
        return ENTRY_LABEL;
    }
    bool playable = fill_draft(&entry, json, setting);
    free(entry.draft.lexemes.items);
    free(entry.draft.transcript.seconds.items);
    free(entry.draft.transcript.intensities.items);
    if (!playable) {
        behaviour_clear(&entry.draft.behaviour);
        return ENTRY_DROPPED;
    }
    *behaviour = entry.draft.behaviour;
    return ENTRY_READ;
}
