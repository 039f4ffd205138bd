/* BML 1.0's feedback, as XML with one element a line. It keeps to what the standard's own parser,
 * saiba/OpenBMLParser, can read. */
#include "base/decimal.h"
#include "bml/bml10/bml10.h"
#include "realizer/character.h"

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* The mixed spelling is the standard's own. */
static const char *const fault_names[FAULT_COUNT] = {
    [FAULT_OTHER] = "CANNOT_CREATE_BEHAVIOR",
    [FAULT_PARSING] = "PARSING_FAILURE",
    [FAULT_TARGET] = "NO_SUCH_TARGET",
    [FAULT_TIMING] = "IMPOSSIBLE_TO_SCHEDULE",
    [FAULT_UNSUPPORTED] = "BEHAVIOR_TYPE_NOT_SUPPORTED",
    [FAULT_FOREIGN_ELEMENT] = "CUSTOM_BEHAVIOUR_NOT_SUPPORTED",
    [FAULT_FOREIGN_ATTRIBUTE] = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED",
};

typedef const char *const Escapes[UCHAR_MAX + 1];

/* The parser reads only named entities, so a tab or a line's end cannot be kept. It unescapes a
 * warning's text twice, so an ampersand there becomes a fullwidth one. */
#define USUAL_ESCAPES ['<'] = "&lt;", ['>'] = "&gt;", ['\t'] = " ", ['\n'] = " ", ['\r'] = " "
static Escapes in_attribute = {USUAL_ESCAPES, ['"'] = "&quot;", ['&'] = "&amp;"};
static Escapes in_warning = {USUAL_ESCAPES, ['&'] = "\uFF06"};

/* XML cannot hold the other control characters at all, so they become "?". */
static void write_text(FILE *out, const char *text, Escapes escapes) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (escapes[*byte]) {
            fputs(escapes[*byte], out);
        } else {
            fputc(*byte < ' ' ? '?' : *byte, out);
        }
    }
}

/* Writes nothing if either is NULL. */
static void write_attribute(FILE *out, const char *name, const char *value) {
    if (name && value) {
        fprintf(out, " %s=\"", name);
        write_text(out, value, in_attribute);
        fputc('"', out);
    }
}

/* Writes an `id` attribute: the names that are not NULL or empty, joined by colons. */
static void write_id(FILE *out, const char *block, const char *behaviour, const char *point) {
    const char *const names[] = {block, behaviour, point};
    fputs(" id=\"", out);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] && *names[i]) {
            fputs(i > 0 ? ":" : "", out);
            write_text(out, names[i], in_attribute);
        }
    }
    fputc('"', out);
}

static void write_time(FILE *out, const char *name, BmlTime time) {
    char digits[sizeof "-." LONGEST_WHOLE] = "";
    if (time_is_known(time)) {
        *write_fixed(digits, time, BML_SECOND) = '\0';
        fprintf(out, " %s=\"%s\"", name, digits);
    }
}

static void begin_element(FILE *out, const char *element, const char *character) {
    fprintf(out, "<%s xmlns=\"" BML10_NAMESPACE "\"", element);
    write_attribute(out, "characterId", character);
}

/* ---- Predictions ---- */

/* NULL if it is left out, as is one from JSON whose element would need a lexeme or a target. */
static const char *element_of(const Behaviour *behaviour) {
    static const char *const names[KIND_COUNT][2] = {
        [KIND_FACE] = {"face", "faceShift"},
        [KIND_SPEECH] = {"speech"},
        [KIND_POSTURE] = {"posture", "postureShift"},
        [KIND_WAIT] = {"wait"},
    };
    return behaviour->element ? behaviour->element->name : names[behaviour->kind][behaviour->shift];
}

static void write_marks(FILE *out, const Behaviour *speech) {
    const VoicePlayback *playback = speech->speech.playback;
    if (!playback) {
        return;
    }
    ARRAY_FOREACH(mark, playback->voice->marks.marks) {
        BmlTime offset = playback_offset(playback, voice_mark_time(playback->voice, *mark));
        fputs("<sync", out);
        write_id(out, (*mark)->name, NULL, NULL);
        write_time(out, "ref", offset == BML_NEVER ? offset : speech->sync[SYNC_START] + offset);
        fputs("/>", out);
    }
}

static void write_behaviour(FILE *out, const Block *block, const Behaviour *behaviour) {
    const char *name = element_of(behaviour);
    fprintf(out, "<%s", name);
    if (strcmp(name, "faceFacs") == 0) {
        write_attribute(out, "xmlns", BML10_EXTENSIONS_NAMESPACE);
    }
    write_id(out, block->id, behaviour->id, NULL);
    if (behaviour->element) {
        write_attribute(out, behaviour->element->attribute, behaviour->element->value);
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (script_has_point(block->script, behaviour, sync)) {
            write_time(out, sync_name(behaviour->kind, sync), behaviour->sync[sync]);
        }
    }
    fputc('>', out);
    if (behaviour->kind == KIND_SPEECH) {
        fputs("<text>", out);
        write_marks(out, behaviour);
        fputs("</text>", out);
    }
    fprintf(out, "</%s>", name);
}

/* A <bml> must have a time, so a block that is not yet placed gives its earliest start. */
static void write_prediction(FILE *out, const Block *block) {
    begin_element(out, "predictionFeedback", block_character_id(block));
    bool is_placed = block->stage >= STAGE_WAITING;
    fputs("><bml", out);
    write_id(out, block->id, NULL, NULL);
    write_time(out, "globalStart", block->start);
    write_time(out, "globalEnd", block->end);
    fputs("/>", out);
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        if (is_placed && behaviour->id && element_of(behaviour)) {
            write_behaviour(out, block, behaviour);
        }
    }
    fputs("</predictionFeedback>\n", out);
}

/* ---- Warnings ---- */

typedef struct {
    const char *block, *character; /* their ids; either may be NULL */
    Fault usual;                   /* for an issue of no particular kind */
} WarningSource;

/* The issues must be a Report's. */
static void write_warnings(FILE *out, WarningSource source, const BmlIssue *issues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const BmlIssue *issue = &issues[i];
        begin_element(out, "warningFeedback", source.character);
        write_id(out, source.block, source.block ? issue_subject(issue) : NULL, NULL);
        fprintf(out, " type=\"%s\">",
                fault_names[issue_category(issue) ? issue_category(issue) : (int)source.usual]);
        write_text(out, issue->path, in_warning);
        fputs(*issue->path ? ": " : "", out);
        write_text(out, issue->message, in_warning);
        fputs("</warningFeedback>\n", out);
    }
}

static void write_message_warnings(FILE *out, const BmlMessage *message, const Report *report) {
    WarningSource source = {message->id, message->script ? message->script->character_id : NULL,
                            message->id ? FAULT_OTHER : FAULT_PARSING};
    write_warnings(out, source, report->issues.items, report->issues.count);
}

/* ---- Whole texts ---- */

char *bml_feedback_refusal(const BmlMessage *message, const char *reason) {
    Report refusal = {0};
    if (reason) {
        report_add(&refusal, NULL, "%s", reason);
    }
    TextStream stream;
    write_message_warnings(text_stream_open(&stream), message,
                           reason ? &refusal : &message->report);
    report_clear(&refusal);
    return text_stream_close(&stream);
}

char *bml_feedback_receipt(const BmlCharacter *character, const BmlMessage *message) {
    const Block *block = character->timeline.listener.block;
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    write_message_warnings(out, message, &message->report);
    write_message_warnings(out, message, &character->issues);
    if (block) {
        write_prediction(out, block);
    }
    return text_stream_close(&stream);
}

char *bml_feedback_progress(const BmlCharacter *character, const BmlProgress *progress) {
    const Block *block = character->timeline.listener.block;
    assert(block && block->id == progress->block);
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    begin_element(out, progress->behaviour ? "syncPointProgress" : "blockProgress",
                  block_character_id(block));
    write_id(out, block->id, progress->behaviour, progress->sync);
    if (progress->behaviour) {
        write_time(out, "time", progress->time - block->start);
    }
    write_time(out, "globalTime", progress->time);
    fputs("/>\n", out);
    return text_stream_close(&stream);
}

char *bml_feedback_notice(const BmlCharacter *character, const BmlNotice *notice) {
    const Block *block = character->timeline.listener.block;
    assert(block && block->id == notice->block);
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    write_warnings(out, (WarningSource){block->id, block_character_id(block), FAULT_OTHER},
                   notice->issues, notice->issue_count);
    if (notice->kind == BML_SCHEDULED) {
        write_prediction(out, block);
    }
    return text_stream_close(&stream);
}
