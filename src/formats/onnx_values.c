#include "formats/onnx_values.h"

#include "formats/onnx_shapes.h"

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
        out->shift = moved->shift + shift;
        out->is_loose = moved->is_loose;
        out->sizes = moved->sizes;
        for (ilap_extent *e = out->sizes.items; e < out->sizes.items + out->sizes.count; e++) {
            e->offset -= e->scale * (double)shift;
            if (e->size) *e = ilap_known_extent(e->size + shift);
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
                      rearranged[] = " Transpose Expand Tile Pad ",
                      some_of_first[] = " Slice Split Clip Abs Gather GatherND Compress "
                                        "ArrayFeatureExtractor ";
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
            out->depends = ilap_unite(flows, out->depends, source->depends);
        if (ilap_op_is(node, " Concat Min Max ") ||
            (i ? ilap_op_is(node, " Where ")
               : ilap_op_is(node, all_of_first) || ilap_op_is(node, rearranged) ||
                     ilap_op_is(node, some_of_first))) {
            if (source->holds || !out->holds)
                out->shift = out->holds ? ILAP_MAX(out->shift, source->shift) : source->shift;
            out->holds = ilap_unite(flows, out->holds, source->holds);
            out->is_loose |= source->is_loose || ilap_op_is(node, some_of_first) ||
                             ilap_op_is(node, " Min Max Where ");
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
        ilap_keep_flow(flows, *name, &out);
        out = (ilap_flow){.holds = out.holds,
                          .shift = out.shift,
                          .is_loose = out.is_loose,
                          .depends = out.depends};
    }
}
