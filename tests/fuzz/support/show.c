#include "tests/fuzz/support/show.h"

#include "bml/clock.h"
#include "bml/message.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/target.h"

enum { MOST_MESSAGES = 16, SAMPLES_PER_WAIT = 12 };

static const BmlTime longest_wait = 120 * BML_SECOND, time_to_ease_out = BML_SECOND;
static const BmlTime time_to_settle = 60 * BML_SECOND;

typedef enum { BLOCK_NONE, BLOCK_QUEUED, BLOCK_RUNNING, BLOCK_ENDED } BlockState;

typedef struct {
    const Show *show;
    BmlCharacter *character;
    BmlPose pose;
    BmlTime now, last_report, latest_end;
    BlockState blocks[MOST_MESSAGES]; /* by sender, which is the message's number */
} Playing;

static void record(Playing *playing, const BmlProgress *progress) {
    REQUIRE(progress->time >= playing->last_report && progress->time <= playing->now);
    REQUIRE(progress->sender < MOST_MESSAGES);
    playing->last_report = progress->time;
    BlockState *state = &playing->blocks[progress->sender];
    if (progress->behaviour) {
        REQUIRE(*state == BLOCK_RUNNING);
    } else if (strcmp(progress->sync, "start") == 0) {
        REQUIRE(*state == BLOCK_QUEUED);
        *state = BLOCK_RUNNING;
    } else {
        REQUIRE(*state == BLOCK_RUNNING || (*state == BLOCK_QUEUED && progress->interrupted));
        *state = BLOCK_ENDED;
    }
}

static void step_to(Playing *playing, BmlTime time) {
    const Show *show = playing->show;
    playing->now = time;
    for (BmlProgress progress; bml_character_advance(playing->character, time, &progress);) {
        record(playing, &progress);
    }
    bml_character_sample(playing->character, time, &playing->pose);
    check_pose(show->rig, &playing->pose);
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

static void send(Playing *playing, BmlBytes line, uint64_t sender) {
    BmlBytes text = isolate(line);
    BmlMessage *message = bml_message_parse_in(&playing->show->dialect, text.data, text.length);
    free((char *)text.data);
    size_t issue_count = 0;
    const BmlIssue *issues = bml_message_issues(message, &issue_count);
    check_issues(issues, issue_count);
    REQUIRE(bml_message_is_valid(message) || issue_count > 0);

    wait_until(playing, message->at.given ? message->at.time : playing->now);
    BmlReceipt receipt = bml_character_perform(playing->character, message, sender);
    bml_message_destroy(message);
    if (receipt.outcome == BML_ACCEPTED) {
        REQUIRE(playing->now <= receipt.start && receipt.start <= receipt.end);
        playing->blocks[sender] = BLOCK_QUEUED;
        playing->latest_end = later(playing->latest_end, receipt.end);
    }
    step_to(playing, playing->now);
}

/* Blocks that outlast the longest wait are stopped, so every one must have ended. */
static void finish(Playing *playing) {
    wait_until(playing, playing->latest_end);
    if (playing->now < playing->latest_end) {
        bml_character_perform(playing->character, &(BmlMessage){.kind = MESSAGE_STOP}, 0);
    }
    wait_until(playing, playing->now + time_to_ease_out);
    step_to(playing, playing->now + time_to_settle);
    REQUIRE(bml_character_is_settled(playing->character));
    for (int i = 0; i < MOST_MESSAGES; i++) {
        REQUIRE(playing->blocks[i] == BLOCK_NONE || playing->blocks[i] == BLOCK_ENDED);
    }
}

void show_play(const Show *show, BmlBytes lines) {
    size_t weight_count = (size_t)bml_rig_weight_count(show->rig);
    Playing playing = {show, bml_character_create(show->rig, (BmlOptions){0}),
                       .pose.weights = memory_allocate_array(weight_count, sizeof(float))};
    for (int face = 0; face < show->face_count; face++) {
        bml_character_add_face(playing.character, show->faces[face]);
    }
    for (uint64_t sender = 0; sender < MOST_MESSAGES && lines.length > 0; sender++) {
        send(&playing, show->is_one_message ? lines : take_line(&lines), sender);
        lines.length = show->is_one_message ? 0 : lines.length;
    }
    finish(&playing);
    bml_character_destroy(playing.character);
    free(playing.pose.weights);
}
