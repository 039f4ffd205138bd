#include "tests/unit/support/streamed_text.h"

#include "base/math/random.h"
#include "base/text.h"
#include "server/voice/reading/characters.h"
#include "tests/fuzz/support/target.h"

enum { MAX_WRITTEN_WORD_BYTES = 200, WINDOW_BYTES = 4096 };

typedef ARRAY(size_t) Ends;

static const char *run_end(const char *at, bool *has_letter) {
    const char *start = at;
    *has_letter = false;
    while (*at && !is_blank(at) && at - start < MAX_WRITTEN_WORD_BYTES &&
           !(*has_letter && is_unspaced(at))) {
        bool is_final = is_unspaced(at) || character_is_in(at, "—…");
        *has_letter |= is_letter_or_digit(at);
        at += character_length(at);
        if (is_final) {
            while (character_is_in(at, "。，、！？」")) {
                at += character_length(at);
            }
            break;
        }
    }
    return at;
}

static bool ends_in(const char *end, const char *marks) {
    return character_is_in(previous_character(end), marks);
}

/* The ends of the complete written words after `start`. Returns whether they reach the last. */
static bool find_ends(const char *text, size_t start, bool is_last, bool has_stalled, Ends *ends) {
    bool takes_symbols = false;
    for (const char *at = text + start; *at;) {
        if (is_blank(at)) {
            takes_symbols &= *at != '\n';
            at += character_length(at);
            continue;
        }
        bool has_letter = false;
        at = run_end(at, &has_letter);
        bool is_complete = *at || is_last || (has_stalled && ends_in(at, ".:")) ||
                           (ends_in(at, ",;!?。，！？") && has_letter && !is_digit(at[-2]));
        if (has_letter && ends->count > 0 && (size_t)(at - text) > start + WINDOW_BYTES) {
            return false;
        }
        if (is_complete && (has_letter || takes_symbols)) {
            ends->count -= !has_letter;
            ARRAY_PUSH(*ends, (size_t)(at - text));
            takes_symbols = !ends_in(at, ".,;:!?");
        }
    }
    if (is_last && text[start]) {
        ends->count -= ends->count > 0;
        ARRAY_PUSH(*ends, strlen(text));
    }
    return is_last;
}

static void check_part(const WrittenText *written, const Reading *part) {
    REQUIRE(part->taken <= written->word_count && part->pause >= 0);
    REQUIRE(part->taken > 0 || !written->is_last);
    REQUIRE(part->taken > 0 || strlen(written->text + written->start) < WINDOW_BYTES);
    REQUIRE(part->taken > 0 || part->words.count + part->warnings.count == 0);
    size_t earliest = 0;
    ARRAY_FOREACH(word, part->words) {
        REQUIRE(word->written >= earliest && word->written < part->taken);
        REQUIRE(*word->text && text_is_utf8(word->text) && !strpbrk(word->text, " \n"));
        REQUIRE(strncmp(written->lang, "en", 2) != 0 ||
                !strpbrk(word->text, "0123456789#$%&*+/<=>@[\\]^_`{|}~"));
        earliest = word->written;
    }
    ARRAY_FOREACH(warning, part->warnings) {
        REQUIRE(text_is_utf8(*warning));
    }
}

/* Takes parts until reading_next declines, and returns where the rest begins. */
static size_t take_parts(WrittenText written, bool has_stalled, bool is_transcript, Parts *parts) {
    for (bool is_last = written.is_last;;) {
        Ends ends = {0};
        written.is_last = find_ends(written.text, written.start, is_last, has_stalled, &ends);
        written.ends = ends.items;
        written.word_count = ends.count;
        Reading part = {0};
        if (ends.count > 0) {
            part = is_transcript ? reading_all(&written) : reading_next(&written);
            check_part(&written, &part);
            written.start = part.taken > 0 ? ends.items[part.taken - 1] : written.start;
        }
        ARRAY_CLEAR(ends);
        if (part.taken == 0) {
            return written.start;
        }
        ARRAY_PUSH(*parts, part);
    }
}

Parts deliver_text(const char *text, Delivery delivery) {
    Parts parts = {0};
    WrittenText written = {.lang = delivery.lang ? delivery.lang : "en",
                           .is_urgent = delivery.is_urgent};
    size_t length = 0;
    for (uint64_t bits = hash_mix(delivery.seed); text[length]; bits = hash_mix(bits)) {
        size_t count = delivery.largest_piece ? 1 + bits % delivery.largest_piece : SIZE_MAX;
        for (; count > 0 && text[length]; count--) {
            length += character_length(text + length);
        }
        char *known = memory_checked(strndup(text, length));
        written.text = known;
        written.is_last = !text[length] && !delivery.is_open;
        bool has_stalled = delivery.largest_piece ? bits >> 63 : true;
        written.start = take_parts(written, has_stalled, delivery.is_transcript, &parts);
        free(known);
    }
    return parts;
}

char *parts_text(const Parts *parts, const char *between) {
    TextStream stream;
    FILE *file = text_stream_open(&stream);
    const char *separator = "";
    ARRAY_FOREACH(part, *parts) {
        ARRAY_FOREACH(word, part->words) {
            fprintf(file, "%s%s", word->is_joined && strcmp(separator, " ") == 0 ? "" : separator,
                    word->text);
            separator = word == &part->words.items[part->words.count - 1] ? between : " ";
        }
    }
    return text_stream_close(&stream);
}

void parts_clear(Parts *parts) {
    ARRAY_FOREACH(part, *parts) {
        reading_clear(part);
    }
    ARRAY_CLEAR(*parts);
}
