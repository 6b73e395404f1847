#include "buffers.h"

#include <stdlib.h>
#include <string.h>

#define NO_SIGNATURE "LiteRT cannot read the model's signature"

static bool find_signature(LiteRtModel model, size_t *index, LiteRtSignature *signature) {
    for (const char *key;; ++*index) {
        if (!lrt_check(lrt.LiteRtGetModelSignature(model, *index, signature), NO_SIGNATURE) ||
            !lrt_check(lrt.LiteRtGetSignatureKey(*signature, &key), NO_SIGNATURE))
            return false;
        if (!*setting("entry") || setting_is("entry", key)) return true;
    }
}

static bool read_side(LiteRtSignature signature, bool is_input, lrt_side *side) {
    size_t count;
    if (!lrt_check((is_input ? lrt.LiteRtGetNumSignatureInputs
                             : lrt.LiteRtGetNumSignatureOutputs)(signature, &count),
                   NO_SIGNATURE))
        return false;
    *side = (lrt_side){count, (const char **)allocate(count, sizeof(char *)),
                       allocate(count, sizeof *side->types),
                       (LiteRtTensorBuffer *)allocate(count, sizeof(void *))};
    for (size_t i = 0; i < count; i++) {
        LiteRtTensor tensor;
        if (!lrt_check((is_input ? lrt.LiteRtGetSignatureInputName
                                 : lrt.LiteRtGetSignatureOutputName)(signature, i, &side->names[i]),
                       NO_SIGNATURE) ||
            !lrt_check((is_input
                            ? lrt.LiteRtGetSignatureInputTensorByIndex
                            : lrt.LiteRtGetSignatureOutputTensorByIndex)(signature, i, &tensor),
                       NO_SIGNATURE) ||
            !lrt_check(lrt.LiteRtGetRankedTensorType(tensor, &side->types[i]), NO_SIGNATURE))
            return false;
    }
    return true;
}

bool lrt_open_buffers(LiteRtModel model, LiteRtCompiledModel compiled, lrt_buffers *buffers) {
    LiteRtSignature signature;
    buffers->compiled = compiled;
    return find_signature(model, &buffers->signature, &signature) &&
           read_side(signature, true, &buffers->inputs) &&
           read_side(signature, false, &buffers->outputs);
}

static void destroy_buffers(const lrt_side *side) {
    for (size_t i = 0; i < side->count; i++) {
        if (side->buffers[i]) lrt.LiteRtDestroyTensorBuffer(side->buffers[i]);
        side->buffers[i] = NULL;
    }
}

static void close_side(const lrt_side *side) {
    destroy_buffers(side);
    free((void *)side->names);
    free(side->types);
    free((void *)side->buffers);
}

void lrt_close_buffers(lrt_buffers *buffers) {
    close_side(&buffers->inputs);
    close_side(&buffers->outputs);
}

/* NULL after telling the host that there is none. */
static const ilap_tensor *input_for(const lrt_side *side, size_t index, const ilap_tensor *inputs,
                                    size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(inputs[i].name, side->names[index]) == 0) return &inputs[i];
    fail(NULL, "LiteRT wants an input '%s', which the file does not declare", side->names[index]);
    return NULL;
}

static bool has_shape(const LiteRtLayout *layout, const ilap_tensor *tensor) {
    bool is_same = layout->rank == tensor->rank;
    for (size_t axis = 0; is_same && axis < tensor->rank; axis++)
        is_same = layout->dimensions[axis] == tensor->shape[axis];
    return is_same;
}

bool lrt_has_shapes(const lrt_buffers *buffers, const ilap_tensor *inputs, size_t count) {
    const lrt_side *side = &buffers->inputs;
    for (size_t i = 0; i < side->count; i++) {
        const ilap_tensor *input = input_for(side, i, inputs, count);
        if (!input || !has_shape(&side->types[i].layout, input)) return false;
    }
    return buffers->outputs.count && buffers->outputs.buffers[0];
}

static bool resize_input(const lrt_buffers *buffers, size_t index, const ilap_tensor *input) {
    LiteRtLayout *layout = &buffers->inputs.types[index].layout, current;
    if (input->type == ILAP_STRING || input->rank != layout->rank)
        return fail(
            NULL, "LiteRT's C interface cannot take '%s', which is text or has too many dimensions",
            input->name);
    if (!lrt_check(lrt.LiteRtGetCompiledModelInputTensorLayout(buffers->compiled,
                                                               buffers->signature, index, &current),
                   NO_SIGNATURE))
        return false;
    for (size_t axis = 0; axis < input->rank; axis++) {
        if (input->shape[axis] > INT32_MAX)
            return fail(NULL, "'%s' is too long for LiteRT", input->name);
        layout->dimensions[axis] = (int32_t)input->shape[axis];
    }
    return has_shape(&current, input) || lrt_check(lrt.LiteRtCompiledModelResizeInputTensor(
                                                       buffers->compiled, buffers->signature, index,
                                                       layout->dimensions, input->rank),
                                                   "LiteRT cannot give an input its shape");
}

static bool make_buffers(const lrt_buffers *buffers, const lrt_side *side) {
    const char *failure = "LiteRT cannot make a buffer";
    for (size_t i = 0; i < side->count; i++) {
        LiteRtTensorBufferRequirements needs;
        if (!lrt_check((side == &buffers->inputs
                            ? lrt.LiteRtGetCompiledModelInputBufferRequirements
                            : lrt.LiteRtGetCompiledModelOutputBufferRequirements)(
                           buffers->compiled, buffers->signature, i, &needs),
                       failure) ||
            !lrt_check(lrt.LiteRtCreateManagedTensorBufferFromRequirements(
                           lrt.environment, &side->types[i], needs, &side->buffers[i]),
                       failure))
            return false;
    }
    return true;
}

static bool learn_output_shapes(const lrt_buffers *buffers) {
    const lrt_side *side = &buffers->outputs;
    LiteRtLayout *layouts = allocate(side->count, sizeof *layouts);
    bool is_known =
        lrt_check(lrt.LiteRtGetCompiledModelOutputTensorLayouts(
                      buffers->compiled, buffers->signature, side->count, layouts, true),
                  "LiteRT cannot prepare the model for its inputs");
    for (size_t i = 0; is_known && i < side->count; i++) side->types[i].layout = layouts[i];
    free(layouts);
    return is_known;
}

bool lrt_resize(lrt_buffers *buffers, const ilap_tensor *inputs, size_t count) {
    for (size_t i = 0; i < buffers->inputs.count; i++) {
        const ilap_tensor *input = input_for(&buffers->inputs, i, inputs, count);
        if (!input || !resize_input(buffers, i, input)) return false;
    }
    if (!learn_output_shapes(buffers)) return false;
    destroy_buffers(&buffers->inputs);
    destroy_buffers(&buffers->outputs);
    return make_buffers(buffers, &buffers->inputs) && make_buffers(buffers, &buffers->outputs);
}

bool lrt_write_inputs(const lrt_buffers *buffers, const ilap_tensor *inputs, size_t count) {
    const char *failure = "LiteRT cannot take an input";
    for (size_t i = 0; i < buffers->inputs.count; i++) {
        const ilap_tensor *input = input_for(&buffers->inputs, i, inputs, count);
        LiteRtTensorBuffer buffer = buffers->inputs.buffers[i];
        size_t size;
        void *data;
        if (!input || !lrt_check(lrt.LiteRtGetTensorBufferPackedSize(buffer, &size), failure))
            return false;
        if (size != input->size_bytes)
            return fail(NULL, "%s: it has room for %zu bytes of '%s', not %zu", failure, size,
                        input->name, input->size_bytes);
        if (!lrt_check(lrt.LiteRtLockTensorBuffer(buffer, &data, LRT_WRITE), failure)) return false;
        memcpy(data, input->data, size);
        if (!lrt_check(lrt.LiteRtUnlockTensorBuffer(buffer), failure)) return false;
    }
    return true;
}

static bool is_host_memory(LiteRtTensorBuffer buffer) {
    unsigned type;
    return lrt.LiteRtGetTensorBufferType(buffer, &type) == 0 && type == LRT_HOST_MEMORY;
}

bool lrt_uses_host_memory(const lrt_side *side) {
    for (size_t i = 0; i < side->count; i++)
        if (is_host_memory(side->buffers[i])) return true;
    return false;
}

/* Reading one back waits for all the writes before it. */
bool lrt_await_inputs(const lrt_buffers *buffers) {
    const char *failure = "LiteRT cannot take an input";
    for (size_t i = buffers->inputs.count; i-- > 0;) {
        LiteRtTensorBuffer buffer = buffers->inputs.buffers[i];
        void *data;
        if (is_host_memory(buffer)) continue;
        return lrt_check(lrt.LiteRtLockTensorBuffer(buffer, &data, LRT_READ), failure) &&
               lrt_check(lrt.LiteRtUnlockTensorBuffer(buffer), failure);
    }
    return true;
}

static ilap_tensor as_tensor(const char *name, const LiteRtRankedTensorType *type, void *data,
                             size_t size) {
    ilap_tensor output = {name, .rank = type->layout.rank, .data = data, .size_bytes = size};
#define TAKE_TYPE(ours, theirs, value)                                                             \
    if (type->element_type == (value)) output.type = (ours);
    LRT_TYPES(TAKE_TYPE)
    for (size_t axis = 0; axis < output.rank; axis++)
        output.shape[axis] = type->layout.dimensions[axis];
    return output;
}

bool lrt_fetch_outputs(const lrt_buffers *buffers, lrt_output_user *use, void *context) {
    const char *failure = "LiteRT cannot give an output";
    const lrt_side *side = &buffers->outputs;
    for (size_t i = 0; i < side->count; i++) {
        size_t size;
        void *data;
        if (!lrt_check(lrt.LiteRtGetTensorBufferPackedSize(side->buffers[i], &size), failure) ||
            !lrt_check(lrt.LiteRtLockTensorBuffer(side->buffers[i], &data, LRT_READ), failure))
            return false;
        ilap_tensor output = as_tensor(side->names[i], &side->types[i], data, size);
        if (use) use(&output, context);
        if (!lrt_check(lrt.LiteRtUnlockTensorBuffer(side->buffers[i]), failure)) return false;
    }
    return true;
}
