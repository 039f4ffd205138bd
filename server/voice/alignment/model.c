#include "server/voice/alignment/model.h"

#include "base/math/simd.h"
#include "server/voice/alignment/mapped_file.h"

enum {
    PHONES = 42,
    SENONES = 5126,
    GAUSSIANS = 128, /* in one stream of a codebook */
    GROUPS = GAUSSIANS / SIMD_LANES,
    BEST_GAUSSIANS = 4, /* the others add next to nothing */
    PHONE_NAME_BYTES = 8,
    WEIGHT_LEVELS = 256,
};

typedef struct {
    SimdFloat means[CEPSTRA], precisions[CEPSTRA]; /* 1 / (2 variance) */
    SimdFloat normalizer;
} GaussianGroup;

/* The Gaussians of one stream of a codebook that fit a frame best, the best first. */
typedef struct {
    int indices[BEST_GAUSSIANS];
    float densities[BEST_GAUSSIANS]; /* as shares of the best's */
    float best;
} Shortlist;

struct AcousticModel {
    char names[PHONES][PHONE_NAME_BYTES];
    int silence;
    uint16_t triphones[WORD_POSITIONS][PHONES][PHONES][PHONES][HMM_STATES]; /* 0 if unknown */
    float stay[PHONES][HMM_STATES], leave[PHONES][HMM_STATES];
    GaussianGroup codebooks[PHONES][FEATURE_STREAMS][GROUPS];
    uint8_t weights[FEATURE_STREAMS][GAUSSIANS][SENONES];
    float weight_of_level[WEIGHT_LEVELS];

    /* Of the frame that was set. */
    Shortlist shortlists[PHONES][FEATURE_STREAMS];
    float scores[SENONES];
    bool is_scored[SENONES];
    float best_score;
};

/* ---- The files ---- */

/* A read past the end gives zeros, and is remembered. */
typedef struct {
    BmlBytes file;
    size_t offset;
    bool has_failed;
} Reader;

static void read_bytes(Reader *reader, void *out, size_t count) {
    reader->has_failed |= reader->offset + count > reader->file.length;
    if (reader->has_failed) {
        memset(out, 0, count);
    } else {
        memcpy(out, reader->file.data + reader->offset, count);
    }
    reader->offset += count;
}

static uint32_t read_integer(Reader *reader) {
    uint32_t value = 0;
    read_bytes(reader, &value, sizeof value);
    return value;
}

static void expect_integers(Reader *reader, const uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool differs = read_integer(reader) != values[i];
        reader->has_failed |= differs;
    }
}

/* Skips a text header, and checks the mark of byte order and the array's dimensions. */
static void open_array(Reader *reader, const uint32_t *dimensions, size_t count) {
    static const char end[] = "endhdr\n";
    const char *found = memmem(reader->file.data, reader->file.length, end, strlen(end));
    reader->offset = found ? (size_t)(found - reader->file.data) + strlen(end) : 0;
    expect_integers(reader, (const uint32_t[]){0x11223344}, 1);
    expect_integers(reader, dimensions, count);
    read_integer(reader); /* their product */
}

static void read_names(AcousticModel *model, Reader *reader) {
    for (int phone = 0; phone < PHONES; phone++) {
        char *name = model->names[phone];
        for (int i = 0; i < PHONE_NAME_BYTES - 1 && (i == 0 || name[i - 1]); i++) {
            read_bytes(reader, &name[i], 1);
        }
    }
    reader->offset += -reader->offset % sizeof(uint32_t);
}

/* The file describes its own layout at its start. */
static void read_definition(AcousticModel *model, Reader *reader) {
    enum { TREE_NODE_BYTES = 8 };
    struct {
        uint32_t phones, entries, states, base_senones, senones, matrices, sequences, contexts,
            tree_nodes, silence;
    } counts;
    struct {
        uint32_t sequence, matrix;
        uint8_t position, phone, left, right;
    } entry;
    reader->offset = sizeof "BMDF" - 1 + sizeof(uint32_t);
    size_t description_bytes = read_integer(reader);
    reader->offset += description_bytes;
    read_bytes(reader, &counts, sizeof counts);
    reader->has_failed |= counts.phones != PHONES || counts.states != HMM_STATES ||
                          counts.senones != SENONES || counts.silence >= PHONES;
    model->silence = (int)counts.silence;
    read_names(model, reader);
    reader->offset += (size_t)counts.tree_nodes * TREE_NODE_BYTES;
    size_t sequences = reader->offset + counts.entries * sizeof entry + sizeof(uint32_t);
    reader->offset += PHONES * sizeof entry;
    for (size_t i = PHONES; i < counts.entries && !reader->has_failed; i++) {
        read_bytes(reader, &entry, sizeof entry);
        uint16_t *senones = model->triphones[entry.position % WORD_POSITIONS][entry.phone % PHONES]
                                            [entry.left % PHONES][entry.right % PHONES];
        Reader sequence = {reader->file,
                           .offset = sequences + entry.sequence * sizeof(uint16_t[HMM_STATES])};
        read_bytes(&sequence, senones, sizeof(uint16_t[HMM_STATES]));
        reader->has_failed |= sequence.has_failed || senones[0] >= SENONES ||
                              senones[1] >= SENONES || senones[2] >= SENONES;
    }
}

/* Each row has the counts of the moves from one state. */
static void read_transitions(AcousticModel *model, Reader *reader) {
    open_array(reader, (const uint32_t[]){PHONES, HMM_STATES, HMM_STATES + 1}, 3);
    for (int phone = 0; phone < PHONES; phone++) {
        for (int state = 0; state < HMM_STATES; state++) {
            float row[HMM_STATES + 1];
            read_bytes(reader, row, sizeof row);
            model->stay[phone][state] = logf(row[state] / (row[state] + row[state + 1]));
            model->leave[phone][state] = logf(row[state + 1] / (row[state] + row[state + 1]));
        }
    }
}

static void read_gaussians(AcousticModel *model, Reader *reader, bool are_variances) {
    const float least_variance = 1e-4F;
    open_array(reader,
               (const uint32_t[]){PHONES, FEATURE_STREAMS, GAUSSIANS, CEPSTRA, CEPSTRA, CEPSTRA},
               6);
    for (int index = 0; index < PHONES * FEATURE_STREAMS * GAUSSIANS; index++) {
        int stream = index / GAUSSIANS;
        int lane = index % SIMD_LANES;
        GaussianGroup *group = &model->codebooks[stream / FEATURE_STREAMS][stream % FEATURE_STREAMS]
                                                [index % GAUSSIANS / SIMD_LANES];
        float values[CEPSTRA];
        read_bytes(reader, values, sizeof values);
        for (int i = 0; i < CEPSTRA; i++) {
            if (are_variances) {
                float variance = fmaxf(values[i], least_variance);
                group->precisions[i][lane] = 1 / (2 * variance);
                group->normalizer[lane] -= logf(variance) / 2;
            } else {
                group->means[i][lane] = values[i];
            }
        }
    }
}

static void read_means(AcousticModel *model, Reader *reader) {
    read_gaussians(model, reader, false);
}

static void read_variances(AcousticModel *model, Reader *reader) {
    read_gaussians(model, reader, true);
}

/* After some lines of text, each weight is a byte: its negative logarithm to the base 1.0001^1024.
 */
static void read_weights(AcousticModel *model, Reader *reader) {
    for (size_t length = 0; (length = read_integer(reader));) {
        reader->offset += length;
    }
    expect_integers(reader, (const uint32_t[]){GAUSSIANS, SENONES}, 2);
    read_bytes(reader, model->weights, sizeof model->weights);
    for (int level = 0; level < WEIGHT_LEVELS; level++) {
        model->weight_of_level[level] = (float)pow(1.0001, -1024.0 * level);
    }
}

AcousticModel *model_load(const char *folder) {
    static const struct {
        const char *name;
        void (*read)(AcousticModel *, Reader *);
    } files[] = {
        {"mdef", read_definition}, {"transition_matrices", read_transitions},
        {"means", read_means},     {"variances", read_variances},
        {"sendump", read_weights},
    };
    AcousticModel *model = memory_allocate(sizeof *model);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Reader reader = {.file = file_map(folder, files[i].name)};
        if (reader.file.data) {
            files[i].read(model, &reader);
        }
        file_unmap(reader.file);
        if (!reader.file.data || reader.has_failed) {
            free(model);
            return NULL;
        }
    }
    return model;
}

void model_destroy(AcousticModel *model) {
    free(model);
}

/* ---- Phones ---- */

int model_phone(const AcousticModel *model, const char *name) {
    size_t length = strcspn(name, "012");
    for (int phone = 0; phone < PHONES; phone++) {
        if (strlen(model->names[phone]) == length && !memcmp(model->names[phone], name, length)) {
            return phone;
        }
    }
    return NONE;
}

Hmm model_triphone(const AcousticModel *model, int left, int phone, int right,
                   WordPosition position) {
    Hmm hmm = {.phone = phone};
    for (int state = 0; state < HMM_STATES; state++) {
        hmm.senones[state] = (uint16_t)(phone * HMM_STATES + state); /* with no context */
        hmm.stay[state] = model->stay[phone][state];
        hmm.leave[state] = model->leave[phone][state];
    }
    for (unsigned i = 0; i < WORD_POSITIONS; i++) {
        const uint16_t *senones =
            model->triphones[(position + i) % WORD_POSITIONS][phone][left][right];
        if (senones[0]) {
            memcpy(hmm.senones, senones, sizeof hmm.senones);
            break;
        }
    }
    return hmm;
}

/* ---- Scores ---- */

static void insert(Shortlist *list, int index, float density) {
    int place = BEST_GAUSSIANS - 1;
    if (density <= list->densities[place]) {
        return;
    }
    for (; place > 0 && density > list->densities[place - 1]; place--) {
        list->densities[place] = list->densities[place - 1];
        list->indices[place] = list->indices[place - 1];
    }
    list->densities[place] = density;
    list->indices[place] = index;
}

static Shortlist shortlist_of(const GaussianGroup *groups, const SimdFloat *values) {
    Shortlist list = {.densities = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (int index = 0; index < GROUPS; index++) {
        const GaussianGroup *group = &groups[index];
        SimdFloat densities = group->normalizer;
        for (int i = 0; i < CEPSTRA; i++) {
            SimdFloat distance = values[i] - group->means[i];
            densities -= distance * distance * group->precisions[i];
        }
        if (simd_any(densities > list.densities[BEST_GAUSSIANS - 1])) {
            for (int lane = 0; lane < SIMD_LANES; lane++) {
                insert(&list, index * SIMD_LANES + lane, densities[lane]);
            }
        }
    }
    list.best = list.densities[0];
    for (int i = 0; i < BEST_GAUSSIANS; i++) {
        list.densities[i] = expf(list.densities[i] - list.best);
    }
    return list;
}

static float senone_score(AcousticModel *model, int phone, int senone) {
    if (!model->is_scored[senone]) {
        double product = 1;
        float best = 0;
        for (int stream = 0; stream < FEATURE_STREAMS; stream++) {
            const Shortlist *list = &model->shortlists[phone][stream];
            float sum = 0;
            for (int i = 0; i < BEST_GAUSSIANS; i++) {
                uint8_t level = model->weights[stream][list->indices[i]][senone];
                sum += model->weight_of_level[level] * list->densities[i];
            }
            product *= sum;
            best += list->best;
        }
        model->scores[senone] = best + (float)log(product);
        model->is_scored[senone] = true;
    }
    return model->scores[senone];
}

void model_set_frame(AcousticModel *model, const FeatureFrame *frame) {
    for (int stream = 0; stream < FEATURE_STREAMS; stream++) {
        SimdFloat values[CEPSTRA];
        for (int i = 0; i < CEPSTRA; i++) {
            values[i] = simd_splat(frame->streams[stream][i]);
        }
        for (int phone = 0; phone < PHONES; phone++) {
            model->shortlists[phone][stream] =
                shortlist_of(model->codebooks[phone][stream], values);
        }
    }
    memset(model->is_scored, 0, sizeof model->is_scored);
    model->best_score = -INFINITY;
    for (int senone = 0; senone < PHONES * HMM_STATES; senone++) {
        model->best_score =
            fmaxf(model->best_score, senone_score(model, senone / HMM_STATES, senone));
    }
}

float model_score(AcousticModel *model, const Hmm *hmm, int state) {
    const float worst = -20; /* so that one odd frame does not decide */
    float score = senone_score(model, hmm->phone, hmm->senones[state]) - model->best_score;
    return score > worst ? score : worst;
}
