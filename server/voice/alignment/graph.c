#include "server/voice/alignment/graph.h"

/* A node's place in its context, which says what may follow it. */
typedef struct {
    size_t node;
    int phone, right; /* `right` is NONE if anything may follow */
} Exit;

typedef ARRAY(Exit) Exits;

typedef struct {
    const AcousticModel *model;
    int silence;
    Graph graph;
} Builder;

/* Sets of phones, a bit for each. */
typedef uint64_t PhoneSet;

static PhoneSet only(int phone) {
    return (PhoneSet)1 << phone;
}

/* A sound that is not known is like silence to its neighbours. */
static int phone_of(const Builder *builder, Phoneme phoneme) {
    int phone = model_phone(builder->model, phoneme.name);
    return phone == NONE ? builder->silence : phone;
}

static bool leads_to(const Exit *exit, int phone) {
    return exit->right == NONE || exit->right == phone;
}

/* Adds a node that follows those of `exits` that lead from a phone in `left` to it. */
static size_t add_node(Builder *builder, Node node, Exits exits, PhoneSet left) {
    Graph *graph = &builder->graph;
    node.first_source = graph->sources.count;
    ARRAY_FOREACH(exit, exits) {
        if ((left & only(exit->phone)) && leads_to(exit, node.hmm.phone)) {
            ARRAY_PUSH(graph->sources, exit->node);
            node.starts |= exit->node == 0;
        }
    }
    node.source_count = graph->sources.count - node.first_source;
    ARRAY_PUSH(graph->nodes, node);
    return graph->nodes.count - 1;
}

static void add_gap(Builder *builder, size_t word, Exits *exits) {
    int silence = builder->silence;
    Node gap = {NODE_GAP, .word = word, .starts = exits->count == 0,
                .hmm = model_triphone(builder->model, silence, silence, silence, WORD_SINGLE)};
    size_t node = add_node(builder, gap, *exits, ~(PhoneSet)0);
    ARRAY_PUSH(*exits, (Exit){node, silence, NONE});
}

/* Adds a phone once for each context, and returns the exits of those nodes. */
static Exits add_phone(Builder *builder, Node node, WordPosition position, Exits before,
                       PhoneSet rights) {
    int phone = phone_of(builder, node.phoneme);
    node.kind = phone == builder->silence ? NODE_UNKNOWN : NODE_PHONE;
    PhoneSet lefts = 0;
    ARRAY_FOREACH(exit, before) {
        lefts |= leads_to(exit, phone) ? only(exit->phone) : 0;
    }
    Exits exits = {0};
    for (; lefts; lefts &= lefts - 1) {
        for (PhoneSet rest = rights; rest; rest &= rest - 1) {
            int left = __builtin_ctzll(lefts);
            int right = __builtin_ctzll(rest);
            node.hmm = model_triphone(builder->model, left, phone, right, position);
            ARRAY_PUSH(exits, (Exit){add_node(builder, node, before, only(left)), phone, right});
        }
    }
    return exits;
}

static void add_variant(Builder *builder, size_t word, Pronunciation phonemes, Exits before,
                        PhoneSet next_firsts, Exits *after) {
    static const WordPosition positions[2][2] = {{WORD_INSIDE, WORD_END},
                                                 {WORD_BEGIN, WORD_SINGLE}};
    Exits exits = {0};
    for (size_t i = 0; i < phonemes.count; i++) {
        bool is_last = i + 1 == phonemes.count;
        Exits next =
            add_phone(builder, (Node){.phoneme = phonemes.items[i], .word = word},
                      positions[i == 0][is_last], i == 0 ? before : exits,
                      is_last ? next_firsts : only(phone_of(builder, phonemes.items[i + 1])));
        free(exits.items);
        exits = next;
    }
    ARRAY_FOREACH(exit, exits) {
        ARRAY_PUSH(*after, *exit);
    }
    free(exits.items);
}

Graph graph_build(const AcousticModel *model, WordParts parts, size_t word_count) {
    Builder builder = {model, .silence = model_phone(model, "SIL")};
    Exits exits = {0};
    ARRAY_FOREACH(part, parts) {
        add_gap(&builder, part->word, &exits);
        PhoneSet next_firsts = only(builder.silence);
        if (part + 1 < parts.items + parts.count) {
            ARRAY_FOREACH(variant, part[1].variants) {
                next_firsts |= only(phone_of(&builder, variant->items[0]));
            }
        }
        Exits after = {0};
        ARRAY_FOREACH(variant, part->variants) {
            add_variant(&builder, part->word, *variant, exits, next_firsts, &after);
        }
        free(exits.items);
        exits = after;
    }
    add_gap(&builder, word_count, &exits);
    ARRAY_FOREACH(exit, exits) {
        builder.graph.nodes.items[exit->node].ends = true;
    }
    free(exits.items);
    return builder.graph;
}

void graph_clear(Graph *graph) {
    ARRAY_CLEAR(graph->nodes);
    ARRAY_CLEAR(graph->sources);
}
