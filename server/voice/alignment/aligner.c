#include "server/voice/aligner.h"

#include "server/voice/alignment/estimate.h"
#include "server/voice/alignment/search.h"

#include <string.h>
#include <strings.h>

/* A search costs the square of its length, so a longer sound is taken a window at a time. */
static const BmlTime longest_window = 20 * BML_SECOND;
static const BmlTime usual_window = 10 * BML_SECOND;

/* No one says more phonemes than this allows. */
static const BmlTime least_phoneme_time = MILLISECONDS(35);

/* Timed words that are shorter than this have little room for their phonemes to be anywhere else.
 */
static const BmlTime shortest_search = MILLISECONDS(250);

/* Less speech than this may fit badly by chance. */
static const size_t telling_frames = 200;

struct Aligner {
    Dictionary *dictionary; /* NULL until it is needed */
    AcousticModel *model;   /* NULL also if it is missing */
};

/* Some words, with the part of the sound that they are looked for in. */
typedef struct {
    Sound sound;
    BmlTime start, end; /* in the whole sound */
    Timing *words;
    size_t word_count;
} Window;

/* The best path through a window's first words. */
typedef struct {
    size_t word_count;
    Graph graph;
    Path path;
} Match;

Aligner *aligner_create(void) {
    return memory_allocate(sizeof(Aligner));
}

void aligner_destroy(Aligner *aligner) {
    if (aligner && aligner->dictionary) {
        dictionary_close(aligner->dictionary);
        model_destroy(aligner->model);
    }
    free(aligner);
}

/* ---- One window ---- */

static BmlTime length_of(Sound sound) {
    return duration_of_samples(sound.count, sound.sample_rate);
}

static Window window_of(Sound sound, BmlTime start, BmlTime end, Timing *words, size_t count) {
    end = later(0, earlier(end, length_of(sound)));
    start = later(0, earlier(start, end));
    size_t first = samples_in(start, sound.sample_rate);
    Sound part = {first ? sound.samples + first : sound.samples,
                  samples_in(end, sound.sample_rate) - first, sound.sample_rate};
    return (Window){part, start, end, words, count};
}

/* Takes as many of the words as could be said in the window, and one more. */
static Match match_window(Aligner *aligner, const Window *window, SearchOptions options) {
    Match match = {0};
    WordParts parts = {0};
    size_t counted = 0;
    for (BmlTime least = 0;
         match.word_count < window->word_count && least <= window->end - window->start;
         match.word_count++) {
        dictionary_pronounce(aligner->dictionary, window->words[match.word_count].text,
                             match.word_count, &parts);
        for (; counted < parts.count; counted++) {
            least += least_phoneme_time * (BmlTime)parts.items[counted].variants.items[0].count;
        }
    }
    if (options.may_stop_early || match.word_count == window->word_count) {
        Features features = features_of(window->sound);
        match.graph = graph_build(aligner->model, parts, match.word_count);
        match.path = search(aligner->model, &match.graph, features, options);
        free(features.items);
    }
    word_parts_clear(&parts);
    return match;
}

static void match_clear(Match *match) {
    graph_clear(&match->graph);
    free(match->path.segments.items);
}

static Span span_of(const Window *window, const Segment *segment) {
    return (Span){window->start + frame_start(segment->first_frame),
                  earlier(window->start + frame_start(segment->first_frame + segment->frame_count),
                          window->end)};
}

/* What a path shows about some of its words, and the gaps before them. */
typedef struct {
    size_t frames, speech_frames; /* of the phonemes */
    size_t unexplained_frames, hidden_frames;
    float score;
} Fit;

static Fit fit_of(const Path *path, size_t first_word, size_t end_word) {
    Fit fit = {0};
    ARRAY_FOREACH(segment, path->segments) {
        if (segment->node->word >= first_word && segment->node->word < end_word) {
            bool is_phone = segment->node->kind == NODE_PHONE;
            fit.frames += is_phone ? segment->frame_count : 0;
            fit.speech_frames += is_phone ? segment->speech_frames : 0;
            fit.score += is_phone ? segment->score : 0;
            fit.hidden_frames += segment->hidden_frames;
            fit.unexplained_frames += segment->unexplained;
        }
    }
    return fit;
}

/* A few frames say little, so they are allowed a worse mean. But a few words find some place in any
 * long speech, so they must fit well if they leave most of it unexplained. */
static bool is_good(Fit fit) {
    const float worst_mean = -3;
    const float allowance = 60;
    const float good_mean = -1;
    size_t quarter = fit.frames / 4;
    if (fit.hidden_frames > quarter) {
        return true; /* there is too much static to tell */
    }
    bool leaves_most = fit.unexplained_frames > fit.frames + telling_frames;
    float least =
        leaves_most ? good_mean * (float)fit.frames : worst_mean * (float)fit.frames - allowance;
    return fit.score >= least && fit.speech_frames >= quarter;
}

static void add_phoneme(TimingList *phonemes, const char *name, Span span) {
    span.start = later(span.start, phonemes->count ? phonemes->items[phonemes->count - 1].end : 0);
    if (*name && span.end > span.start) {
        ARRAY_PUSH(*phonemes,
                   (Timing){memory_copy_text(name), span.start, span.end, EMPHASIS_UNKNOWN});
    }
}

/* A gap that has speech in it gets no phoneme, which leaves the lips to follow the sound. */
static void add_segment(TimingList *phonemes, const Window *window, const Segment *segment) {
    const size_t most_unexplained_frames = 15;
    bool is_silence =
        segment->node->kind == NODE_GAP && segment->unexplained <= most_unexplained_frames;
    add_phoneme(phonemes, is_silence ? "SIL" : segment->node->phoneme.name,
                span_of(window, segment));
}

/* Times the first `count` words. One with no sound is put where the one before it ends. */
static void take_words(const Window *window, const Path *path, size_t count, TimingList *phonemes) {
    const Segment *segment = path->segments.items;
    const Segment *end = segment + path->segments.count;
    BmlTime time = window->start;
    for (size_t index = 0; index < count; index++) {
        Timing *word = &window->words[index];
        word->start = BML_NEVER;
        for (; segment < end && segment->node->word == index; segment++) {
            add_segment(phonemes, window, segment);
            if (segment->node->kind != NODE_GAP) {
                word->start = earlier(word->start, span_of(window, segment).start);
                time = span_of(window, segment).end;
            }
        }
        word->start = earlier(word->start, time);
        word->end = time;
    }
}

/* ---- Words without times ---- */

/* A word's end is sure once something has been heard after it. */
static size_t count_ended_words(const Window *window, const Path *path) {
    const BmlTime heard_after = MILLISECONDS(150);
    size_t count = path->sure_words;
    ARRAY_FOREACH(segment, path->segments) {
        if (segment->node->kind != NODE_GAP && segment->node->word < count &&
            span_of(window, segment).end > window->end - heard_after) {
            count = segment->node->word;
        }
    }
    return count;
}

/* Sets `timed` to how many words it timed. Returns false if they are not what is said. */
static bool align_beginning(Aligner *aligner, const Window *window, TimingList *phonemes,
                            size_t *timed) {
    Match match = match_window(aligner, window, (SearchOptions){.may_stop_early = true});
    size_t count = count_ended_words(window, &match.path);
    Fit fit = fit_of(&match.path, 0, count);
    Fit all = fit_of(&match.path, 0, match.word_count + 1);
    *timed = is_good(fit) ? count : 0;
    if (*timed > 0) {
        take_words(window, &match.path, *timed, phonemes);
    }
    match_clear(&match);
    return *timed > 0 || all.frames + all.unexplained_frames < telling_frames;
}

static bool align_whole(Aligner *aligner, const Window *window, TimingList *phonemes) {
    Match match = match_window(aligner, window, (SearchOptions){0});
    const Path *path = &match.path;
    bool fits = path->segments.count > 0 && is_good(fit_of(path, 0, window->word_count + 1));
    if (fits) {
        take_words(window, path, window->word_count, phonemes);
        const Segment *last = &path->segments.items[path->segments.count - 1];
        if (last->node->kind == NODE_GAP) {
            add_segment(phonemes, window, last);
        }
    }
    match_clear(&match);
    return fits;
}

static void estimate_rest(const Window *rest, AlignMode mode, Aligned *aligned) {
    size_t count =
        estimate_times(rest->sound, rest->words, rest->word_count, mode == ALIGN_BEGINNING);
    for (size_t i = 0; i < count; i++) {
        rest->words[i].start += rest->start;
        rest->words[i].end = earlier(rest->words[i].end + rest->start, rest->end);
    }
    aligned->word_count += count;
}

static Aligned align_untimed(Aligner *aligner, Sound sound, TimingList *words, AlignMode mode) {
    const BmlTime overlap = 2 * BML_SECOND; /* for a word that a window without any has cut */
    Aligned aligned = {0};
    BmlTime start = 0;
    BmlTime timed_until = 0;
    for (bool is_last = false; !is_last && aligned.word_count < words->count;) {
        Window rest = window_of(sound, start, BML_NEVER, words->items + aligned.word_count,
                                words->count - aligned.word_count);
        is_last = rest.end - start <= longest_window;
        Window window =
            is_last ? rest
                    : window_of(sound, start, start + usual_window, rest.words, rest.word_count);
        size_t timed = window.word_count;
        bool fits = is_last && mode == ALIGN_WHOLE
                        ? align_whole(aligner, &window, &aligned.phonemes)
                        : align_beginning(aligner, &window, &aligned.phonemes, &timed);
        if (!fits) {
            aligned.warning =
                "the text does not match the audio, so its words' times are estimated";
            rest = window_of(sound, timed_until, BML_NEVER, rest.words, rest.word_count);
            estimate_rest(&rest, mode, &aligned);
            break;
        }
        aligned.word_count += timed;
        timed_until = timed > 0 ? window.words[timed - 1].end : timed_until;
        start = timed > 0 ? timed_until : window.end - overlap;
    }
    return aligned;
}

/* ---- Words with times ---- */

static void spread_phonemes(const Aligner *aligner, const Timing *word, TimingList *phonemes) {
    WordParts parts = {0};
    dictionary_pronounce(aligner->dictionary, word->text, 0, &parts);
    BmlTime count = 0;
    ARRAY_FOREACH(part, parts) {
        count += (BmlTime)part->variants.items[0].count;
    }
    count = later(count, 1);
    BmlTime length = word->end - word->start;
    BmlTime index = 0;
    ARRAY_FOREACH(part, parts) {
        ARRAY_FOREACH(phoneme, part->variants.items[0]) {
            add_phoneme(phonemes, phoneme->name,
                        (Span){word->start + length * index / count,
                               word->start + length * (index + 1) / count});
            index++;
        }
    }
    word_parts_clear(&parts);
}

static bool is_in_its_span(const Window *window, const Path *path, size_t index) {
    const BmlTime slack = MILLISECONDS(50);
    const Timing *word = &window->words[index];
    ARRAY_FOREACH(segment, path->segments) {
        Span span = span_of(window, segment);
        if (segment->node->word == index && segment->node->kind != NODE_GAP &&
            (span.start < word->start - slack || span.end > word->end + slack)) {
            return false;
        }
    }
    return true;
}

static void align_within_spans(Aligner *aligner, const Window *window, TimingList *phonemes) {
    Span *spans = memory_allocate_array(window->word_count, sizeof *spans);
    for (size_t i = 0; i < window->word_count; i++) {
        spans[i] =
            (Span){window->words[i].start - window->start, window->words[i].end - window->start};
    }
    bool is_searched =
        aligner->model &&
        window->words[window->word_count - 1].end - window->words->start >= shortest_search;
    Match match =
        is_searched ? match_window(aligner, window, (SearchOptions){.spans = spans}) : (Match){0};
    const Path *path = &match.path;
    bool fits = path->segments.count > 0 && is_good(fit_of(path, 0, window->word_count));
    for (size_t index = 0; index < window->word_count; index++) {
        if (!fits || !is_in_its_span(window, path, index) ||
            !is_good(fit_of(path, index, index + 1))) {
            spread_phonemes(aligner, &window->words[index], phonemes);
            continue;
        }
        ARRAY_FOREACH(segment, path->segments) {
            bool is_before_all =
                index == 0 && segment == path->segments.items && segment->node->kind == NODE_GAP;
            if (segment->node->word == index && !is_before_all) {
                add_segment(phonemes, window, segment);
            }
        }
    }
    match_clear(&match);
    free(spans);
}

static Aligned align_timed(Aligner *aligner, Sound sound, TimingList *words) {
    const BmlTime margin = MILLISECONDS(100);
    Aligned aligned = {0};
    while (aligned.word_count < words->count) {
        Timing *first = &words->items[aligned.word_count];
        size_t count = 1;
        while (aligned.word_count + count < words->count &&
               first[count].end - first->start <= usual_window) {
            count++;
        }
        BmlTime end = earlier(first[count - 1].end, first->start + longest_window);
        Window window = window_of(sound, first->start - margin, end + margin, first, count);
        align_within_spans(aligner, &window, &aligned.phonemes);
        aligned.word_count += count;
    }
    return aligned;
}

/* ---- The choice of method ---- */

static bool is_english(const char *lang) {
    return !lang || !*lang || (strncasecmp(lang, "en", 2) == 0 && strchr("-_", lang[2]));
}

Aligned aligner_align(Aligner *aligner, Sound sound, TimingList *words, const char *lang,
                      AlignMode mode) {
    if (is_english(lang) && !aligner->dictionary) {
        aligner->dictionary = dictionary_open(SPHINX_MODEL_FOLDER);
        aligner->model = model_load(SPHINX_MODEL_FOLDER "/en-us");
    }
    if (mode == ALIGN_TIMED_WORDS) {
        return is_english(lang) ? align_timed(aligner, sound, words)
                                : (Aligned){.word_count = words->count};
    }
    if (is_english(lang) && aligner->model) {
        return align_untimed(aligner, sound, words, mode);
    }
    Aligned aligned = {0};
    if (is_english(lang)) {
        aligned.warning = "pocketsphinx-en-us is not installed, so the words' times are estimated";
    }
    Window all = window_of(sound, 0, BML_NEVER, words->items, words->count);
    estimate_rest(&all, mode, &aligned);
    return aligned;
}
