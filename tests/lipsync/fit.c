/* Fits the lip-sync network, and prints its weights as C.
 *
 * Training is backpropagation through time, with AdamW (Loshchilov and Hutter, 2019). The loss is
 * the outputs' cross-entropy, plus the squared error of the articulators that they give. */
#include "base/math/curves.h"
#include "realizer/speech/lipsync.h"
#include "tests/lipsync/dataset.h"

#include <stdio.h>

enum {
    STEPS = 36000,
    WARM_UP_STEPS = 200,
    BATCH_SIZE = 16,
    SEQUENCE_HOPS = 100,
    SETTLING_HOPS = 10
};
enum {
    WEIGHT_COUNT = sizeof(RnnWeights) / sizeof(float),
    INPUT_COUNT = DENSE_COUNT + HIDDEN_COUNT
};

static const float top_rate = 0.012F, decay = 0.04F;
static const float articulator_weights[] = {
    [MOUTH_JAW] = 80, [MOUTH_PUCKER] = 18, [MOUTH_FUNNEL] = 6, [MOUTH_SPREAD] = 18};

/* Given the loss's gradients on a layer's sums, adds those on its weights, and those on its inputs
 * unless `input_gradients` is NULL. */
static inline __attribute__((always_inline)) void
backprop(const void *layer, void *layer_gradients, const float *inputs, float *input_gradients,
         size_t input_count, const float *restrict gradients, size_t width) {
    const float *rows = layer;
    float *restrict row_gradients = layer_gradients;
    for (size_t input = 0; input <= input_count; input++) {
        float value = input < input_count ? inputs[input] : 1;
        for (size_t i = 0; i < width; i += SIMD_LANES) {
            float *gradient = &row_gradients[input * width + i];
            simd_store(gradient, simd_load(gradient) + value * simd_load(&gradients[i]));
        }
    }
    for (size_t input = 0; input_gradients && input < input_count; input++) {
        SimdFloat sum = {0};
        for (size_t i = 0; i < width; i += SIMD_LANES) {
            sum += simd_load(&rows[input * width + i]) * simd_load(&gradients[i]);
        }
        input_gradients[input] += WEIGHT_UNIT * simd_sum(sum);
    }
}

static void find_score_gradients(const LipSync *lipsync, const float *outputs, const float *wanted,
                                 float *gradients) {
    float pulls[OUTPUT_COUNT] = {0};
    float mean_pull = 0;
    for (size_t articulator = 0; articulator < COUNT_OF(articulator_weights); articulator++) {
        float error = 0;
        for (int i = 0; i < OUTPUT_COUNT; i++) {
            error += (outputs[i] - wanted[i]) * lipsync->viseme_poses[i][articulator];
        }
        for (int i = 0; i < OUTPUT_COUNT; i++) {
            pulls[i] +=
                articulator_weights[articulator] * error * lipsync->viseme_poses[i][articulator];
        }
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        mean_pull += outputs[i] * pulls[i];
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        gradients[i] = outputs[i] - wanted[i] + outputs[i] * (pulls[i] - mean_pull);
    }
}

static float squash_derivative(float squashed) {
    float room = maximum(1 - square(squashed), 0);
    return room * sqrtf(room);
}

/* Turns `hidden_gradients` from those on this hop's hidden state into those on the last hop's. */
static void backprop_example(const RnnWeights *weights, RnnWeights *gradients,
                             const Example *example, const RnnState *state,
                             float *hidden_gradients) {
    float input_gradients[INPUT_COUNT] = {0};
    float candidate_gradients[HIDDEN_COUNT];
    float gate_gradients[HIDDEN_COUNT];
    for (int i = 0; i < HIDDEN_COUNT; i++) {
        float taken = (1 + state->gates[i]) / 2;
        float change = state->candidates[i] - state->inputs[DENSE_COUNT + i];
        candidate_gradients[i] =
            hidden_gradients[i] * taken * squash_derivative(state->candidates[i]);
        gate_gradients[i] = hidden_gradients[i] * change / 2 * squash_derivative(state->gates[i]);
        input_gradients[DENSE_COUNT + i] = hidden_gradients[i] * (1 - taken);
    }
    backprop(weights->candidates, gradients->candidates, state->inputs, input_gradients,
             INPUT_COUNT, candidate_gradients, HIDDEN_COUNT);
    backprop(weights->gates, gradients->gates, state->inputs, input_gradients, INPUT_COUNT,
             gate_gradients, HIDDEN_COUNT);
    for (int i = 0; i < DENSE_COUNT; i++) {
        input_gradients[i] = state->inputs[i] > 0 ? input_gradients[i] : 0;
    }
    backprop(weights->dense, gradients->dense, (const float *)&example->features, NULL,
             FEATURE_COUNT, input_gradients, DENSE_COUNT);
    memcpy(hidden_gradients, &input_gradients[DENSE_COUNT], HIDDEN_COUNT * sizeof(float));
}

static void backprop_sequence(const RnnWeights *weights, RnnWeights *gradients,
                              const LipSync *lipsync, const Example *examples) {
    RnnState states[SEQUENCE_HOPS];
    for (int i = 0; i < SEQUENCE_HOPS; i++) {
        states[i] = i == 0 || examples[i].is_first ? (RnnState){0} : states[i - 1];
        rnn_step(weights, &examples[i].features, &states[i]);
    }
    float hidden_gradients[HIDDEN_COUNT] = {0};
    for (int i = SEQUENCE_HOPS - 1; i >= 0; i--) {
        if (i >= SETTLING_HOPS) {
            float score_gradients[OUTPUT_COUNT];
            find_score_gradients(lipsync, states[i].outputs, examples[i].outputs, score_gradients);
            backprop(weights->outputs, gradients->outputs, states[i].hidden, hidden_gradients,
                     HIDDEN_COUNT, score_gradients, OUTPUT_COUNT);
        }
        backprop_example(weights, gradients, &examples[i], &states[i], hidden_gradients);
        if (examples[i].is_first) {
            memset(hidden_gradients, 0, sizeof hidden_gradients);
        }
    }
}

static void train(RnnWeights *weights, const Dataset *dataset, Rng *rng) {
    float *values = (float *)weights;
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        values[i] = rng_between(rng, -0.15F, 0.15F) / WEIGHT_UNIT;
    }
    LipSync lipsync; /* for its viseme poses */
    lipsync_init(&lipsync, 8000);
    float means[WEIGHT_COUNT] = {0};
    float mean_squares[WEIGHT_COUNT] = {0};
    for (int step = 0; step < STEPS; step++) {
        RnnWeights gradients = {0};
        for (int sequence = 0; sequence < BATCH_SIZE; sequence++) {
            backprop_sequence(weights, &gradients, &lipsync,
                              &dataset->items[rng_below(rng, dataset->count - SEQUENCE_HOPS)]);
        }
        float rate = top_rate * minimum((float)step / WARM_UP_STEPS, 1 - (float)step / STEPS);
        for (int i = 0; i < WEIGHT_COUNT; i++) {
            float gradient = ((const float *)&gradients)[i];
            means[i] = mix(means[i], gradient, 0.1F);
            mean_squares[i] = mix(mean_squares[i], square(gradient), 0.01F);
            values[i] -= rate * (means[i] / (sqrtf(mean_squares[i]) + 1e-3F) / WEIGHT_UNIT +
                                 decay * values[i]);
        }
    }
}

static void print_layer(const char *name, const void *layer, size_t size, size_t width) {
    const float *weights = layer;
    printf("    .%s = {\n", name);
    for (size_t i = 0; i < size / sizeof(float); i++) {
        printf("%s%ld%s", i % width ? "," : "        {", lroundf(weights[i]),
               (i + 1) % width ? "" : "},\n");
    }
    puts("    },");
}

#define PRINT_LAYER(layer)                                                                         \
    print_layer(#layer, weights.layer, sizeof weights.layer, COUNT_OF(weights.layer[0]))

int main(void) {
    Rng rng = {0};
    Dataset dataset = dataset_make(&rng);
    RnnWeights weights;
    train(&weights, &dataset, &rng);
    free(dataset.items);
    puts("/* Written by scripts/fit-lipsync, from synthetic speech alone.\n"
         " * These weights are under bmld's MIT licence: see \"Licence\" in docs/lipsync.md. */\n"
         "#include \"realizer/speech/rnn.h\"\n\n"
         "// clang-format off\n"
         "const RnnWeights fitted_weights = {");
    PRINT_LAYER(dense);
    PRINT_LAYER(candidates);
    PRINT_LAYER(gates);
    PRINT_LAYER(outputs);
    puts("};");
    return 0;
}
