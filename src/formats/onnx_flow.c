#include "formats/onnx_flow.h"

#include <string.h>

#include "core/base/random.h"

static ilap_flow **slot_for(const ilap_flows *flows, const char *name) {
    ilap_random hash = ilap_random_stream(0, name);
    size_t at = ilap_random_below(&hash, flows->capacity);
    while (flows->slots[at] && strcmp(flows->slots[at]->name, name) != 0)
        at = (at + 1) % flows->capacity;
    return &flows->slots[at];
}

void ilap_keep_flow(ilap_flows *flows, const char *name, const ilap_flow *flow) {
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

ilap_input_set ilap_unite(ilap_flows *flows, ilap_input_set a, ilap_input_set b) {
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

ilap_extent ilap_known_extent(int64_t size) {
    return (ilap_extent){size > 0 && size <= INT32_MAX ? size : 0};
}

static ilap_flow flow_of_constant(const ilap_tensor *constant) {
    ilap_flow flow = {.table = constant->name, .numbers = constant->data ? constant : NULL};
    if (constant->rank <= ILAP_FOLLOWED_RANK) flow.shape = (ilap_extents){true, constant->rank};
    for (size_t axis = 0; axis < flow.shape.count; axis++)
        flow.shape.items[axis] = ilap_known_extent(constant->shape[axis]);
    if (flow.numbers && ilap_element_count(constant) <= ILAP_FOLLOWED_RANK)
        flow.sizes = (ilap_extents){true, ilap_element_count(constant)};
    int64_t value;
    for (size_t i = 0; i < flow.sizes.count; i++)
        if (ilap_constant_at(&flow, i, &value)) flow.sizes.items[i] = ilap_known_extent(value);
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
        flow.shape.items[axis] = port->dims[axis].size < 0
                                     ? (ilap_extent){0, port, axis, 1, 0}
                                     : ilap_known_extent(port->dims[axis].size);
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
        ilap_keep_flow(&flows, graph->constants.items[i].name, &flow);
    }
    ILAP_EACH (port, graph->inputs) {
        ilap_flow flow = flow_of_input(&flows, port);
        ilap_keep_flow(&flows, port->name, &flow);
    }
    return flows;
}
