#include "tests/fuzz/support/show.h"

#include "base/clock.h"
#include "base/json/syntax.h"
#include "bml/model/message.h"
#include "realizer/character.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/ledger.h"
#include "tests/fuzz/support/target.h"

enum { SAMPLES_PER_WAIT = 12 };

static const BmlTime longest_wait = 120 * BML_SECOND, time_to_ease_out = BML_SECOND;

/* A move that is asked to be too quick is made in full, so a long, wide zigzag can end very late.
 */
static const BmlTime time_to_settle = BML_SECOND * 60 * 60 * 24 * 100;

typedef struct {
    const Show *show;
    BmlCharacter *character;
    BmlPose pose;
    BmlTime now;
    Ledger ledger;
    const BmlContext *context; /* whose voices answer later, if the show has answers; or NULL */
    uint64_t ticket;           /* of the last request */
} Playing;

static void check_heard(const Playing *playing, const BmlProgress *progress) {
    BmlHeard heard = bml_character_heard(playing->character);
    BmlTime started = playing->ledger.blocks[progress->sender].started;
    REQUIRE(heard.spoken >= 0 && heard.spoken <= progress->time - started);
    REQUIRE((heard.word_count > 0) == (heard.word != NULL));
    REQUIRE(!heard.word || (text_is_utf8(heard.words) && strstr(heard.words, heard.word)));
}

static void step_to(Playing *playing, BmlTime time) {
    const Show *show = playing->show;
    playing->now = time;
    for (BmlProgress progress; bml_character_advance(playing->character, time, &progress);) {
        REQUIRE(progress.time <= time);
        ledger_record(&playing->ledger, &progress);
        if (progress.interrupted) {
            check_heard(playing, &progress);
        }
    }
    bml_character_sample(playing->character, time, &playing->pose);
    check_pose(show->rig, &playing->pose);
    float hips[3];
    bml_character_sample_hips(playing->character, time, hips);
    check_finite(hips, COUNT_OF(hips));
    for (int face = 0; face < show->face_count; face++) {
        BmlLayer layers[BML_MAX_LAYERS];
        bml_character_sample_face(playing->character, face, time, layers);
        check_layers(show->faces[face], layers);
        if (show->watch_face) {
            show->watch_face(show->context, time, layers);
        }
    }
}

/* The samples lie closest at first, where most happens. */
static void wait_until(Playing *playing, BmlTime time) {
    BmlTime start = playing->now;
    BmlTime wait = earlier(time - start, longest_wait);
    for (BmlTime sample = 1; wait > 0 && sample <= SAMPLES_PER_WAIT; sample++) {
        step_to(playing, start + wait * sample * sample / SAMPLES_PER_WAIT / SAMPLES_PER_WAIT);
    }
}

/* A message with this tag is the answer to a voice's request. */
static const char answer_tag[] = "\"answer\"";

static void check_request(const BmlVoiceRequest *request) {
    REQUIRE(request->word_count > 0 && text_is_utf8(request->text));
    for (size_t i = 0, start = request->start; i < request->word_count;
         start = request->word_ends[i++]) {
        REQUIRE(start < request->word_ends[i] && request->word_ends[i] <= strlen(request->text));
        REQUIRE(!continues_character(request->text[request->word_ends[i]]));
    }
    if (request->sample_rate) {
        BmlBytes sound = {(const char *)request->samples, request->sample_count * sizeof(int16_t)};
        free((char *)isolate(sound).data);
    }
}

static BmlReceipt answer(Playing *playing, const BmlMessage *message) {
    BmlVoiceRequest request;
    bool is_due = bml_character_request_due(playing->character) != BML_NEVER;
    REQUIRE(bml_character_take_request(playing->character, &request) == is_due);
    if (is_due) {
        check_request(&request);
        playing->ticket = request.ticket;
    }
    return (BmlReceipt){
        .outcome = bml_character_answer(playing->character, playing->ticket, message, NULL)};
}

/* A pause makes ends unknown again. */
static void forget_ends(Playing *playing) {
    const Block *block = NULL;
    TAILQ_FOREACH(block, &playing->character->timeline.by_age, age_link) {
        if (block->end == BML_NEVER) {
            playing->ledger.blocks[block->sender].end = BML_NEVER;
        }
    }
}

static const BmlContext *context_with_voices(void) {
    static BmlContext *context;
    if (!context) {
        context = bml_context_create(NULL);
        bml_context_set_synthesizer(context, NULL, NULL);
        bml_context_set_aligner(context, NULL, NULL);
    }
    return context;
}

static void send(Playing *playing, BmlBytes line, uint64_t sender) {
    BmlBytes text = isolate(line);
    BmlMessage *message =
        playing->context ? bml_context_parse(playing->context, text.data, text.length)
                         : bml_message_parse_in(&playing->show->dialect, text.data, text.length);
    free((char *)text.data);
    size_t issue_count = 0;
    const BmlIssue *issues = bml_message_issues(message, &issue_count);
    check_issues(issues, issue_count);
    REQUIRE(bml_message_is_valid(message) || issue_count > 0);

    wait_until(playing, message->at == BML_NEVER ? playing->now : message->at);
    BmlReceipt receipt = message->tag && strcmp(message->tag, answer_tag) == 0
                             ? answer(playing, message)
                             : bml_character_perform(playing->character, message, sender);
    if (message->kind == MESSAGE_PAUSE) {
        forget_ends(playing);
    }
    issues = bml_character_issues(playing->character, &issue_count);
    check_issues(issues, issue_count);
    REQUIRE(receipt.outcome != BML_REFUSED || issue_count > 0);
    if (receipt.outcome == BML_ACCEPTED) {
        REQUIRE(playing->now <= receipt.start && receipt.start <= receipt.end);
        ledger_open(&playing->ledger, sender, receipt, message->script);
    }
    bml_message_destroy(message);
    step_to(playing, playing->now);
}

/* The status is JSON, and its shifts can be sent back as they are. */
static void check_status(const BmlCharacter *character) {
    char *text = bml_character_status(character);
    cJSON *status = cJSON_Parse(text);
    REQUIRE(status && text_is_utf8(text));
    char *shifts = cJSON_PrintUnformatted(cJSON_GetObjectItem(status, "shifts"));
    BmlMessage *message = bml_message_parse(shifts, strlen(shifts));
    REQUIRE(bml_message_is_valid(message));
    bml_message_destroy(message);
    free(shifts);
    cJSON_Delete(status);
    free(text);
}

/* Blocks that outlast the longest wait are stopped, so every one must have ended. But one that
 * has nothing left to wait for would never have ended by itself. */
static void finish(Playing *playing) {
    const Timeline *timeline = &playing->character->timeline;
    wait_until(playing, timeline->latest_end);
    if (timeline->block_count > 0) {
        wait_until(playing, BML_NEVER);
    }
    if (timeline->block_count > 0) {
        REQUIRE(timeline_next(timeline) != BML_NEVER);
        bml_character_perform(playing->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    }
    wait_until(playing, playing->now + time_to_ease_out);
    step_to(playing, playing->now + time_to_settle);
    REQUIRE(bml_character_is_settled(playing->character));
    REQUIRE(bml_character_queue(playing->character).bytes == 0);
    ledger_close(&playing->ledger);
}

void show_play(const Show *show, BmlBytes lines) {
    size_t weight_count = (size_t)bml_rig_weight_count(show->rig);
    Playing playing = {show, bml_character_create(show->rig, (BmlOptions){0}),
                       .pose.weights = memory_allocate_array(weight_count, sizeof(float))};
    playing.context =
        lines.length > 0 && memmem(lines.data, lines.length, answer_tag, strlen(answer_tag))
            ? context_with_voices()
            : NULL;
    bml_character_listen(playing.character, ledger_listener(&playing.ledger));
    for (int face = 0; face < show->face_count; face++) {
        bml_character_add_face(playing.character, show->faces[face]);
    }
    for (uint64_t sender = 0; sender < MOST_MESSAGES && lines.length > 0; sender++) {
        send(&playing, show->is_one_message ? lines : take_line(&lines), sender);
        lines.length = show->is_one_message ? 0 : lines.length;
    }
    check_status(playing.character);
    finish(&playing);
    bml_character_destroy(playing.character);
    free(playing.pose.weights);
}
