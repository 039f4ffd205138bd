#include "bml/timeline/heard.h"

#include "base/text.h"

#include <stdio.h>

static void add_word(const char *text, BmlHeard *heard, FILE *out) {
    bool is_spaced = heard->word && char_class(code_point(text)) != CHAR_IDEOGRAPH;
    fprintf(out, "%s%s", is_spaced ? " " : "", text);
    heard->word = text;
    heard->word_count++;
}

/* The last may be one whose characters have not all come. */
static void add_words(const Voice *voice, BmlTime played, BmlHeard *heard, FILE *out) {
    const MarkList *words = &voice->marks.words;
    for (size_t i = 0; i < words->count && words->items[i]->time < played; i++) {
        add_word(words->items[i]->text, heard, out);
    }
    if (voice->word_tier != TIER_WORDS && text_has_word(voice->spelling) &&
        voice->letters.items->start < played) {
        add_word(voice->spelling, heard, out);
    }
}

bool block_was_talked_over(const Block *block) {
    for (size_t i = 0; block->scheduler && i < scheduler_playbacks(block->scheduler)->count; i++) {
        const VoicePlayback *playback = scheduler_playbacks(block->scheduler)->items[i];
        if (playback->silenced != BML_NEVER &&
            playback_played(playback, block->end) < playback->voice->length) {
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
    char *words = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&words, &size));
    ARRAY_FOREACH(cue, block->script->cues) {
        const Behaviour *behaviour = cue->behaviour;
        if (cue->sync == SYNC_START && behaviour->kind == KIND_SPEECH &&
            behaviour->speech.playback) {
            BmlTime played = playback_played(behaviour->speech.playback, block->end);
            heard.spoken += played;
            add_words(behaviour->speech.playback->voice, played, &heard, out);
        }
    }
    fclose(out);
    heard.words = memory_checked(words);
    return heard;
}
