#include "server/voice/word_match.h"

#include "base/text.h"

#include <utf8proc.h>

typedef struct {
    utf8proc_int32_t character;
    BmlTime start, end;
    Emphasis emphasis;
} Letter;

typedef ARRAY(Letter) Letters;

static void add_letters(Letters *letters, const char *word) {
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)word, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    for (const char *next = (char *)folded; next && *next; next += character_length(next)) {
        utf8proc_int32_t character = (utf8proc_int32_t)code_point(next);
        char category = *utf8proc_category_string(character);
        if (category == 'L' || category == 'N') {
            ARRAY_PUSH(*letters, (Letter){.character = character});
        }
    }
    free(folded);
}

static Letters timed_letters(const TimingList *timed) {
    Letters letters = {0};
    ARRAY_FOREACH(word, *timed) {
        size_t first = letters.count;
        add_letters(&letters, word->text);
        BmlTime count = (BmlTime)(letters.count - first);
        for (BmlTime i = 0; i < count; i++) {
            Letter *letter = &letters.items[first + (size_t)i];
            letter->start = word->start + (word->end - word->start) * i / count;
            letter->end = word->start + (word->end - word->start) * (i + 1) / count;
            letter->emphasis = word->emphasis;
        }
    }
    return letters;
}

TimingList words_match(const TimingList *timed, const char *const *words, size_t count) {
    Letters given = timed_letters(timed);
    Letters wanted = {0};
    TimingList matched = {0};
    bool is_same = given.count > 0;
    BmlTime time = 0;
    for (size_t i = 0; i < count && is_same; i++) {
        size_t first = wanted.count;
        add_letters(&wanted, words[i]);
        Timing word = {memory_copy_text(words[i]), time, time, EMPHASIS_NONE};
        for (size_t j = first; j < wanted.count && is_same; j++) {
            is_same = j < given.count && given.items[j].character == wanted.items[j].character;
            if (is_same) {
                const Letter *letter = &given.items[j];
                word.start = j == first ? letter->start : word.start;
                word.end = time = letter->end;
                word.emphasis =
                    word.emphasis == EMPHASIS_STRESSED ? word.emphasis : letter->emphasis;
            }
        }
        ARRAY_PUSH(matched, word);
    }
    if (!is_same || wanted.count != given.count) {
        timings_clear(&matched);
    }
    free(given.items);
    free(wanted.items);
    return matched;
}
