/* The Viterbi search for the path through a graph that fits a sound best. */
#pragma once

#include "server/voice/alignment/activity.h"
#include "server/voice/alignment/graph.h"

/* The frames that a path spends in one node. */
typedef struct {
    const Node *node;
    size_t first_frame, frame_count;
    float score; /* summed over them: about 0 for each that fits */
    size_t speech_frames, hidden_frames;
    size_t unexplained; /* how many of a gap's frames are clearly speech */
} Segment;

typedef struct {
    ARRAY(Segment) segments; /* in order; none if the sound is too short for the words */
    size_t sure_words;       /* how many words every path that is nearly as good has finished */
} Path;

typedef struct {
    bool may_stop_early; /* the sound may end anywhere in the words, or go on after them */
    const Span *spans;   /* where each word is known to be, or NULL */
} SearchOptions;

/* The caller frees the segments, which point into the graph. Time and memory go as the product of
 * the frames and the nodes. */
Path search(AcousticModel *model, const Graph *graph, Features features, SearchOptions options);
