#include "bml/timeline/heard.h"

#include "bml/text.h"

#include <stdio.h>

static void add_words(const Recital *recital, BmlTime played, BmlHeard *heard, FILE *out) {
    ARRAY_FOREACH(word, recital->voice->marks.words) {
        if ((*word)->time >= played) {
            return;
        }
        const char *text = (*word)->text;
        bool is_spaced = heard->word && writing_kind(code_point(text)) != SIGN_IDEOGRAPH;
        fprintf(out, "%s%s", is_spaced ? " " : "", text);
        heard->word = text;
        heard->word_count++;
    }
}

BmlHeard block_heard(const Block *block) {
    if (!block->plan || plan_recitals(block->plan)->count == 0) {
        return (BmlHeard){0};
    }
    BmlHeard heard = {.has_voice = true};
    char *words = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&words, &size));
    ARRAY_FOREACH(cue, block->script->cues) {
        const Behaviour *behaviour = cue->behaviour;
        if (cue->sync == SYNC_START && behaviour->kind == KIND_SPEECH &&
            behaviour->speech.recital) {
            BmlTime played = recital_played(behaviour->speech.recital, block->end);
            heard.spoken += played;
            add_words(behaviour->speech.recital, played, &heard, out);
        }
    }
    fclose(out);
    heard.words = memory_checked(words);
    return heard;
}
