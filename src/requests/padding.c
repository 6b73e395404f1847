#include "requests/padding.h"

#include <string.h>

#include "inputs/roles.h"

static bool is_hidden(const ilap_tensor *mask, size_t index) {
    return ilap_get_value(mask, index).real == 0;
}

static void clear(const ilap_tensor *mask, ilap_tensor *output) {
    size_t rows = (size_t)mask->shape[0], length = (size_t)mask->shape[1], longest = 0;
    if (output->rank < 2 || output->type == ILAP_STRING || !output->size_bytes ||
        memcmp(output->shape, mask->shape, 2 * sizeof *mask->shape) != 0)
        return;
    for (size_t i = 0; i < rows * length; i++)
        if (!is_hidden(mask, i)) longest = ILAP_MAX(longest, i % length + 1);
    size_t each = output->size_bytes / rows / length;
    char *to = output->data;
    for (size_t i = 0; i < rows * length; i++) {
        if (i % length >= longest) continue;
        if (is_hidden(mask, i))
            memset(to, 0, each);
        else
            memmove(to, (char *)output->data + i * each, each);
        to += each;
    }
    output->shape[1] = (int64_t)longest;
    output->size_bytes = rows * longest * each;
}

/* An output of two dimensions may be an embedding that happens to be as wide as the text is long.
 */
static bool may_follow_positions(const ilap_feed *feed, const ilap_tensor *output,
                                 const ilap_input *mask) {
    const ilap_port *port = ilap_find_port(&feed->variant->model->signature.outputs, output->name);
    bool is_fixed = port && port->has_shape && port->rank > 1 && port->dims[1].size >= 0;
    return output->rank > 2 || (port && (!is_fixed || mask->port->dims[1].size >= 0));
}

void ilap_clear_padding(const ilap_feed *feed, size_t call, ilap_tensors *outputs) {
    if (!feed->traffic || !feed->traffic->path) return;
    ilap_arena scratch = {0};
    ilap_error ignored;
    ILAP_EACH (input, &feed->inputs) {
        if (ilap_role_of_input(input->port) != ILAP_INPUT_MASK || input->tensor.rank != 2 ||
            !ilap_is_integer_type(input->tensor.type))
            continue;
        const ilap_tensors *inputs = ilap_inputs_of_call(&scratch, feed->traffic, call, &ignored);
        ILAP_EACH (output, outputs)
            if (inputs && may_follow_positions(feed, output, input))
                clear(&inputs->items[ILAP_INDEX(input, &feed->inputs)], output);
        break;
    }
    ilap_arena_free(&scratch);
}
