#include "bml/json/read_sign.h"

#include "base/json/field.h"
#include "bml/sigml/dictionary.h"
#include "bml/sigml/sigml.h"

/* Finding the nearest gloss takes a walk through the whole dictionary. */
enum { MOST_SUGGESTIONS = 5 };

typedef struct {
    const Headword *headword;
    char *gloss; /* as the message has it */
    Path path;
} FoundSign;

typedef ARRAY(FoundSign) FoundSigns;

static bool look_up(Entry *entry, const cJSON *json, const Path *path, FoundSigns *found_signs) {
    const Dictionary *signs = entry->context->signs;
    Reader reader = {entry->reader.report, .consequence = "; it is left out"};
    char digits[MAX_NUMBER_BYTES];
    const char *gloss = json_as_text(json, digits);
    if (!gloss) {
        return value_refuse((Value){reader, NULL, json, path}, "a gloss in quotes");
    }
    const Headword *headword = dictionary_find(signs, gloss);
    if (headword) {
        Token token = token_of(gloss);
        ARRAY_PUSH(*found_signs,
                   (FoundSign){headword, memory_checked(strndup(token.text, token.length)), *path});
        return true;
    }
    if (reader.report->issues.count >= MOST_SUGGESTIONS) {
        return reader_refuse(reader, path, "unknown gloss \"%s\"", excerpt(gloss).text);
    }
    return reader_refuse(reader, path, "unknown gloss \"%s\"; the nearest is \"%s\"",
                         excerpt(gloss).text, excerpt(dictionary_nearest(signs, gloss)).text);
}

/* Returns whether all were found. */
static bool look_up_all(Entry *entry, const Path *path, FoundSigns *found_signs) {
    const cJSON *glosses = json_member(entry->json, "gloss");
    if (!cJSON_IsArray(glosses)) {
        return look_up(entry, glosses, path, found_signs);
    }
    bool are_found = true;
    size_t index = 0;
    const cJSON *gloss = NULL;
    cJSON_ArrayForEach(gloss, glosses) {
        are_found &= look_up(entry, gloss, PATH_INDEX(path, index++), found_signs);
    }
    return are_found;
}

/* A gloss that is repeated, or is spelt like a sync point, is numbered from 2. */
static void mark_gloss(Marks *marks, const char *gloss, double seconds) {
    bool is_point = false;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        is_point |= sync_name(KIND_SIGN, sync) && strcmp(sync_name(KIND_SIGN, sync), gloss) == 0;
    }
    Mark *mark = is_point ? NULL : marks_add_mark(marks, gloss);
    for (size_t number = 2; !mark; number++) {
        char *name = memory_format("%s#%zu", gloss, number);
        mark = marks_add_mark(marks, name);
        free(name);
    }
    mark->time = time_from_seconds(seconds);
}

/* These issues are in a dictionary's file, not in the message, so each names that file. */
static void pass_on_issues(Entry *entry, Lowering *lowering, const Path *path, const char *file) {
    ARRAY_FOREACH(issue, lowering->report->issues) {
        report_add(entry->reader.report, path, "in %s, %s: %s", excerpt(file).text, issue->path,
                   issue->message);
    }
    report_clear(lowering->report);
}

/* Reads what the last sign was lowered to into the sentence's script. */
static void take_behaviours(Lowering *lowering, BehaviourReader *read, Script *script) {
    Report report = {0};
    size_t index = 0;
    const cJSON *json = NULL;
    cJSON_ArrayForEach(json, lowering->data) {
        Behaviour behaviour;
        if (read(json, PATH_INDEX(PATH_KEY(NULL, "data"), index++),
                 (EntryScope){.context = lowering->context}, &report, &behaviour) == ENTRY_READ) {
            ARRAY_PUSH(script->behaviours, behaviour);
        }
    }
    lowering_trace(lowering, &report);
    report_clear(&report);
}

/* Returns whether the sign can be played. */
static bool add_sign(Entry *entry, BehaviourReader *read, Sentence *sentence,
                     const FoundSign *found, bool is_last) {
    Composite *composite = &entry->fields.behaviour.composite;
    const XmlNode *sign = found->headword->sign;
    double start = sentence->end;
    Report report = {0};
    Lowering lowering = lowering_begin(entry->context, sign, &report);
    bool plays = sentence_add(sentence, &lowering, sign, is_last);
    if (plays) {
        take_behaviours(&lowering, read, composite->script);
        mark_gloss(composite->glosses, found->gloss, start);
    }
    pass_on_issues(entry, &lowering, &found->path, found->headword->file);
    lowering_clear(&lowering);
    return plays;
}

/* Joins the signs into one script, and returns whether all can be played. It stops at MAX_SCHEDULED
 * behaviours, since the block is then refused. */
static bool compose(Entry *entry, BehaviourReader *read, const FoundSigns *found_signs) {
    Composite *composite = &entry->fields.behaviour.composite;
    *composite =
        (Composite){script_create(), HAND_DOMINANT, .glosses = memory_allocate(sizeof(Marks))};
    Sentence sentence = {.speed = entry->fields.speed};
    bool are_played = true;
    for (size_t i = 0;
         i < found_signs->count && composite->script->behaviours.count <= MAX_SCHEDULED; i++) {
        are_played &=
            add_sign(entry, read, &sentence, &found_signs->items[i], i + 1 == found_signs->count);
    }
    script_seal(composite->script, 0);
    BmlTime end = composite->script->length;
    BmlTime relax = earlier(time_from_seconds(sentence.end), end);
    for (Sync sync = SYNC_READY; sync < SYNC_END; sync++) {
        composite->phases[sync] =
            sync < SYNC_STROKE_END ? earlier(time_from_seconds(sentence.ready), relax) : relax;
    }
    composite->phases[SYNC_END] = end;
    return are_played;
}

bool entry_finish_sign(Entry *entry, BehaviourReader *read) {
    Behaviour *behaviour = &entry->fields.behaviour;
    const Path *path = PATH_OF(entry, "gloss");
    const Dictionary *signs = entry->context->signs;
    if (signs->headwords.count == 0) {
        return reader_refuse(entry->reader, path, "no signs are loaded; bmld takes --signs DIR");
    }
    FoundSigns found_signs = {0};
    bool is_whole = look_up_all(entry, path, &found_signs);
    is_whole =
        (is_whole || !behaviour->is_required) && compose(entry, read, &found_signs) && is_whole;
    ARRAY_FOREACH(found, found_signs) {
        free(found->gloss);
    }
    free(found_signs.items);
    if (!is_whole && behaviour->is_required) {
        return reader_refuse(entry->reader, path, "a required sentence needs all of its signs");
    }
    if (behaviour->composite.script->length == 0) {
        return reader_refuse(entry->reader, path, "there is no sign here that can be played");
    }
    behaviour->id = behaviour->id ? behaviour->id : memory_copy_text("sign");
    entry_set_pace(entry, behaviour->composite.phases);
    return true;
}
