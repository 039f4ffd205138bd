#include "server/voice/alignment/estimate.h"

#include "base/clock.h"
#include "base/text.h"
#include "server/voice/alignment/activity.h"

#include <utf8proc.h>

static const BmlTime usual_letter_time = MILLISECONDS(70); /* pauses apart */

/* In letters. A digit, or a wide character as in Chinese, is a syllable or so. */
static BmlTime length_of(const char *word) {
    enum { SYLLABLE_LETTERS = 3 };
    BmlTime letters = 0;
    for (; *word; word += character_length(word)) {
        utf8proc_int32_t character = (utf8proc_int32_t)code_point(word);
        utf8proc_category_t category = utf8proc_category(character);
        bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_MC;
        if (category == UTF8PROC_CATEGORY_ND || (is_letter && utf8proc_charwidth(character) > 1)) {
            letters += SYLLABLE_LETTERS;
        } else {
            letters += is_letter;
        }
    }
    return letters;
}

/* Walks through the spans as if there were no pauses between them. */
typedef struct {
    const Span *span, *last;
    BmlTime passed; /* the length of the spans before this one */
} Cursor;

static BmlTime time_after(Cursor *cursor, BmlTime spoken) {
    while (cursor->span < cursor->last &&
           spoken - cursor->passed > cursor->span->end - cursor->span->start) {
        cursor->passed += cursor->span->end - cursor->span->start;
        cursor->span++;
    }
    return earlier(cursor->span->start + spoken - cursor->passed, cursor->span->end);
}

/* A word that would lie across a pause is put on the side that has its middle. */
static void place(Timing *word, Cursor *cursor, BmlTime from, BmlTime to) {
    BmlTime middle = time_after(cursor, (from + to) / 2);
    word->start = later(middle - ((from + to) / 2 - from), cursor->span->start);
    word->end = earlier(middle + (to - (from + to) / 2), cursor->span->end);
}

size_t estimate_times(Sound sound, Timing *words, size_t count, bool may_stop_early) {
    Spans spans = activity_find_speech(sound);
    if (spans.count == 0) {
        if (may_stop_early) {
            return 0;
        }
        ARRAY_PUSH(spans, (Span){0, duration_of_samples(sound.count, sound.sample_rate)});
    }
    assert(spans.items);
    BmlTime speech = 0;
    ARRAY_FOREACH(span, spans) {
        speech += span->end - span->start;
    }
    BmlTime all_letters = 0;
    for (size_t i = 0; i < count && !may_stop_early; i++) {
        all_letters += length_of(words[i].text);
    }
    BmlTime letter_time = may_stop_early ? usual_letter_time : speech / later(all_letters, 1);
    Cursor cursor = {spans.items, &spans.items[spans.count - 1], 0};
    size_t timed = 0;
    for (BmlTime spoken = 0; timed < count; timed++) {
        BmlTime end = spoken + letter_time * length_of(words[timed].text);
        if (end > speech) {
            break;
        }
        place(&words[timed], &cursor, spoken, end);
        spoken = end;
    }
    free(spans.items);
    return timed;
}
