#include "inputs/feed.h"

#include <string.h>

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

ilap_input *ilap_find_input(const ilap_feed *feed, const char *key) {
    ILAP_EACH (input, &feed->inputs)
        if (strcmp(input->key, key) == 0) return input;
    return NULL;
}

ilap_input *ilap_input_named(const ilap_inputs *inputs, const char *name) {
    ILAP_EACH (input, inputs)
        if (ilap_equal(input->port->name, name)) return input;
    return NULL;
}

const ilap_assignment *ilap_setting_for(const ilap_feed *feed, const ilap_input *input,
                                        const ilap_setting *setting) {
    const ilap_assignment *own =
        ilap_lookup_key(&feed->variant->settings, setting, input->port->name);
    return own ? own : ilap_lookup_key(&feed->variant->settings, setting, input->key);
}

ilap_tensor ilap_tensor_to_send(ilap_arena *arena, const ilap_input *input) {
    const ilap_port *native = input->native;
    if (!native) return input->tensor;
    ilap_tensor tensor = ilap_reorder_tensor(arena, &input->tensor, input->reorder);
    return native->quantization.scale > 0
               ? ilap_quantize(arena, &tensor, native->type, native->quantization)
               : tensor;
}

bool ilap_convert_for(ilap_arena *arena, const ilap_input *input, ilap_tensor *tensor,
                      bool *rounded, ilap_error *error) {
    if (input->port->quantization.scale > 0 && input->native && tensor->type == input->native->type)
        *tensor = ilap_dequantize(arena, tensor, input->port->quantization);
    return ilap_convert_tensor(arena, tensor, input->port->type, rounded, error);
}

const char *ilap_image_scale_for(const ilap_feed *feed, const ilap_input *input) {
    const char *asked = ilap_text_of(&feed->variant->settings, &ilap_image_scale_setting);
    return asked ? asked : input && input->range.high > INT8_MAX ? "raw" : NULL;
}

bool ilap_add_input(ilap_arena *arena, ilap_feed *feed, const ilap_port *port, const char *key,
                    ilap_error *error) {
    if (port->not_tensor)
        return ILAP_FAIL(error, "the input '%s' of %s is a %s, and inferlap feeds only tensors",
                         port->name, feed->variant->model->name, port->not_tensor);
    ILAP_PUSH(arena, &feed->inputs, {.port = port, .key = key, .tensor = ilap_shape_of_port(port)});
    return true;
}

bool ilap_takes_any_input(const ilap_feed *feed) {
    return (feed->variant->backend.engine->traits & ILAP_TAKES_TENSORS) &&
           !feed->variant->model->signature.is_declared;
}

int64_t ilap_settled_size(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                          size_t axis) {
    const ilap_dim *dim = &input->port->dims[axis];
    const ilap_assignment *named =
        ilap_lookup_key(&feed->variant->settings, &ilap_dim_setting, dim->name);
    if (input->port->has_shape && dim->size >= 0) return dim->size;
    if (named) return (int64_t)named->number;
    ILAP_EACH (other, &feed->inputs) {
        const ilap_assignment *asked = ilap_setting_for(feed, other, &ilap_shape_setting);
        ilap_tensor shape = {0};
        ilap_error ignored;
        if (!asked || !ilap_parse_shape(arena, asked->text, &shape, &ignored)) continue;
        for (size_t i = 0; i < shape.rank; i++)
            if (other == input ? i == axis
                               : dim->name && ilap_equal(other->port->dims[i].name, dim->name))
                return shape.shape[i];
    }
    ILAP_EACH (preset, &feed->presets)
        if (preset->choice.source && preset->axis == axis && ilap_equal(preset->key, input->key))
            return preset->choice.size;
    return -1;
}

const ilap_input *ilap_batched_input(const ilap_feed *feed) {
    const ilap_input *fixed = NULL;
    ILAP_EACH (input, &feed->inputs) {
        int axis = ilap_batch_axis(input->port);
        if (axis >= 0 && input->port->dims[axis].size < 0) return input;
        if (axis >= 0 && input->port->rank > 1 && !fixed) fixed = input;
    }
    return fixed;
}

int64_t ilap_count_rows(const ilap_feed *feed) {
    const ilap_input *input = ilap_batched_input(feed);
    return input ? input->tensor.shape[ilap_batch_axis(input->port)] : 1;
}

ilap_axis_needs ilap_needs_of_dim(const ilap_inputs *inputs, const ilap_port *port, size_t axis) {
    ilap_axis_needs all = ilap_needs_of(port)->axes[axis];
    const char *name = port->dims[axis].name;
    ILAP_EACH (other, inputs)
        for (size_t i = 0; name && i < other->port->rank; i++) {
            const ilap_axis_needs *more = &ilap_needs_of(other->port)->axes[i];
            if (!ilap_equal(other->port->dims[i].name, name)) continue;
            all.least = ILAP_MAX(all.least, more->least);
            if (more->most && (!all.most || more->most < all.most))
                all.most = more->most, all.capped_by = more->capped_by;
        }
    return all;
}

const char *ilap_name_dim(ilap_arena *arena, const ilap_input *input, size_t axis) {
    const char *name = input->port->dims[axis].name;
    return name ? name : ilap_format(arena, "%s[%zu]", input->port->name, axis);
}
