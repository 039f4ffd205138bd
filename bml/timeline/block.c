#include "bml/timeline/block.h"

#include "bml/model/repertoire.h"

#include <assert.h>

PointSet block_points(const Block *block, const char *id) {
    int index = script_index_of(block_source(block), id);
    if (index == NONE ||
        (block->scheduler && task_is_dropped(&block->scheduler->tasks.items[index]))) {
        return (PointSet){0};
    }
    const Behaviour *behaviour = &block_source(block)->behaviours.items[index];
    return block->scheduler ? task_points(&block->scheduler->tasks.items[index])
                            : (PointSet){behaviour->kind, .sync = behaviour->sync};
}

void block_destroy(Block *block) {
    repertoire_release(block->repertoire);
    script_release(block->script);
    scheduler_destroy(block->scheduler);
    free(block->id);
    free(block);
}

const Cue *block_next_cue(const Block *block) {
    const Script *script = block->script;
    return block->next_cue < script->cues.count ? &script->cues.items[block->next_cue] : NULL;
}

BmlTime block_next_time(const Block *started) {
    const Cue *cue = block_next_cue(started);
    return cue ? started->start + cue->time : started->end;
}

/* ---- Handing over ---- */

/* The point until which a behaviour keeps a CONTINUE waiting. An expression, a gaze or a posture
 * may be held for a long time as a background, so it only has to arrive. */
static const Sync hands_over_at[KIND_COUNT] = {
    [KIND_FACE] = SYNC_READY,          [KIND_GAZE] = SYNC_READY,
    [KIND_POSTURE] = SYNC_READY,       [KIND_HEAD] = SYNC_RELAX,
    [KIND_GESTURE] = SYNC_RELAX,       [KIND_POINTING] = SYNC_RELAX,
    [KIND_NAMED_GESTURE] = SYNC_RELAX, [KIND_SIGN] = SYNC_RELAX,
    [KIND_SPEECH] = SYNC_END,          [KIND_WAIT] = SYNC_END,
    [KIND_ANIMATION] = SYNC_END,
};

BmlTime block_find_handover(const Block *block) {
    bool has_voice = false;
    BmlTime said = 0;
    BmlTime shown = 0;
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        BehaviourKind kind = behaviour->kind;
        BmlTime time = behaviour->sync[hands_over_at[kind]];
        has_voice |= kind == KIND_SPEECH && behaviour->speech.playback;
        if (kind == KIND_SPEECH || kind == KIND_WAIT || kind == KIND_SIGN) {
            said = later(said, time);
        }
        shown = later(shown, time);
    }
    return earlier(block->start + (has_voice ? said : shown), block->end);
}

BmlTime block_least_length(const Block *block, bool to_handover) {
    BmlTime length =
        to_handover ? block_find_handover(block) - block->start : block->script->length;
    length = time_is_known(length) ? length : 0;
    for (size_t i = 0; block->scheduler && i < scheduler_playbacks(block->scheduler)->count; i++) {
        length = later(
            length, voice_expected_length(scheduler_playbacks(block->scheduler)->items[i]->voice));
    }
    return length;
}

/* ---- What was heard ---- */

bool block_was_talked_over(const Block *block) {
    for (size_t i = 0; block->scheduler && i < scheduler_playbacks(block->scheduler)->count; i++) {
        const VoicePlayback *playback = scheduler_playbacks(block->scheduler)->items[i];
        if (playback->voice->was_cut ||
            (playback->silenced != BML_NEVER &&
             playback_played(playback, block->end) < playback->voice->length)) {
            return true;
        }
    }
    return false;
}

BmlHeard block_heard(const Block *block) {
    if (!block->scheduler || scheduler_playbacks(block->scheduler)->count == 0) {
        return (BmlHeard){0};
    }
    BmlHeard heard = {.has_voice = true};
    TextStream words;
    FILE *out = text_stream_open(&words);
    ARRAY_FOREACH(cue, block->script->cues) {
        const Behaviour *behaviour = cue->behaviour;
        if (cue->sync == SYNC_START && behaviour->kind == KIND_SPEECH &&
            behaviour->speech.playback) {
            BmlTime played = playback_played(behaviour->speech.playback, block->end);
            heard.spoken += played;
            voice_write_heard(behaviour->speech.playback->voice, played, out, &heard);
        }
    }
    heard.words = text_stream_close(&words);
    return heard;
}

/* ---- The listener ---- */

void listener_notify(Listener *listener, const Block *block, BmlNoticeKind kind, Report *report) {
    if (listener->callbacks.on_notice && (kind == BML_SCHEDULED || report->issues.count > 0)) {
        BmlNotice notice = {kind,
                            block->id,
                            block->sender,
                            block->start,
                            block->end,
                            report->issues.items,
                            report->issues.count};
        listener->block = block;
        listener->callbacks.on_notice(listener->callbacks.context, &notice);
    }
    report_clear(report);
}

void listener_play(Listener *listener, const Block *block, BmlSound sound) {
    if (listener->callbacks.on_sound) {
        sound.block = block->id;
        listener->block = block;
        listener->callbacks.on_sound(listener->callbacks.context, &sound);
    }
}

/* ---- Heaps ---- */

static bool precedes(const BlockHeap *heap, const Block *a, const Block *b) {
    if (heap->order == BY_LATEST_END) {
        return a->end > b->end;
    }
    if (heap->order == BY_LATEST_HANDOVER) {
        return a->handover > b->handover;
    }
    BmlTime first = block_next_time(a);
    BmlTime second = block_next_time(b);
    return first != second ? first < second : a->serial < b->serial;
}

static void put(BlockHeap *heap, size_t index, Block *block) {
    heap->blocks.items[index] = block;
    block->heap_indexes[heap->order] = index;
}

void heap_reorder(BlockHeap *heap, Block *block) {
    Block **blocks = heap->blocks.items;
    size_t count = heap->blocks.count;
    size_t index = block->heap_indexes[heap->order];
    for (; index > 0 && precedes(heap, block, blocks[(index - 1) / 2]); index = (index - 1) / 2) {
        put(heap, index, blocks[(index - 1) / 2]);
    }
    for (size_t child = 2 * index + 1; child < count; index = child, child = 2 * index + 1) {
        child += child + 1 < count && precedes(heap, blocks[child + 1], blocks[child]);
        if (!precedes(heap, blocks[child], block)) {
            break;
        }
        put(heap, index, blocks[child]);
    }
    put(heap, index, block);
}

void heap_add(BlockHeap *heap, Block *block) {
    block->heap_indexes[heap->order] = heap->blocks.count;
    ARRAY_PUSH(heap->blocks, block);
    heap_reorder(heap, block);
}

void heap_remove(BlockHeap *heap, Block *block) {
    assert(heap->blocks.items[block->heap_indexes[heap->order]] == block);
    Block *last = heap->blocks.items[--heap->blocks.count];
    if (last != block) {
        last->heap_indexes[heap->order] = block->heap_indexes[heap->order];
        heap_reorder(heap, last);
    } else if (heap->blocks.count == 0) {
        ARRAY_CLEAR(heap->blocks);
    }
}
