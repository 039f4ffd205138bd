#include "bml/speech/alignment.h"

#include "base/clock.h"

#include <assert.h>
#include <string.h>

/* A shorter gap between timings is a transition, not a silence. */
static const BmlTime shortest_silence = MILLISECONDS(100);

/* How long a phoneme with no end lasts, until the next one is known. */
static const BmlTime open_length = MILLISECONDS(200);

static const double first_part = 0.6; /* the fraction of a diphthong that its first viseme takes */
static const float weak_intensity = 0.25F;

static Phone *last_of(const Alignment *alignment) {
    return alignment->phones.count ? &alignment->phones.items[alignment->phones.count - 1] : NULL;
}

static void cut_at(Alignment *alignment, BmlTime time) {
    while (alignment->phones.count > 0 && last_of(alignment)->start >= time) {
        alignment->phones.count--;
    }
    if (alignment->phones.count > 0) {
        last_of(alignment)->end = earlier(last_of(alignment)->end, time);
    }
}

static void append_until(Alignment *alignment, Viseme viseme, BmlTime end, float intensity) {
    BmlTime start = alignment->phones.count ? last_of(alignment)->end : 0;
    if (end > start) {
        ARRAY_PUSH(alignment->phones, (Phone){start, end, viseme, intensity});
    }
}

void alignment_extend(Alignment *alignment, BmlTime length) {
    cut_at(alignment, alignment->timed_end);
    bool is_brief = alignment->timed_end > 0 && length - alignment->timed_end < shortest_silence;
    append_until(alignment, is_brief ? VISEME_PAUSE : VISEME_FROM_AUDIO, length, DEFAULT_INTENSITY);
}

static void lengthen_last(Alignment *alignment, BmlTime end) {
    cut_at(alignment, alignment->timed_end);
    if (alignment->phones.count > 0) {
        last_of(alignment)->end = alignment->timed_end = later(alignment->timed_end, end);
    }
}

void alignment_add_phone(Alignment *alignment, Phone phone) {
    assert(phone.start >= 0 && phone.end != BML_NEVER);
    if (alignment->is_open) {
        lengthen_last(alignment, phone.start);
        alignment->is_open = false;
    }
    alignment->timed_end = earlier(alignment->timed_end, phone.start);
    alignment_extend(alignment, phone.start);
    append_until(alignment, phone.viseme, phone.end, phone.intensity);
    alignment->timed_end = phone.end;
}

void alignment_add_articulation(Alignment *alignment, Articulation articulation, BmlTime start,
                                BmlTime end) {
    bool is_open = end == BML_NEVER;
    end = is_open ? start + open_length : end;
    float intensity = articulation.is_weak ? weak_intensity : DEFAULT_INTENSITY;
    if (articulation.kind == ARTICULATION_CONTINUED) {
        lengthen_last(alignment, end);
    } else if (articulation.first == articulation.last) {
        alignment_add_phone(alignment, (Phone){start, end, articulation.first, intensity});
    } else {
        BmlTime change = start + time_scaled(end - start, first_part);
        alignment_add_phone(alignment, (Phone){start, change, articulation.first, intensity});
        alignment_add_phone(alignment, (Phone){change, end, articulation.last, intensity});
    }
    alignment->is_open = is_open;
}

Phones alignment_copy_from(const Alignment *alignment, BmlTime time) {
    const Phones *phones = &alignment->phones;
    Phones copy = {0};
    for (const Phone *phone = phones->count ? phones_at(phones, time) : NULL;
         phone && phone < phones->items + phones->count; phone++) {
        if (phone->end > time && phone->start < alignment->timed_end) {
            ARRAY_PUSH(copy, *phone);
            copy.items[copy.count - 1].start = later(phone->start, time);
        }
    }
    return copy;
}

void alignment_forget_before(Alignment *alignment, BmlTime time) {
    Phones *phones = &alignment->phones;
    size_t count = phones->count ? (size_t)(phones_at(phones, time) - phones->items) : 0;
    if (count > phones->count / 4) { /* so that moving the rest costs little in all */
        phones->count -= count;
        memmove(phones->items, phones->items + count, phones->count * sizeof(Phone));
        phones->items->start = 0;
    }
}
