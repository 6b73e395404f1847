#include "formats/onnx_lookups.h"

#include <string.h>

/* The comparisons of names that one search may make. */
enum { LEAST_EFFORT = 10000000, EFFORT_PER_NODE = 200 };

/* A tensor whose values are the input's plus `offset`. */
typedef struct {
    const char *name;
    int64_t offset;
} carrier;

typedef struct {
    ilap_arena *arena;
    const ilap_onnx_graph *graph;
    ILAP_LIST(carrier) carriers;
    ilap_index_limit limit;
    int64_t effort; /* names that may still be compared */
} search;

static bool is_one_of(const char *op, const char *ops) {
    size_t length = strlen(op);
    for (const char *at = ops; length && (at = strstr(at, op)); at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static const char *input_of(const ilap_onnx_node *node, size_t index) {
    return index < node->inputs.count ? node->inputs.items[index] : "";
}

static const carrier *carried(search *s, const ilap_onnx_node *node, size_t index) {
    ILAP_EACH (known, &s->carriers) {
        if (s->effort-- <= 0) break;
        if (*known->name && strcmp(known->name, input_of(node, index)) == 0) return known;
    }
    return NULL;
}

static const ilap_tensor *find_constant(search *s, const char *name) {
    s->effort -= (int64_t)s->graph->constants.count;
    return ilap_find_tensor(&s->graph->constants, name);
}

/* The constant that a tensor is made from by some of these steps. */
static const ilap_tensor *constant_behind(search *s, const char *name, const char *steps,
                                          bool *transposed) {
    const ilap_onnx_graph *graph = s->graph;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        if (s->effort-- <= 0) return NULL;
        const ilap_onnx_node *node = &graph->nodes.items[i];
        if (!node->outputs.count || strcmp(node->outputs.items[0], name) != 0 ||
            !is_one_of(node->op, steps))
            continue;
        /* Of a product's two sides, a lone scale is not the table. */
        const ilap_tensor *first = find_constant(s, input_of(node, 0));
        name = input_of(node, first && first->rank == 0 && is_one_of(node->op, " Mul Add "));
        *transposed ^= strcmp(node->op, "Transpose") == 0;
    }
    return *name ? find_constant(s, name) : NULL;
}

static bool read_scalar(search *s, const char *name, int64_t *value) {
    bool transposed = false;
    const ilap_tensor *constant = constant_behind(s, name, " Identity Cast ", &transposed);
    if (!constant || !constant->data || ilap_element_count(constant) != 1) return false;
    ilap_number number = ilap_get_value(constant, 0);
    if (number.magnitude > INT32_MAX) return false;
    *value = (int64_t)number.real;
    return true;
}

static void tighten(search *s, const carrier *index, int64_t rows, const char *table) {
    if (!index || rows <= 0 || rows > INT64_MAX / 2) return;
    int64_t count = rows - index->offset;
    if (count > 0 && (!s->limit.count || count < s->limit.count))
        s->limit = (ilap_index_limit){count, table};
}

static void look_up(search *s, const ilap_onnx_node *node, size_t index_at, size_t table_at,
                    int64_t axis) {
    const carrier *index = carried(s, node, index_at);
    if (!index) return;
    bool transposed = false;
    const ilap_tensor *table = constant_behind(
        s, input_of(node, table_at),
        " Identity Cast CastLike DequantizeLinear QuantizeLinear Mul Div Add Sub Transpose ",
        &transposed);
    const ilap_port *fed = ilap_find_port(s->graph->inputs, input_of(node, table_at));
    int64_t rank = table ? (int64_t)table->rank : fed ? (int64_t)fed->rank : 0;
    if (axis < -rank || axis >= rank) return;
    if (axis < 0) axis += rank;
    if (table && transposed && rank != 2) return;
    if (table && transposed) axis = 1 - axis;
    if (table) tighten(s, index, table->shape[axis], table->name);
    if (!table && fed) tighten(s, index, fed->dims[axis].size, fed->name);
}

static void note_lookups(search *s, const ilap_onnx_node *node) {
    int64_t depth;
    if (is_one_of(node->op, " Gather GatherElements GatherBlockQuantized "))
        look_up(s, node, 1, 0, node->axis);
    if (strcmp(node->op, "OneHot") == 0 && carried(s, node, 0) &&
        read_scalar(s, input_of(node, 1), &depth))
        tighten(s, carried(s, node, 0), depth, input_of(node, 1));
    /* An optimiser fuses a transformer's three lookups into one of these. */
    if (is_one_of(node->op, " EmbedLayerNormalization QEmbedLayerNormalization ")) {
        look_up(s, node, 0, 2, 0);
        look_up(s, node, 1, 4, 0);
    }
}

/* Whether the node's outputs hold the input's values, and with what offset. */
static bool passes_on(search *s, const ilap_onnx_node *node, int64_t *offset) {
    static const char from_first[] =
        " Identity Cast CastLike Reshape Flatten Squeeze Unsqueeze Transpose Slice Split "
        "Expand Tile Pad Clip Abs Gather GatherND Compress ";
    bool adds = strcmp(node->op, "Add") == 0, shifts = adds || strcmp(node->op, "Sub") == 0;
    for (size_t i = 0; i < node->inputs.count; i++) {
        const carrier *source = carried(s, node, i);
        int64_t shift = 0;
        if (!source) continue;
        if ((i == 0 && is_one_of(node->op, from_first)) ||
            is_one_of(node->op, " Concat Min Max ") || (i > 0 && strcmp(node->op, "Where") == 0) ||
            (shifts && i <= (size_t)adds && read_scalar(s, input_of(node, 1 - i), &shift))) {
            *offset = source->offset + (adds ? shift : -shift);
            return true;
        }
    }
    return false;
}

ilap_index_limit ilap_find_onnx_limit(ilap_arena *arena, const void *onnx_graph,
                                      const char *input) {
    const ilap_onnx_graph *graph = onnx_graph;
    /* Lookups come early in a graph, so a bound on the search loses none that matter. */
    size_t size = graph->nodes.count + graph->constants.count;
    search s = {
        .arena = arena, .graph = graph, .effort = LEAST_EFFORT + EFFORT_PER_NODE * (int64_t)size};
    ILAP_PUSH(arena, &s.carriers, {input, 0});
    ILAP_EACH (node, &graph->nodes) {
        int64_t offset;
        note_lookups(&s, node);
        if (s.effort <= 0) break;
        if (!passes_on(&s, node, &offset)) continue;
        /* A negative index counts from the end, so a value lowered below zero stays valid. */
        ILAP_EACH (output, &node->outputs)
            ILAP_PUSH(arena, &s.carriers, {*output, ILAP_MAX(offset, 0)});
    }
    return s.limit;
}
