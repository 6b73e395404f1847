#include "requests/fit.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/text.h"
#include "plan/variant_settings.h"

const ilap_input *ilap_open_input(const ilap_feed *feed, ilap_input_role role) {
    ILAP_EACH (input, &feed->blank)
        if (!input->given.kind && ilap_role_of_input(input->port) == role) return input;
    return NULL;
}

bool ilap_can_take_sound(const ilap_port *port) {
    bool has_channels = port->rank == 3 && (port->dims[1].size == 1 || port->dims[1].size == 2);
    return (ilap_type_of(port->type)->kind == ILAP_KIND_FLOAT || port->type == ILAP_INT16) &&
           (port->rank == 1 || port->rank == 2 || has_channels);
}

/* 0 if it cannot take such data, and higher the likelier it is meant for it. */
static double aptness(const ilap_feed *feed, const ilap_port *port, int kind) {
    bool is_float = ilap_type_of(port->type)->kind == ILAP_KIND_FLOAT;
    switch (kind) {
    case ILAP_OF_TEXT: return port->type == ILAP_STRING;
    case ILAP_OF_TOKENS:
        if (!ilap_is_integer_type(port->type) || !port->rank || port->rank > 3) return 0;
        return ilap_equal(port->name, "input_ids") || ilap_equal(port->stands_for, "input_ids")
                   ? 0x1p62
                   : 1 + (double)ilap_needs_of(port)->limit.count;
    case ILAP_OF_PICTURE:
        if (!is_float && port->type != ILAP_UINT8 && port->rank < 3) return 0;
        return port->has_shape && (port->rank < 2 || port->rank > 4 || ilap_is_waveform(port))
                   ? 0
                   : 1 + (double)port->rank;
    case ILAP_OF_SOUND:
        if (feed->audio.input && !ilap_equal(port->name, feed->audio.input)) return 0;
        return ilap_can_take_sound(port);
    default: return 1 + (port->rank > 1);
    }
}

const ilap_input *ilap_input_for(const ilap_feed *feed, int kind) {
    const ilap_input *best = NULL;
    ILAP_EACH (input, &feed->blank)
        if (ilap_role_of_input(input->port) == ILAP_INPUT_DATA &&
            !ilap_setting_for(feed, input, &ilap_input_setting) &&
            aptness(feed, input->port, kind) > (best ? aptness(feed, best->port, kind) : 0))
            best = input;
    return best;
}

int64_t ilap_padded_length(ilap_arena *arena, const ilap_feed *feed, const char *name) {
    const ilap_input *input = ilap_input_named(&feed->blank, name);
    ilap_feed own = *feed;
    /* Another model's fixed length is no reason to pad for this one. */
    own.presets.count = 0;
    own.inputs = feed->blank;
    return input && input->port->rank ? ilap_settled_size(arena, &own, input, input->port->rank - 1)
                                      : -1;
}

/* The batch comes first where it is missing. */
static void add_axes(ilap_tensor *tensor, const ilap_port *port) {
    while (tensor->rank < port->rank) {
        size_t at = tensor->rank + 1 == port->rank && ilap_batch_axis(port) > 0
                        ? (size_t)ilap_batch_axis(port)
                        : 0;
        memmove(tensor->shape + at + 1, tensor->shape + at,
                (tensor->rank++ - at) * sizeof *tensor->shape);
        tensor->shape[at] = 1;
    }
}

static bool refuse_length(const ilap_feed *feed, const ilap_request *request, int64_t length,
                          int64_t most, const char *cause, ilap_error *error) {
    bool is_text = request->kind == ILAP_OF_TOKENS;
    ilap_error_set(error, "it has %" PRId64 " %s, and %s takes at most %" PRId64 "%s", length,
                   is_text                          ? "tokens"
                   : request->kind == ILAP_OF_SOUND ? "samples"
                                                    : "positions",
                   feed->variant->model->name, most, cause);
    if (is_text) ilap_error_hint(error, "--max-tokens %" PRId64 " cuts longer texts.", most);
    if (request->kind == ILAP_OF_SOUND)
        ilap_error_hint(error, "List the files in JSONL or CSV, where an 'offset' and a 'duration' "
                               "in seconds take a part.");
    return false;
}

static bool check_shape(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                        const ilap_tensor *tensor, const ilap_request *request, ilap_error *error) {
    const ilap_port *port = input->port;
    bool fits = !port->has_shape || tensor->rank == port->rank,
         is_padded = request->kind == ILAP_OF_TOKENS || request->kind == ILAP_OF_SOUND;
    for (size_t axis = 0; fits && axis < port->rank; axis++) {
        ilap_axis_needs needs = ilap_needs_of_dim(&feed->blank, port, axis);
        int64_t size = tensor->shape[axis], fixed = port->dims[axis].size;
        if (needs.most && size > needs.most)
            return refuse_length(feed, request, size, needs.most,
                                 ilap_format(arena, ", for %s", needs.capped_by), error);
        bool is_batch = (int)axis == ilap_batch_axis(port) && size == 1;
        if (is_padded && axis + 1 == port->rank && !is_batch) {
            fixed = ilap_padded_length(arena, feed, port->name);
            return fixed < 0 || size <= fixed ||
                   refuse_length(feed, request, size, fixed, "", error);
        }
        fits = fixed < 0 || size == fixed || (is_batch && port->rank > 1);
    }
    return fits || ILAP_FAIL(error, "the input '%s' of %s takes %s, not the shape %s", port->name,
                             feed->variant->model->name, ilap_format_port(arena, port),
                             ilap_format_shape(arena, tensor->shape, tensor->rank));
}

static bool check_indexes(const ilap_feed *feed, const ilap_input *input, const ilap_tensor *tensor,
                          const ilap_request *request, ilap_error *error) {
    ilap_index_limit limit = ilap_needs_of(input->port)->limit;
    ilap_number least, greatest;
    if (!limit.count || limit.is_loose || !ilap_is_integer_type(tensor->type) ||
        !ilap_value_range(tensor, &least, &greatest) ||
        (greatest.real < (double)limit.count && least.real >= -(double)limit.count))
        return true;
    ilap_error_set(error,
                   "its '%s' has the value %.0f, but indexes %s of %s, which allows %" PRId64
                   " to %" PRId64,
                   input->port->name, (greatest.real < (double)limit.count ? least : greatest).real,
                   limit.table, feed->variant->model->name, limit.least, limit.count - 1);
    if (request->kind == ILAP_OF_TOKENS)
        ilap_error_hint(error, "The tokenizer may be another model's.");
    return false;
}

bool ilap_add_tensor(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                     ilap_tensor tensor, ilap_request *request, ilap_error *error) {
    const char *name = input ? input->port->name : tensor.name;
    const ilap_input *known = ilap_input_named(&feed->blank, name);
    bool rounded;
    if (known && ilap_setting_for(feed, known, &ilap_input_setting)) {
        ILAP_PUSH(arena, &request->notes, ilap_format(arena, "'%s' comes from --input", name));
        return true;
    }
    if (input) {
        add_axes(&tensor, input->port);
        if (!check_shape(arena, feed, input, &tensor, request, error)) return false;
        if (!ilap_convert_for(arena, input, &tensor, &rounded, error))
            return ILAP_CONTEXT(error, "the input '%s' of %s takes %s", name,
                                feed->variant->model->name, ilap_format_port(arena, input->port));
        if (!check_indexes(feed, input, &tensor, request, error)) return false;
    }
    tensor.name = name;
    ILAP_PUSH(arena, &request->tensors, tensor);
    return true;
}
