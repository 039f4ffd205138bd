#include "bml/plan/recital.h"

/* Audio that comes no faster than it is played is held back this long. That lets the lips see what
 * is coming, and the next chunk be a little late. */
static const BmlTime lead = MILLISECONDS(120);

/* With this much in hand there is no need. */
static const BmlTime ample = BML_SECOND;

Recital *recital_create(const Voicing *voicing, BmlTime now, Report *report) {
    Recital *recital = memory_allocate(sizeof *recital);
    *recital = (Recital){voicing,      voicing->voice, .wanted = 1,        .due = BML_NEVER,
                         .ready = now, .fed = now,     .start = BML_NEVER, .silenced = BML_NEVER};
    if (!recital->voice) {
        recital->voice = voice_create(&voicing->prose, voicing->source);
        recital->ready = BML_NEVER;
        recital_feed(recital, &voicing->clip, now, report);
    }
    return recital;
}

void recital_destroy(Recital *recital) {
    if (recital) {
        voice_destroy(recital->voicing->voice ? NULL : recital->voice);
        free(recital->pauses.items);
        free(recital->cited.items);
        free(recital->ahead.items);
        free(recital->fresh.items);
        free(recital);
    }
}

size_t recital_bytes(const Recital *recital) {
    return sizeof *recital + recital->pauses.capacity * sizeof(Pause) +
           (recital->voicing->voice ? 0 : voice_bytes(recital->voice));
}

static void find_fresh(Recital *recital) {
    const Marks *marks = &recital->voice->marks;
    while (recital->listed_marks < marks->marks.count) {
        ARRAY_PUSH(recital->ahead, marks->marks.items[recital->listed_marks++]);
    }
    while (recital->voicing->reports_words && recital->listed_words < marks->words.count) {
        ARRAY_PUSH(recital->ahead, marks->words.items[recital->listed_words++]);
    }
    recital->fresh.count = 0;
    ARRAY_FOREACH(mark, recital->ahead) {
        if (voice_mark_time(recital->voice, *mark) != BML_NEVER) {
            ARRAY_PUSH(recital->fresh, *mark);
        }
    }
    ARRAY_KEEP(mark, recital->ahead, voice_mark_time(recital->voice, *mark) == BML_NEVER);
}

void recital_feed(Recital *recital, const Clip *clip, BmlTime now, Report *report) {
    Voice *voice = recital->voice;
    Pause last = recital_last_pause(recital);
    BmlTime had = voice->length;
    BmlTime reached = recital->start == BML_NEVER ? -1 : now - recital->start - last.delay;
    bool has_run_out = reached >= had && voice->source != SOURCE_TIMINGS;
    voice_add(voice, clip, has_run_out ? had : later(reached + 1, last.from), report, NULL);
    recital->fed = now;
    find_fresh(recital);

    bool is_in_hand =
        voice->is_complete || voice->length - had >= ample || voice->source == SOURCE_TEXT;
    BmlTime wait = is_in_hand ? 0 : lead;
    if (has_run_out && (voice->length > had || voice->is_complete)) {
        /* What was due at this very instant has been reported already. */
        ARRAY_PUSH(recital->pauses, (Pause){had, now + later(wait, 1) - recital->start - had});
    }
    if (recital->ready == BML_NEVER && (voice->length >= recital->wanted || voice->is_complete)) {
        recital->ready = now + wait;
    }
}

void recital_cite(Recital *recital, const Mark *mark) {
    bool is_new = mark->text != NULL;
    ARRAY_FOREACH(cited, recital->cited) {
        is_new &= *cited != mark;
    }
    if (is_new) {
        ARRAY_PUSH(recital->cited, mark);
    }
}

BmlTime recital_offset(const Recital *recital, BmlTime time) {
    size_t low = 0; /* pauses before this are before `time` */
    for (size_t high = recital->pauses.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (recital->pauses.items[middle].from <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 || time == BML_NEVER ? time : time + recital->pauses.items[low - 1].delay;
}

BmlTime recital_played(const Recital *recital, BmlTime now) {
    BmlTime until = earlier(now, recital->silenced);
    BmlTime played = recital->voice->length;
    if (until <= recital->start) {
        return 0;
    }
    for (size_t i = recital->pauses.count; i > 0; i--) {
        Pause pause = recital->pauses.items[i - 1];
        if (until - recital->start - pause.delay >= pause.from) {
            return earlier(played, until - recital->start - pause.delay);
        }
        played = pause.from;
    }
    return earlier(played, until - recital->start);
}
