#include "server/wire/feedback.h"

#include "bml/bml10/bml10.h"
#include "server/wire/writing.h"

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

typedef struct {
    FILE *out;
    char *text;
    size_t size;
} Writer;

/* XML cannot hold most control characters at all. */
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"\t\n\r", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc((unsigned char)*text < ' ' ? '?' : *text, out);
        }
    }
}

/* The names that are not NULL or empty, with colons between. */
static void write_id(FILE *out, const char *block, const char *behaviour, const char *point) {
    const char *const names[] = {block, behaviour, point};
    fputs(" id=\"", out);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i] && *names[i]) {
            fputs(i > 0 ? ":" : "", out);
            write_text(out, names[i]);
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

/* A writer must not be moved once it has begun. */
static FILE *begin(Writer *writer, const char *element, const char *character) {
    writer->out = memory_checked(open_memstream(&writer->text, &writer->size));
    fprintf(writer->out, "<%s xmlns=\"" BML10_NAMESPACE "\"", element);
    if (character) {
        fputs(" characterId=\"", writer->out);
        write_text(writer->out, character);
        fputc('"', writer->out);
    }
    return writer->out;
}

static Packet *finish(Writer *writer, const char *ending) {
    fputs(ending, writer->out);
    fclose(writer->out);
    Packet *packet = packet_of_text(memory_checked(writer->text));
    free(writer->text);
    return packet;
}

Packet *feedback_progress(const Block *block, const BmlProgress *progress) {
    Writer writer = {0};
    FILE *out = begin(&writer, progress->behaviour ? "syncPointProgress" : "blockProgress",
                      block_character_id(block));
    write_id(out, block->id, progress->behaviour, progress->sync);
    if (progress->behaviour) {
        write_time(out, "time", progress->time - block->start);
    }
    write_time(out, "globalTime", progress->time);
    return finish(&writer, "/>");
}

/* ---- Predictions ---- */

static const char *element_of(const Behaviour *behaviour) {
    static const char *const names[KIND_COUNT][2] = {
        [KIND_FACE] = {"face", "faceShift"},
        [KIND_GAZE] = {"gaze", "gazeShift"},
        [KIND_HEAD] = {"head"},
        [KIND_SPEECH] = {"speech"},
        [KIND_ROUTINE] = {"gesture"},
        [KIND_POINTING] = {"pointing"},
        [KIND_POSTURE] = {"posture", "postureShift"},
        [KIND_WAIT] = {"wait"},
    };
    return behaviour->kind == KIND_GAZE && behaviour->gaze.head_only
               ? "headDirectionShift"
               : names[behaviour->kind][behaviour->shift];
}

static void write_marks(FILE *out, const Behaviour *speech) {
    const VoicePlayback *playback = speech->speech.playback;
    fputs("<text>", out);
    ARRAY_FOREACH(mark, playback->voice->marks.marks) {
        BmlTime offset = playback_offset(playback, voice_mark_time(playback->voice, *mark));
        fputs("<sync", out);
        write_id(out, (*mark)->name, NULL, NULL);
        write_time(out, "ref", offset == BML_NEVER ? offset : speech->sync[SYNC_START] + offset);
        fputs("/>", out);
    }
    fputs("</text>", out);
}

static void write_behaviour(FILE *out, const Block *block, const Behaviour *behaviour) {
    fprintf(out, "<%s", element_of(behaviour));
    write_id(out, block->id, behaviour->id, NULL);
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (script_has_point(block->script, behaviour, sync)) {
            write_time(out, sync_name(behaviour->kind, sync), behaviour->sync[sync]);
        }
    }
    fputc('>', out);
    if (behaviour->kind == KIND_SPEECH && behaviour->speech.playback) {
        write_marks(out, behaviour);
    }
    fprintf(out, "</%s>", element_of(behaviour));
}

Packet *feedback_prediction(const Block *block) {
    Writer writer = {0};
    FILE *out = begin(&writer, "predictionFeedback", block_character_id(block));
    bool is_placed = block->stage >= STAGE_WAITING;
    fputs("><bml", out);
    write_id(out, block->id, NULL, NULL);
    write_time(out, "globalStart", is_placed ? block->start : BML_NEVER);
    write_time(out, "globalEnd", block->end);
    fputs("/>", out);
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        if (is_placed && behaviour->id && element_of(behaviour)) {
            write_behaviour(out, block, behaviour);
        }
    }
    return finish(&writer, "</predictionFeedback>");
}

Packet *feedback_warning(const char *block, const char *character, const BmlIssue *issue,
                         Fault usual) {
    Writer writer = {0};
    FILE *out = begin(&writer, "warningFeedback", character);
    write_id(out, block, block ? issue_subject(issue) : NULL, NULL);
    fprintf(out, " type=\"%s\">",
            fault_names[issue_category(issue) ? issue_category(issue) : (int)usual]);
    write_text(out, issue->path);
    fputs(*issue->path ? ": " : "", out);
    write_text(out, issue->message);
    return finish(&writer, "</warningFeedback>");
}
