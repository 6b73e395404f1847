#include "formats/onnx_shapes.h"

#include "core/base/text.h"

static const char keeping_shape[] =
    " Identity Cast CastLike Abs Neg Relu LeakyRelu PRelu Sigmoid HardSigmoid HardSwish Tanh Gelu "
    "Erf Elu Clip Exp Log Sqrt Not Softmax CumSum Dropout BatchNormalization LayerNormalization "
    "InstanceNormalization QuantizeLinear DequantizeLinear DynamicQuantizeLinear ";

ilap_extent ilap_extent_at(const ilap_extents *extents, int64_t index) {
    int64_t count = (int64_t)extents->count;
    return index >= -count && index < count ? extents->items[(index + count) % count]
                                            : (ilap_extent){0};
}

const ilap_flow *ilap_weights_of(const ilap_flows *flows, const ilap_onnx_node *node) {
    return ilap_operand(flows, node, ilap_starts_with(node->op, "QLinear") ? 3 : 1);
}

static void append(ilap_extents *extents, ilap_extent extent) {
    if (extents->count == ILAP_FOLLOWED_RANK) *extents = (ilap_extents){0};
    if (extents->is_known) extents->items[extents->count++] = extent;
}

static void broadcast(const ilap_flow *a, const ilap_flow *b, ilap_flow *out) {
    const ilap_flow *larger = b->shape.is_known && (!b->shape.count || !b->depends) ? a : b;
    if (a->shape.is_known && b->shape.count > a->shape.count) larger = b;
    out->table = larger->table;
    if (!a->depends || !b->depends) out->same_shape = (a->depends ? a : b)->same_shape;
    if (!a->shape.is_known || !b->shape.is_known) return;
    out->shape.is_known = true;
    for (int64_t axis = -(int64_t)ILAP_MAX(a->shape.count, b->shape.count); axis < 0; axis++) {
        ilap_extent x = ilap_extent_at(&a->shape, axis), y = ilap_extent_at(&b->shape, axis);
        bool is_absent = -axis > (int64_t)a->shape.count;
        append(&out->shape, is_absent || y.size > 1 || (!x.port && y.port) ||
                                    (x.size == 1 && -axis <= (int64_t)b->shape.count)
                                ? y
                                : x);
    }
}

/* Whether this axis, of a tensor of this rank, is among the node's "axes". */
static bool is_listed(const ilap_flows *flows, const ilap_onnx_node *node, int64_t axis,
                      int64_t rank) {
    for (size_t i = 0; i < ILAP_FOLLOWED_RANK; i++) {
        int64_t listed = ilap_attribute_at(node, "axes", i, INT32_MAX);
        ilap_constant_at(ilap_operand(flows, node, 1), i, &listed);
        if (listed == axis || listed == axis - rank) return true;
    }
    return false;
}

static ilap_extents squeeze(const ilap_flows *flows, const ilap_onnx_node *node,
                            const ilap_extents *in) {
    size_t listed =
        ilap_attribute_of(node, "axes")->numbers.count +
        (ilap_operand(flows, node, 1)->numbers ? ilap_operand(flows, node, 1)->sizes.count : 0);
    bool adds = ilap_op_is(node, " Unsqueeze ");
    ilap_extents out = {listed > 0};
    int64_t rank = (int64_t)(in->count + (adds ? listed : 0)), next = 0;
    for (int64_t axis = 0; axis < rank; axis++)
        if (!is_listed(flows, node, axis, rank))
            append(&out, ilap_extent_at(in, adds ? next++ : axis));
        else if (adds)
            append(&out, (ilap_extent){1});
    return out;
}

static ilap_extents gather(const ilap_extents *data, const ilap_extents *index, int64_t axis) {
    ilap_extents out = {index->is_known};
    for (size_t i = 0; i < data->count; i++)
        if ((int64_t)i != (axis < 0 ? axis + (int64_t)data->count : axis))
            append(&out, data->items[i]);
        else
            for (size_t j = 0; j < index->count; j++) append(&out, index->items[j]);
    return out;
}

/* n positions of a window need (n - 1) * stride + window values, less the padding. */
static ilap_extents slide(const ilap_flows *flows, const ilap_onnx_node *node, ilap_extents shape) {
    const ilap_extents *weights = &ilap_weights_of(flows, node)->shape;
    const ilap_strings *padding = &ilap_attribute_of(node, "auto_pad")->texts;
    bool pads_to_fit = padding->count && ilap_starts_with(padding->items[0], "SAME");
    if (ilap_op_is(node, ILAP_CONVOLUTIONS)) shape.items[1] = ilap_extent_at(weights, 0);
    for (size_t i = 0; i + 2 < shape.count; i++) {
        ilap_extent *e = &shape.items[i + 2];
        int64_t kernel = ilap_attribute_at(node, "kernel_shape", i,
                                           ilap_extent_at(weights, (int64_t)i + 2).size);
        double stride = (double)ilap_attribute_at(node, "strides", i, 1),
               window = (double)((kernel - 1) * ilap_attribute_at(node, "dilations", i, 1) + 1 -
                                 ilap_attribute_at(node, "pads", i, 0) -
                                 ilap_attribute_at(node, "pads", i + shape.count - 2, 0));
        if (pads_to_fit) window = 1;
        *e = kernel > 0 && stride > 0 ? (ilap_extent){0, e->port, e->axis, e->scale * stride,
                                                      e->offset + e->scale * (window - stride)}
                                      : (ilap_extent){0};
    }
    return shape;
}

static ilap_extents pad(const ilap_flows *flows, const ilap_onnx_node *node, ilap_extents shape) {
    for (size_t axis = 0; axis < shape.count; axis++) {
        int64_t before = ilap_attribute_at(node, "pads", axis, -1),
                after = ilap_attribute_at(node, "pads", axis + shape.count, -1);
        ilap_constant_at(ilap_operand(flows, node, 1), axis, &before);
        ilap_constant_at(ilap_operand(flows, node, 1), axis + shape.count, &after);
        ilap_extent *e = &shape.items[axis];
        e->offset -= e->scale * (double)(before + after);
        if (before || after) e->size = 0;
        if (before < 0 || after < 0) *e = (ilap_extent){0};
    }
    return shape;
}

bool ilap_sliced_axis(const ilap_flows *flows, const ilap_onnx_node *node, size_t index,
                      int64_t *axis) {
    *axis = (int64_t)index;
    return node->inputs.count == 3 || ilap_constant_at(ilap_operand(flows, node, 3), index, axis);
}

static ilap_extents slice(const ilap_flows *flows, const ilap_onnx_node *node, ilap_extents shape) {
    const ilap_extents *ends = &ilap_operand(flows, node, 2)->sizes;
    int64_t rank = (int64_t)shape.count, axis, start;
    if (!ends->is_known) return (ilap_extents){true, shape.count};
    for (size_t i = 0; i < ends->count; i++) {
        if (!ilap_sliced_axis(flows, node, i, &axis) || axis < -rank || axis >= rank)
            return (ilap_extents){true, shape.count};
        bool is_prefix = ilap_constant_at(ilap_operand(flows, node, 1), i, &start) && !start &&
                         ends->items[i].port;
        shape.items[(axis + rank) % rank] = is_prefix ? ends->items[i] : (ilap_extent){0};
    }
    return shape;
}

void ilap_follow_shape(const ilap_flows *flows, const ilap_onnx_node *node, ilap_flow *out) {
    const ilap_flow *first = ilap_operand(flows, node, 0), *second = ilap_operand(flows, node, 1);
    const ilap_extents *in = &first->shape;
    out->table = first->table;
    if (ilap_op_is(node, keeping_shape)) {
        out->shape = *in;
        out->same_shape = first->same_shape;
    } else if (ilap_op_is(node, ILAP_ARITHMETIC)) {
        broadcast(first, second, out);
    } else if (ilap_op_is(node, " Reshape ")) {
        out->shape = second->sizes;
    } else if (ilap_op_is(node, " Range ")) {
        out->shape = (ilap_extents){true, 1};
    } else if (!in->is_known) {
        return;
    } else if (ilap_op_is(node, " Transpose ")) {
        out->shape.is_known = true;
        for (size_t axis = 0; axis < in->count; axis++)
            append(&out->shape,
                   ilap_extent_at(in, ilap_attribute_at(node, "perm", axis, -1 - (int64_t)axis)));
    } else if (ilap_op_is(node, " Squeeze Unsqueeze ")) {
        out->shape = squeeze(flows, node, in);
    } else if (ilap_op_is(node, " Gather ")) {
        out->shape = gather(in, &second->shape, ilap_attribute_at(node, "axis", 0, 0));
    } else if (ilap_op_is(node, ILAP_CONVOLUTIONS) || ilap_op_is(node, ILAP_POOLS)) {
        out->shape = slide(flows, node, *in);
    } else if (ilap_op_is(node, " Pad ")) {
        out->shape = pad(flows, node, *in);
    } else if (ilap_op_is(node, " Slice ")) {
        out->shape = slice(flows, node, *in);
    } else if (ilap_op_is(node, ILAP_PRODUCTS) && in->count >= 2 &&
               ilap_weights_of(flows, node)->shape.count == 2) {
        out->shape = *in;
        out->shape.items[in->count - 1] = ilap_weights_of(flows, node)->shape.items[1];
    }
}
