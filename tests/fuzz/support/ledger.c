#include "tests/fuzz/support/ledger.h"

#include "base/json/syntax.h"
#include "bml/speech/pcm.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/target.h"

static const BmlTime longest_slice = MILLISECONDS(41);

/* A slice begins on a sample. */
static const BmlTime rounding = BML_SECOND / LOWEST_SAMPLE_RATE;

static bool is_live(const Account *block) {
    return block->state == BLOCK_QUEUED || block->state == BLOCK_RUNNING;
}

void ledger_open(Ledger *ledger, uint64_t sender, BmlReceipt receipt, Script *script) {
    ledger->blocks[sender] = (Account){BLOCK_QUEUED, receipt.id, script_retain(script),
                                       receipt.start, .end = receipt.end};
}

void ledger_close(Ledger *ledger) {
    for (Account *block = ledger->blocks; block < ledger->blocks + MOST_MESSAGES; block++) {
        REQUIRE(!is_live(block));
        script_release(block->script);
        free(block->points.items);
    }
}

/* ---- Progress ---- */

static bool has_reported(const Account *block, const char *behaviour, const char *sync) {
    bool has = false;
    ARRAY_FOREACH(point, block->points) {
        has |= point->behaviour == behaviour && strcmp(point->sync, sync) == 0;
    }
    return has;
}

static void record_point(Account *block, const BmlProgress *progress) {
    REQUIRE(block->state == BLOCK_RUNNING && text_is_utf8(progress->sync));
    ARRAY_FOREACH(point, block->points) {
        REQUIRE(point->behaviour != progress->behaviour || point->sync != progress->sync);
    }
    ARRAY_PUSH(block->points, (Reported){progress->behaviour, progress->sync});
    REQUIRE(has_reported(block, progress->behaviour, "start"));
    REQUIRE(strcmp(progress->sync, "end") == 0 || !has_reported(block, progress->behaviour, "end"));
}

static void record_full_end(const Account *block, BmlTime time) {
    REQUIRE(block->state == BLOCK_RUNNING && !block->has_failed);
    REQUIRE(time == block->end && block->started == block->start);
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        if (sync_name(behaviour->kind, SYNC_END) && has_reported(block, behaviour->id, "start")) {
            REQUIRE(has_reported(block, behaviour->id, "end"));
        }
    }
}

void ledger_record(Ledger *ledger, const BmlProgress *progress) {
    REQUIRE(progress->time >= ledger->last_report && progress->sender < MOST_MESSAGES);
    ledger->last_report = progress->time;
    Account *block = &ledger->blocks[progress->sender];
    REQUIRE(is_live(block) && progress->time <= block->end);
    if (progress->behaviour) {
        record_point(block, progress);
    } else if (strcmp(progress->sync, "start") == 0) {
        REQUIRE(block->state == BLOCK_QUEUED);
        REQUIRE(block->end == BML_NEVER || progress->time == block->start);
        block->state = BLOCK_RUNNING;
        block->started = progress->time;
    } else {
        if (!progress->interrupted) {
            record_full_end(block, progress->time);
        }
        block->state = BLOCK_ENDED;
    }
}

/* ---- The listener ---- */

static void on_notice(void *context, const BmlNotice *notice) {
    Ledger *ledger = context;
    REQUIRE(notice->sender < MOST_MESSAGES);
    Account *block = &ledger->blocks[notice->sender];
    REQUIRE(is_live(block) && !block->has_failed);
    check_issues(notice->issues, notice->issue_count);
    if (notice->kind == BML_SCHEDULED) {
        REQUIRE(block->end == BML_NEVER && notice->end != BML_NEVER);
        REQUIRE(notice->start <= notice->end && notice->end >= ledger->last_report);
        block->start = notice->start;
        block->end = notice->end;
    } else {
        REQUIRE(notice->issue_count > 0);
        block->has_failed = notice->kind == BML_FAILED;
    }
}

static size_t count_speeches(const Script *script) {
    size_t count = 0;
    ARRAY_FOREACH(behaviour, script->behaviours) {
        count += behaviour->kind == KIND_SPEECH;
    }
    return count;
}

static void on_sound(void *context, const BmlSound *sound) {
    Ledger *ledger = context;
    Account *block = ledger->blocks;
    while (block->state != BLOCK_RUNNING || block->id != sound->block) {
        REQUIRE(++block < ledger->blocks + MOST_MESSAGES);
    }
    REQUIRE(sound->sample_rate >= LOWEST_SAMPLE_RATE && sound->sample_rate <= HIGHEST_SAMPLE_RATE);
    BmlTime length = duration_of_samples(sound->count, sound->sample_rate);
    REQUIRE(sound->count > 0 && length <= longest_slice);
    REQUIRE(sound->time + rounding >= ledger->last_report);
    REQUIRE(sound->time + rounding >= block->sound_end || count_speeches(block->script) > 1);
    block->sound_end = sound->time + length;
    REQUIRE(block->sound_end - rounding <= block->end);
    BmlBytes bytes = {(const char *)sound->samples, sound->count * sizeof *sound->samples};
    free((char *)isolate(bytes).data);
}

BmlListener ledger_listener(Ledger *ledger) {
    return (BmlListener){on_sound, on_notice, ledger};
}
