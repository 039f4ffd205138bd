#include "server/voice/alignment/search.h"

#include <string.h>

/* Costs are in natural logarithms of probability. For each frame, a right phone costs about 0, or 2
 * in noise, and a wrong one about 5. */
static const float other_speech_cost = 4; /* in a gap */
static const float later_speech_cost = 2; /* after the last word, if the sound may go on */
static const float other_sound_cost = 2;  /* in a gap, for what is neither speech nor silence */
static const float unknown_sound_cost = 1.5F;
static const float hidden_gap_cost = 0.5F; /* static more likely hides speech than a pause */
static const float off_pace_cost = 1;
static const float outside_span_cost = 10;

static const float pause_cost = 5;      /* for each gap that is not left out */
static const float nearly_as_good = 15; /* of a whole path */

enum { SCORE_STEPS = 4 }; /* to a unit, in a Step */
enum { STAYED = 0 }; /* any other move is 1 more than the number of the source that it came from */

/* How the best path came into each state of a node, in one frame. */
typedef struct {
    uint8_t moves[HMM_STATES];
    int8_t scores[HMM_STATES]; /* of the frame alone */
} Step;

typedef struct {
    float states[HMM_STATES];
} Scores;

typedef struct {
    AcousticModel *model;
    const Graph *graph;
    Features features;
    SearchOptions options;
    Scores *scores; /* for each node, of the best paths so far */
    Step *steps;    /* for each frame, for each node */
} Search;

/* In noise every phone fits badly, so the model's scores count for less. */
static float weight_of(float swing_db) {
    const float clear_db = 35;
    const float weight_outside_speech = 0.5F;
    return swing_db > 0 ? fminf(1, swing_db / clear_db) : weight_outside_speech;
}

/* The most that a frame costs in a gap. Before the first word the weight gives phones no advantage,
 * or the words would begin in an opening's music. */
static float gap_cost(const Search *search, const Node *gap, float swing_db) {
    if (gap->source_count == 0) {
        return other_speech_cost * weight_of(swing_db);
    }
    if (swing_db == 0) {
        return other_sound_cost;
    }
    return search->options.may_stop_early && gap->ends ? later_speech_cost : other_speech_cost;
}

static float emission(const Search *search, const Node *node, int state, size_t frame) {
    if (node->kind == NODE_UNKNOWN) {
        return -unknown_sound_cost;
    }
    if (search->features.items[frame].is_hidden) {
        return node->kind == NODE_GAP ? -hidden_gap_cost : 0;
    }
    float swing_db = search->features.items[frame].swing_db;
    float score = model_score(search->model, &node->hmm, state) * weight_of(swing_db);
    return node->kind == NODE_GAP ? fmaxf(score, -gap_cost(search, node, swing_db)) : score;
}

static float span_cost(const Search *search, const Node *node, size_t frame) {
    const BmlTime slack = MILLISECONDS(30);
    if (!search->options.spans || node->kind == NODE_GAP) {
        return 0;
    }
    Span span = search->options.spans[node->word];
    bool is_inside =
        frame_start(frame) >= span.start - slack && frame_start(frame + 1) <= span.end + slack;
    return is_inside ? 0 : outside_span_cost;
}

/* Nothing shows where phones meet under static, so they are held to a usual pace. This is the cost
 * of moving to the next state, or if it is negative, of staying. */
static float pace_cost(const Search *search, const Node *node, size_t frame) {
    enum { USUAL_STATE_FRAMES = 3 };
    if (!search->features.items[frame].is_hidden || node->kind == NODE_GAP) {
        return 0;
    }
    return frame % USUAL_STATE_FRAMES == 0 ? -off_pace_cost : off_pace_cost;
}

static float best_entry(const Search *search, const Node *node, size_t frame, uint8_t *move) {
    const Graph *graph = search->graph;
    float best = frame == 0 && node->starts ? 0 : -INFINITY;
    for (size_t i = 0; i < node->source_count; i++) {
        size_t source = graph->sources.items[node->first_source + i];
        float score = search->scores[source].states[HMM_STATES - 1] +
                      graph->nodes.items[source].hmm.leave[HMM_STATES - 1];
        if (score > best) {
            best = score;
            *move = (uint8_t)(i + 1);
        }
    }
    return node->kind == NODE_GAP && frame > 0 ? best - pause_cost : best;
}

/* Nodes and states are taken from the last, so that each still finds its sources' old scores. */
static void advance(Search *search, size_t frame) {
    const Graph *graph = search->graph;
    model_set_frame(search->model, &search->features.items[frame]);
    for (size_t index = graph->nodes.count; index-- > 0;) {
        const Node *node = &graph->nodes.items[index];
        float *scores = search->scores[index].states;
        Step *step = &search->steps[frame * graph->nodes.count + index];
        float cost = span_cost(search, node, frame);
        float pace = pace_cost(search, node, frame);
        for (int state = HMM_STATES - 1; state >= 0; state--) {
            uint8_t move = 1;
            float entered = state > 0 ? scores[state - 1] + node->hmm.leave[state - 1]
                                      : best_entry(search, node, frame, &move);
            float stayed = scores[state] + node->hmm.stay[state];
            entered -= pace > 0 ? pace : 0;
            stayed += pace < 0 ? pace : 0;
            float best = entered > stayed ? entered : stayed;
            if (best > -INFINITY) {
                float score = emission(search, node, state, frame);
                scores[state] = best + score - cost;
                step->moves[state] = entered > stayed ? move : STAYED;
                step->scores[state] = (int8_t)fminf(score * SCORE_STEPS, INT8_MAX);
            }
        }
    }
}

/* Returns the best score among the states where a path may end. */
static float find_end(const Search *search, size_t *best_node, int *best_state) {
    float best = -INFINITY;
    for (size_t index = 0; index < search->graph->nodes.count; index++) {
        for (int state = 0; state < HMM_STATES; state++) {
            bool may_end = search->options.may_stop_early ||
                           (search->graph->nodes.items[index].ends && state == HMM_STATES - 1);
            if (may_end && search->scores[index].states[state] > best) {
                best = search->scores[index].states[state];
                *best_node = index;
                *best_state = state;
            }
        }
    }
    return best;
}

static size_t count_sure_words(const Search *search, float best) {
    for (size_t index = 0; index < search->graph->nodes.count; index++) {
        for (int state = 0; state < HMM_STATES; state++) {
            if (search->scores[index].states[state] >= best - nearly_as_good) {
                return search->graph->nodes.items[index].word;
            }
        }
    }
    return 0;
}

/* Frames are added from the last. */
static void add_frame(Segment *segment, size_t frame, float score, const FeatureFrame *features) {
    float swing_db = features->swing_db;
    const float unlike_music_db = 25;
    segment->first_frame = frame;
    segment->frame_count++;
    segment->score += score;
    segment->hidden_frames += features->is_hidden;
    segment->speech_frames += swing_db > 0;
    segment->unexplained += segment->node->kind == NODE_GAP && swing_db > unlike_music_db &&
                            score <= -later_speech_cost;
}

static void trace_back(const Search *search, size_t index, int state, Path *path) {
    const Graph *graph = search->graph;
    Segment segment = {0};
    for (size_t frame = search->features.count; frame-- > 0;) {
        const Node *node = &graph->nodes.items[index];
        const Step *step = &search->steps[frame * graph->nodes.count + index];
        segment.node = node;
        add_frame(&segment, frame, (float)step->scores[state] / SCORE_STEPS,
                  &search->features.items[frame]);
        uint8_t move = step->moves[state];
        if (move != STAYED && state-- == 0) {
            ARRAY_PUSH(path->segments, segment);
            segment = (Segment){0};
            index = frame > 0 ? graph->sources.items[node->first_source + move - 1] : 0;
            state = HMM_STATES - 1;
        }
    }
    for (size_t i = 0; i < path->segments.count / 2; i++) {
        Segment *other = &path->segments.items[path->segments.count - 1 - i];
        segment = *other;
        *other = path->segments.items[i];
        path->segments.items[i] = segment;
    }
}

Path search(AcousticModel *model, const Graph *graph, Features features, SearchOptions options) {
    size_t nodes = graph->nodes.count;
    Search search = {model,
                     graph,
                     features,
                     options,
                     memory_allocate_array(nodes, sizeof(Scores)),
                     memory_allocate_array(nodes * features.count + 1, sizeof(Step))};
    for (size_t index = 0; index < nodes; index++) {
        search.scores[index] = (Scores){{-INFINITY, -INFINITY, -INFINITY}};
    }
    for (size_t frame = 0; frame < features.count; frame++) {
        advance(&search, frame);
    }
    Path path = {0};
    size_t node = 0;
    int state = 0;
    float best = find_end(&search, &node, &state);
    if (best > -INFINITY) {
        trace_back(&search, node, state, &path);
        path.sure_words = count_sure_words(&search, best);
    }
    free(search.scores);
    free(search.steps);
    return path;
}
