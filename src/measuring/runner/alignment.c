#include "measuring/runner/alignment.h"

#include "core/base/text.h"
#include "core/tensor/compare.h"
#include "core/tensor/layout.h"

/* Trying every pair costs the square of this. */
enum { MOST_TO_PAIR_BY_VALUE = 32 };

static const ilap_port *port_of(const ilap_signature *signature, const char *name) {
    for (size_t i = 0; signature && i < signature->outputs.count; i++)
        if (ilap_port_is_named(&signature->outputs.items[i], name))
            return &signature->outputs.items[i];
    return NULL;
}

static bool is_quantized(const ilap_port *port, const ilap_tensor *tensor) {
    return port && port->quantization.scale > 0 && port->type == tensor->type;
}

static ilap_tensors as_reals(ilap_arena *arena, const ilap_signature *signature,
                             const ilap_tensors *tensors) {
    ilap_tensors reals = {0};
    ILAP_EACH (tensor, tensors) {
        const ilap_port *port =
            ilap_is_integer_type(tensor->type) ? port_of(signature, tensor->name) : NULL;
        ILAP_PUSH(arena, &reals,
                  is_quantized(port, tensor) ? ilap_dequantize(arena, tensor, port->quantization)
                                             : *tensor);
    }
    return reals;
}

static bool has_narrow_integers(const ilap_tensors *tensors) {
    ILAP_EACH (tensor, tensors)
        if (ilap_is_integer_type(tensor->type) && ilap_type_of(tensor->type)->size <= 2)
            return true;
    return false;
}

static ilap_tensor in_layout_of(ilap_arena *arena, const ilap_tensor *reference,
                                const ilap_tensor *output) {
    ilap_reorder reorder;
    ilap_tensor moved = *output;
    if (output->type == ILAP_STRING || !ilap_is_same_but_for_layout(reference, output))
        return moved;
    if (ilap_find_reorder(output, reference, &reorder))
        return ilap_reorder_tensor(arena, output, reorder);
    moved.rank = reference->rank;
    for (size_t axis = 0; axis < moved.rank; axis++) moved.shape[axis] = reference->shape[axis];
    return moved;
}

static bool is_like(const ilap_tensor *reference, const ilap_tensor *output, double *error) {
    ilap_arena scratch = {0};
    ilap_tensor moved = in_layout_of(&scratch, reference, output);
    ilap_difference difference = ilap_compare_tensors(reference, &moved, (ilap_tolerance){0});
    ilap_arena_free(&scratch);
    *error = difference.relative_error;
    return difference.likeness <= ILAP_CLOSE;
}

/* Among outputs of one shape that were all renamed, only their values tell which is which. Two
 * trade places where that brings both close to their references, and closer than they were. */
static void pair_by_value(const ilap_tensors *references, const ilap_tensor **pairs,
                          bool *has_moved) {
    for (size_t i = 0; i < references->count; i++)
        for (size_t j = 0; j < references->count; j++) {
            const ilap_tensor *a = &references->items[i], *b = &references->items[j],
                              *held = pairs[i];
            if (i == j || !held || !pairs[j] || ilap_equal(a->name, held->name) ||
                ilap_equal(b->name, pairs[j]->name) || !ilap_same_shape(a, b))
                continue;
            double now, then;
            bool was_like = is_like(a, held, &now);
            if (!is_like(a, pairs[j], &then) || (was_like && !(then < now / 2))) continue;
            pairs[i] = pairs[j];
            pairs[j] = held;
            has_moved[i] = has_moved[j] = true;
        }
}

/* An engine may give an output by either of the names that its file has for it. */
static void take_known_names(const ilap_signature *own, ilap_tensors *outputs,
                             const ilap_signature *theirs, const ilap_tensors *references) {
    ILAP_EACH (output, outputs) {
        const ilap_port *port =
            ilap_find_tensor(references, output->name) ? NULL : port_of(own, output->name);
        for (size_t i = 0; port && i < references->count; i++) {
            const char *name = references->items[i].name;
            const ilap_port *other = port_of(theirs, name);
            if (ilap_find_tensor(outputs, name) ||
                !(ilap_port_is_named(port, name) ||
                  (other && (ilap_port_is_named(port, other->alias) ||
                             ilap_port_is_named(port, other->name)))))
                continue;
            output->name = name;
            break;
        }
    }
}

static void describe(ilap_arena *arena, const ilap_tensor *reference, const ilap_tensor *output,
                     bool is_by_value, bool is_scaled, ilap_strings *matched) {
    ilap_strings ways = {0};
    if (is_by_value) ILAP_PUSH(arena, &ways, "by its values");
    if (is_scaled) ILAP_PUSH(arena, &ways, "through its scale");
    if (!ilap_same_shape(reference, output) && ilap_is_same_but_for_layout(reference, output))
        ILAP_PUSH(arena, &ways,
                  ilap_format(arena, "from the layout %s",
                              ilap_format_shape(arena, output->shape, output->rank)));
    if (ways.count)
        ILAP_PUSH(arena, matched,
                  ilap_format(arena, "the output %s is compared%s%s %s", output->name,
                              ilap_equal(output->name, reference->name) ? "" : " with ",
                              ilap_equal(output->name, reference->name) ? "" : reference->name,
                              ilap_join(arena, &ways, " and ")));
}

ilap_alignment ilap_align_outputs(ilap_arena *arena, const ilap_signature *own,
                                  const ilap_tensors *outputs, const ilap_signature *theirs,
                                  const ilap_tensors *references, bool formats_differ) {
    bool are_models = own->is_declared && (!theirs || theirs->is_declared);
    /* A target, or a file, may hold the very integers that a quantized model gives. */
    bool are_raw =
        (!are_models || !theirs) && has_narrow_integers(outputs) && has_narrow_integers(references);
    ilap_alignment aligned = {as_reals(arena, are_raw ? NULL : own, outputs),
                              as_reals(arena, are_raw ? NULL : theirs, references)};
    if (!are_models) return aligned;
    take_known_names(own, &aligned.outputs, theirs, references);
    const ilap_tensor **pairs = ilap_pair_tensors(arena, &aligned.references, &aligned.outputs);
    bool *has_moved = ILAP_NEW(arena, bool, references->count);
    if (formats_differ && references->count <= MOST_TO_PAIR_BY_VALUE)
        pair_by_value(&aligned.references, pairs, has_moved);
    for (size_t i = 0; i < references->count; i++) {
        if (!pairs[i] || !aligned.outputs.items) continue;
        size_t index = ILAP_INDEX(pairs[i], &aligned.outputs);
        const ilap_tensor *reference = &aligned.references.items[i];
        ilap_tensor *output = &aligned.outputs.items[index];
        describe(arena, reference, &outputs->items[index], has_moved[i],
                 output->type != outputs->items[index].type, &aligned.matched);
        if (theirs) *output = in_layout_of(arena, reference, output);
        if (has_moved[i]) output->name = reference->name;
    }
    return aligned;
}
