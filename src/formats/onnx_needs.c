#include "formats/onnx_needs.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "formats/onnx_shapes.h"
#include "formats/onnx_values.h"

/* Inputs are used early in a graph, so a bound on the search loses nothing that matters. */
enum { MOST_NODES = 100000 };
/* A convolution of one channel with a window this long is a filter bank. */
enum { SHORTEST_AUDIO_WINDOW = 10 };

typedef struct {
    ilap_arena *arena; /* the model's */
    ilap_flows flows;
    const ilap_onnx_node *node;
} search;

/* Loops over the needs of each input in a set. */
#define EACH_IN(own, s, set)                                                                       \
    for (size_t index_ = 0; (set) && index_ < (s)->flows.inputs->count; index_++)                  \
        for (ilap_input_needs *own =                                                               \
                 ilap_set_has(set, index_) ? (s)->flows.inputs->items[index_].needs : NULL;        \
             own; own = NULL)

static const ilap_flow *operand(const search *s, size_t index) {
    return ilap_operand(&s->flows, s->node, index);
}

static bool is(const search *s, const char *ops) { return ilap_op_is(s->node, ops); }

static ilap_extent axis_of(const search *s, size_t index, int64_t axis) {
    return ilap_extent_at(&operand(s, index)->shape, axis);
}

/* The size of the input's dimension that makes this extent `n`; 0 if there is none. */
static int64_t size_for(ilap_extent extent, int64_t n) {
    double size = extent.scale * (double)n + extent.offset;
    return extent.port && n > 0 && size >= 1 && size <= INT32_MAX ? (int64_t)size : 0;
}

static ilap_axis_needs *needs_behind(ilap_extent extent) {
    return &extent.port->needs->axes[extent.axis];
}

/* After a stride, several sizes give `n`. A whole multiple is the one that a model is made for. */
static void need_exactly(ilap_extent extent, int64_t n) {
    bool has_multiple = extent.offset <= 0 && extent.offset > -extent.scale;
    if (has_multiple) extent.offset = 0;
    if (size_for(extent, n) && !needs_behind(extent)->size)
        needs_behind(extent)->size = size_for(extent, n);
}

static void need_at_least(ilap_extent extent, int64_t n) {
    if (size_for(extent, n))
        needs_behind(extent)->least = ILAP_MAX(needs_behind(extent)->least, size_for(extent, n));
}

static void allow_at_most(const search *s, ilap_extent extent, int64_t n, const char *table) {
    int64_t most = n > 0 ? size_for(extent, n + 1) - 1 : 0;
    if (most <= 0 || s->node->is_nested || !table) return;
    ilap_axis_needs *needs = needs_behind(extent);
    if (needs->most && needs->most <= most) return;
    needs->most = most;
    needs->capped_by = table;
}

static void give_meaning(const search *s, size_t index, ilap_meaning meaning,
                         const ilap_port *other, size_t other_axis) {
    EACH_IN (needs, s, operand(s, index)->holds) {
        if (needs->meaning) continue;
        needs->meaning = meaning;
        needs->other = other;
        needs->other_axis = other_axis;
    }
}

/* The operand at `index` picks among `rows`. */
static void look_up(const search *s, size_t index, ilap_extent rows, const char *table) {
    const ilap_flow *picks = operand(s, index);
    int64_t count = rows.size - picks->shift;
    if (rows.port && rows.scale == 1 && rows.offset == 0)
        give_meaning(s, index, ILAP_MEANS_INDEX, rows.port, rows.axis);
    if (rows.size <= 0 || count <= 0 || !table) return;
    allow_at_most(s, picks->counts_to, count, table);
    EACH_IN (needs, s, picks->holds)
        if (!needs->limit.count || count < needs->limit.count)
            needs->limit =
                (ilap_index_limit){count, table, ILAP_MAX(-picks->shift, 0),
                                   picks->is_loose || s->node->is_nested ||
                                       is(s, " GatherND ScatterND OneHot NegativeLogLikelihoodLoss "
                                             "SoftmaxCrossEntropyLoss ")};
}

static void look_up_in(const search *s, size_t index, size_t table, int64_t axis) {
    look_up(s, index, axis_of(s, table, axis), operand(s, table)->table);
}

static void note_lookups(const search *s) {
    int64_t axis = ilap_attribute_at(s->node, "axis", 0, 0);
    if (is(s, " Gather GatherElements GatherBlockQuantized Scatter ScatterElements "))
        look_up_in(s, 1, 0, axis);
    if (is(s, " GatherND ScatterND ")) {
        int64_t first = ilap_attribute_at(s->node, "batch_dims", 0, 0);
        for (int64_t i = 0; i < ILAP_MIN(ILAP_MAX(axis_of(s, 1, -1).size, 1), ILAP_MAX_RANK); i++)
            look_up_in(s, 1, 0, first + i);
    }
    if (is(s, " OneHot ")) look_up(s, 0, operand(s, 1)->sizes.items[0], operand(s, 1)->table);
    if (is(s, " ArrayFeatureExtractor ")) look_up_in(s, 1, 0, -1);
    if (is(s, " NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss ")) look_up_in(s, 1, 0, 1);
    if (is(s, " RoiAlign ")) look_up_in(s, 2, 0, 0);
    /* An optimiser fuses a transformer's three lookups into one of these. */
    if (is(s, " EmbedLayerNormalization QEmbedLayerNormalization ")) {
        look_up_in(s, 0, 2, 0);
        look_up_in(s, 1, 4, 0);
        allow_at_most(s, axis_of(s, 0, 1), axis_of(s, 3, 0).size, operand(s, 3)->table);
    }
    /* Positions are often cut from a buffer. */
    const ilap_extents *ends = &operand(s, 2)->sizes;
    for (size_t i = 0; is(s, " Slice ") && !operand(s, 0)->depends && i < ends->count; i++)
        if (ilap_sliced_axis(&s->flows, s->node, i, &axis) && axis_of(s, 0, axis).size > 1)
            allow_at_most(s, ends->items[i], axis_of(s, 0, axis).size, operand(s, 0)->table);
}

/* Weights fix one axis of the data, and with it the rank of an input that declares none. */
static void meet_weights(const search *s, size_t rank, int64_t axis, int64_t size) {
    const ilap_port *port = operand(s, 0)->same_shape;
    need_exactly(axis_of(s, 0, axis), size);
    if (!port || port->has_shape || port->needs->rank || rank < 2) return;
    port->needs->rank = rank;
    port->needs->axes[axis < 0 ? rank - 1 : (size_t)axis].size = size;
}

static void note_weights(const search *s) {
    const ilap_extents *weights = &ilap_weights_of(&s->flows, s->node)->shape;
    if (is(s, ILAP_CONVOLUTIONS)) {
        int64_t channels = weights->items[1].size * ilap_attribute_at(s->node, "group", 0, 1);
        meet_weights(s, weights->count, 1, channels);
        if (weights->count == 3 && channels == 1 && axis_of(s, 0, 2).port &&
            weights->items[2].size >= SHORTEST_AUDIO_WINDOW)
            needs_behind(axis_of(s, 0, 2))->is_waveform = true;
    }
    if (is(s, " ConvTranspose ")) meet_weights(s, weights->count, 1, weights->items[0].size);
    if (is(s, ILAP_PRODUCTS)) meet_weights(s, 2, -1, ilap_extent_at(weights, -2).size);
    if (is(s, " Gemm ") && !ilap_attribute_at(s->node, "transA", 0, 0))
        meet_weights(s, 2, 1, axis_of(s, 1, ilap_attribute_at(s->node, "transB", 0, 0)).size);
    if (is(s, " MatMulNBits ")) meet_weights(s, 2, -1, ilap_attribute_at(s->node, "K", 0, 0));
    if (is(s, " BatchNormalization InstanceNormalization "))
        need_exactly(axis_of(s, 0, 1), axis_of(s, 1, 0).size);
    if (is(s, " LayerNormalization ")) need_exactly(axis_of(s, 0, -1), axis_of(s, 1, -1).size);
    if (is(s, " STFT ") && axis_of(s, 0, 1).port)
        needs_behind(axis_of(s, 0, 1))->is_waveform = true;
    /* A first axis of 1 is broadcast, and is more likely a batch than as long as the constant. */
    for (size_t side = 0; side < 2 && is(s, ILAP_ARITHMETIC); side++)
        for (int64_t axis = -1; axis >= -ILAP_FOLLOWED_RANK; axis--)
            if (!operand(s, side)->depends && axis_of(s, side, axis).size > 1 &&
                axis_of(s, 1 - side, axis).axis)
                need_exactly(axis_of(s, 1 - side, axis), axis_of(s, side, axis).size);
}

static void note_recurrence(const search *s) {
    enum { LENGTHS = 4, HIDDEN_STATE = 5, CELL_STATE = 6 };
    if (!is(s, " RNN GRU LSTM DynamicQuantizeLSTM ")) return;
    int64_t batch = ilap_attribute_at(s->node, "layout", 0, 0) ? 0 : 1;
    const size_t batched[] = {0, HIDDEN_STATE, CELL_STATE};
    for (size_t i = 0; i < ILAP_COUNT(batched); i++) {
        ilap_extent extent = axis_of(s, batched[i], batch);
        if (extent.port) needs_behind(extent)->is_batch = true;
        if (i)
            need_exactly(axis_of(s, batched[i], 2),
                         ilap_attribute_at(s->node, "hidden_size", 0, 0));
    }
    if (!is(s, " DynamicQuantizeLSTM ")) meet_weights(s, 3, 2, axis_of(s, 1, 2).size);
    give_meaning(s, LENGTHS, ILAP_MEANS_LENGTHS, NULL, 0);
}

static const ilap_tensor *vocabulary_of(const search *s) {
    static const char *const names[] = {"cats_strings", "cats_int64s",     "keys_strings",
                                        "keys_int64s",  "classes_strings", "pool_strings"};
    for (size_t i = 0; i < ILAP_COUNT(names); i++) {
        const ilap_onnx_attribute *known = ilap_attribute_of(s->node, names[i]);
        if (!known->texts.count && !known->numbers.count) continue;
        ilap_buffer texts = {.arena = s->arena};
        ILAP_EACH (text, &known->texts) ilap_buffer_add(&texts, *text, strlen(*text) + 1);
        ilap_tensor *words = ILAP_NEW(s->arena, ilap_tensor, 1);
        *words = texts.size
                     ? (ilap_tensor){s->node->op, ILAP_STRING, 1, {(int64_t)known->texts.count},
                                     texts.data,  texts.size}
                     : (ilap_tensor){s->node->op,
                                     ILAP_INT64,
                                     1,
                                     {(int64_t)known->numbers.count},
                                     known->numbers.items,
                                     8 * known->numbers.count};
        return words;
    }
    return NULL;
}

static void note_meanings(const search *s) {
    if (is(s, " Reshape ") && operand(s, 1)->same_shape)
        give_meaning(s, 1, ILAP_MEANS_SHAPE, operand(s, 0)->same_shape, 0);
    if (is(s, " Resize ")) give_meaning(s, 3, ILAP_MEANS_IMAGE_SIZE, NULL, 0);
    if (is(s, " ReverseSequence ")) give_meaning(s, 1, ILAP_MEANS_LENGTHS, NULL, 0);
    if (is(s, " GroupQueryAttention ")) {
        if (operand(s, 5)->same_shape) give_meaning(s, 5, ILAP_MEANS_LAST_POSITION, NULL, 0);
        if (operand(s, 6)->same_shape) give_meaning(s, 6, ILAP_MEANS_TOTAL_LENGTH, NULL, 0);
    }
    if (is(s, " OneHotEncoder LabelEncoder CategoryMapper TfIdfVectorizer "))
        EACH_IN (needs, s, operand(s, 0)->holds)
            if (!needs->vocabulary) needs->vocabulary = vocabulary_of(s);
    for (size_t side = 0; side < 2 && is(s, " Equal "); side++) {
        const ilap_flow *tested = operand(s, side), *other = operand(s, 1 - side);
        if (other->sizes.count != 1 || !other->numbers || tested->shift) continue;
        /* Of several rates, the highest is the usual one. */
        EACH_IN (needs, s, tested->holds)
            if (!needs->compared ||
                ilap_get_value(other->numbers, 0).real > ilap_get_value(needs->compared, 0).real)
                needs->compared = other->numbers;
    }
}

static void mark_bound(const search *s, size_t index, ilap_bound_side side) {
    EACH_IN (needs, s, operand(s, index)->holds) needs->bound = side;
}

/* A threshold on computed values is left out: no setting of it is neutral. */
static void note_bounds(const search *s) {
    if (is(s, " Clip ")) {
        mark_bound(s, 1, ILAP_LOWER_BOUND);
        mark_bound(s, 2, ILAP_UPPER_BOUND);
    }
    if (!is(s, " Less LessOrEqual Greater GreaterOrEqual ")) return;
    size_t smaller = is(s, " Less LessOrEqual ") ? 0 : 1;
    for (size_t side = 0; side < 2; side++)
        if (!operand(s, 1 - side)->depends && axis_of(s, 1 - side, -1).size > 1)
            mark_bound(s, side, side == smaller ? ILAP_LOWER_BOUND : ILAP_UPPER_BOUND);
}

static void note_steering(const search *s) {
    /* The operands whose values decide how much there is to do, a bit for each. */
    static const struct {
        const char *ops;
        unsigned operands;
    } deciders[] = {{" NonZero Unique If ConstantOfShape ", 1},
                    {" NonMaxSuppression ", 31},
                    {" Compress Expand Tile TopK ", 2},
                    {" Loop ", 3},
                    {" Range ", 7},
                    {" Resize Upsample ", 14}};
    for (size_t i = 0; i < ILAP_COUNT(deciders); i++)
        for (size_t at = 0; at < 8 && is(s, deciders[i].ops); at++)
            if (deciders[i].operands >> at & 1)
                EACH_IN (needs, s, operand(s, at)->depends)
                    if (!needs->steers) needs->steers = s->node->op;
}

void ilap_find_onnx_needs(ilap_arena *arena, const ilap_onnx_graph *graph) {
    ilap_arena scratch = {0};
    size_t nodes = ILAP_MIN(graph->nodes.count, MOST_NODES);
    search s = {arena, ilap_start_flows(&scratch, graph, nodes)};
    ILAP_EACH (port, graph->inputs) port->needs = ILAP_NEW(arena, ilap_input_needs, 1);
    for (size_t i = 0; i < nodes; i++) {
        s.node = &graph->nodes.items[i];
        note_lookups(&s);
        note_weights(&s);
        note_recurrence(&s);
        note_meanings(&s);
        note_bounds(&s);
        note_steering(&s);
        ilap_follow_node(&s.flows, s.node);
        if (!is(&s, ILAP_CONVOLUTIONS) && !is(&s, ILAP_POOLS)) continue;
        /* Its window must fit at least once. */
        ilap_flow slid = {0};
        ilap_follow_shape(&s.flows, s.node, &slid);
        for (size_t axis = 2; axis < slid.shape.count; axis++)
            need_at_least(slid.shape.items[axis], 1);
    }
    ilap_arena_free(&scratch);
}
