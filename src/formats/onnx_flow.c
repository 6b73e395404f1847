#include "formats/onnx_flow.h"

#include <string.h>

#include "core/base/random.h"
#include "formats/onnx_shapes.h"

static ilap_flow **slot_for(const ilap_flows *flows, const char *name) {
    ilap_random hash = ilap_random_stream(0, name);
    size_t at = ilap_random_below(&hash, flows->capacity);
    while (flows->slots[at] && strcmp(flows->slots[at]->name, name) != 0)
        at = (at + 1) % flows->capacity;
    return &flows->slots[at];
}

static void keep(ilap_flows *flows, const char *name, const ilap_flow *flow) {
    ilap_flow **slot = slot_for(flows, name);
    if (!*name) return;
    if (!*slot) *slot = ILAP_NEW(flows->arena, ilap_flow, 1);
    **slot = *flow;
    (*slot)->name = name;
}

const ilap_flow *ilap_operand(const ilap_flows *flows, const ilap_onnx_node *node, size_t index) {
    static const ilap_flow unknown;
    const ilap_flow *flow =
        index < node->inputs.count ? *slot_for(flows, node->inputs.items[index]) : NULL;
    return flow ? flow : &unknown;
}

static size_t set_words(const ilap_flows *flows) { return flows->inputs->count / 64 + 1; }

bool ilap_set_has(ilap_input_set set, size_t input) {
    return set && (set[input / 64] >> input % 64 & 1);
}

static ilap_input_set unite(ilap_flows *flows, ilap_input_set a, ilap_input_set b) {
    if (!a || !b) return a ? a : b;
    size_t words = set_words(flows), within = 0;
    while (within < words && !(b[within] & ~a[within])) within++;
    if (within == words) return a;
    uint64_t *both = ILAP_NEW(flows->arena, uint64_t, words);
    for (size_t i = 0; i < words; i++) both[i] = a[i] | b[i];
    return both;
}

bool ilap_constant_at(const ilap_flow *flow, size_t index, int64_t *value) {
    if (!flow->numbers || index >= ilap_element_count(flow->numbers)) return false;
    ilap_number number = ilap_get_value(flow->numbers, index);
    if (number.magnitude > INT32_MAX) return false;
    *value = (int64_t)number.real;
    return true;
}

static ilap_extent known_extent(int64_t size) {
    return (ilap_extent){size > 0 && size <= INT32_MAX ? size : 0};
}

static ilap_flow flow_of_constant(const ilap_tensor *constant) {
    ilap_flow flow = {.table = constant->name, .numbers = constant->data ? constant : NULL};
    if (constant->rank <= ILAP_FOLLOWED_RANK) flow.shape = (ilap_extents){true, constant->rank};
    for (size_t axis = 0; axis < flow.shape.count; axis++)
        flow.shape.items[axis] = known_extent(constant->shape[axis]);
    if (flow.numbers && ilap_element_count(constant) <= ILAP_FOLLOWED_RANK)
        flow.sizes = (ilap_extents){true, ilap_element_count(constant)};
    int64_t value;
    for (size_t i = 0; i < flow.sizes.count; i++)
        if (ilap_constant_at(&flow, i, &value)) flow.sizes.items[i] = known_extent(value);
    return flow;
}

static ilap_flow flow_of_input(ilap_flows *flows, const ilap_port *port) {
    uint64_t *own = ILAP_NEW(flows->arena, uint64_t, set_words(flows));
    size_t index = ILAP_INDEX(port, flows->inputs);
    own[index / 64] = (uint64_t)1 << index % 64;
    ilap_flow flow = {.same_shape = port, .table = port->name, .holds = own, .depends = own};
    if (port->has_shape && port->rank <= ILAP_FOLLOWED_RANK)
        flow.shape = (ilap_extents){true, port->rank};
    for (size_t axis = 0; axis < flow.shape.count; axis++)
        flow.shape.items[axis] = port->dims[axis].size < 0 ? (ilap_extent){0, port, axis, 1, 0}
                                                           : known_extent(port->dims[axis].size);
    return flow;
}

ilap_flows ilap_start_flows(ilap_arena *arena, const ilap_onnx_graph *graph, size_t nodes) {
    size_t constants = ILAP_MIN(graph->constants.count, 2 * nodes + 1000),
           names = graph->inputs->count + constants;
    for (size_t i = 0; i < nodes; i++) names += graph->nodes.items[i].outputs.count;
    ilap_flows flows = {arena, graph->inputs, ILAP_NEW(arena, ilap_flow *, 2 * names + 1),
                        2 * names + 1};
    for (size_t i = 0; i < constants; i++) {
        ilap_flow flow = flow_of_constant(&graph->constants.items[i]);
        keep(&flows, graph->constants.items[i].name, &flow);
    }
    ILAP_EACH (port, graph->inputs) {
        ilap_flow flow = flow_of_input(&flows, port);
        keep(&flows, port->name, &flow);
    }
    return flows;
}

/* Adding a constant to values, or to sizes. */
static void follow_shift(const ilap_flows *flows, const ilap_onnx_node *node, ilap_flow *out) {
    bool adds = ilap_op_is(node, " Add ");
    for (size_t side = 0; side <= (size_t)adds; side++) {
        const ilap_flow *moved = ilap_operand(flows, node, side),
                        *by = ilap_operand(flows, node, 1 - side);
        int64_t shift;
        if (!ilap_constant_at(by, 0, &shift) || ilap_element_count(by->numbers) != 1) continue;
        if (!adds) shift = -shift;
        out->holds = moved->holds;
        out->counts_to = moved->counts_to;
        /* A negative index counts from the end, so a value lowered below zero stays valid. */
        out->shift = ILAP_MAX(moved->shift + shift, 0);
        out->sizes = moved->sizes;
        for (ilap_extent *e = out->sizes.items; e < out->sizes.items + out->sizes.count; e++) {
            e->offset -= e->scale * (double)shift;
            if (e->size) *e = known_extent(e->size + shift);
        }
        if (!moved->numbers) return;
    }
}

static void follow_sizes(const ilap_flows *flows, const ilap_onnx_node *node, ilap_flow *out) {
    const ilap_flow *first = ilap_operand(flows, node, 0);
    int64_t index;
    if (ilap_op_is(node, " Shape ") && first->shape.is_known) {
        int64_t rank = (int64_t)first->shape.count, start = ilap_attribute_at(node, "start", 0, 0),
                end = ilap_attribute_at(node, "end", 0, rank);
        out->sizes.is_known = true;
        for (int64_t axis = 0; axis < rank; axis++)
            if (axis >= (start < 0 ? start + rank : start) && axis < (end < 0 ? end + rank : end))
                out->sizes.items[out->sizes.count++] = first->shape.items[axis];
    } else if (ilap_op_is(node, " Gather ") && ilap_operand(flows, node, 1)->sizes.count == 1 &&
               ilap_constant_at(ilap_operand(flows, node, 1), 0, &index)) {
        out->sizes = (ilap_extents){true, 1, {ilap_extent_at(&first->sizes, index)}};
    } else if (ilap_op_is(node, " Concat ")) {
        ilap_extents all = {true};
        for (size_t i = 0; i < node->inputs.count; i++) {
            const ilap_extents *more = &ilap_operand(flows, node, i)->sizes;
            if (!more->is_known || all.count + more->count > ILAP_FOLLOWED_RANK) return;
            for (size_t j = 0; j < more->count; j++) all.items[all.count++] = more->items[j];
        }
        out->sizes = all;
    } else if (ilap_op_is(node, " Range ") && ilap_constant_at(first, 0, &index) &&
               ilap_operand(flows, node, 2)->sizes.items[0].size == 1) {
        out->counts_to = ilap_operand(flows, node, 1)->sizes.items[0];
    }
}

static void follow_values(ilap_flows *flows, const ilap_onnx_node *node, ilap_flow *out) {
    static const char all_of_first[] = " Identity Cast CastLike Reshape Flatten Squeeze Unsqueeze ",
                      some_of_first[] = " Transpose Slice Split Expand Tile Pad Clip Abs Gather "
                                        "GatherND Compress ArrayFeatureExtractor ";
    const ilap_flow *first = ilap_operand(flows, node, 0);
    if (ilap_op_is(node, all_of_first)) {
        out->numbers = first->numbers;
        out->sizes = first->sizes;
    }
    if (ilap_op_is(node, all_of_first) || ilap_op_is(node, " Expand Tile "))
        out->counts_to = first->counts_to;
    for (size_t i = 0; i < node->inputs.count; i++) {
        const ilap_flow *source = ilap_operand(flows, node, i);
        if (!ilap_op_is(node, " Shape Size "))
            out->depends = unite(flows, out->depends, source->depends);
        if (ilap_op_is(node, " Concat Min Max ") ||
            (i ? ilap_op_is(node, " Where ")
               : ilap_op_is(node, all_of_first) || ilap_op_is(node, some_of_first))) {
            out->holds = unite(flows, out->holds, source->holds);
            out->shift = ILAP_MAX(out->shift, source->shift);
        }
    }
    if (ilap_op_is(node, " Add Sub ")) follow_shift(flows, node, out);
    follow_sizes(flows, node, out);
}

void ilap_follow_node(ilap_flows *flows, const ilap_onnx_node *node) {
    if (ilap_op_is(node, " Constant ")) return;
    ilap_flow out = {0};
    follow_values(flows, node, &out);
    ilap_follow_shape(flows, node, &out);
    ILAP_EACH (name, &node->outputs) {
        keep(flows, *name, &out);
        out = (ilap_flow){.holds = out.holds, .shift = out.shift, .depends = out.depends};
    }
}
