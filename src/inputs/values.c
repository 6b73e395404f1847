#include "inputs/values.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/tensor/generate.h"
#include "inputs/image.h"
#include "inputs/invent.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

typedef struct {
    ilap_arena *arena;
    const ilap_feed *feeds;
    size_t count;
} context;

static bool take_tensor(ilap_arena *arena, ilap_input *input, ilap_error *error) {
    ilap_tensor tensor = input->given.tensor;
    const char *from = ilap_type_of(tensor.type)->name;
    bool rounded;
    if (!ilap_convert_for(arena, input, &tensor, &rounded, error)) {
        ilap_error_context(error, "it takes %s, but %s has %s%s",
                           ilap_format_port(arena, input->port), input->given.text, from,
                           ilap_format_shape(arena, tensor.shape, tensor.rank));
        return ILAP_HINT(error, "Convert it yourself, and save it as %s.",
                         ilap_type_of(input->port->type)->name);
    }
    if (input->given.tensor.type != tensor.type && !input->given.is_request &&
        input->port->quantization.scale == 0)
        input->detail =
            ilap_format(arena, "converted from %s to %s, %s", from, ilap_type_of(tensor.type)->name,
                        rounded ? "with rounding" : "with no value changed");
    tensor.name = input->port->name;
    input->tensor = tensor;
    input->origin = input->given.is_request ? "request" : "file";
    return true;
}

static bool take_given(const context *c, const ilap_feed *feed, ilap_input *input,
                       ilap_error *error) {
    const ilap_given *given = &input->given;
    ilap_tensor *tensor = &input->tensor;
    ilap_random random = ilap_random_stream(feed->seed, input->key);
    if (given->kind == ILAP_GIVEN_TENSOR) return take_tensor(c->arena, input, error);
    if (!ilap_tensor_allocate(c->arena, tensor, error)) return false;
    if (given->kind == ILAP_GIVEN_TEXT) {
        input->origin = "constant";
        return ilap_fill_strings(c->arena, tensor, given->text, random, error);
    }
    if (given->kind == ILAP_GIVEN_LITERAL) {
        input->origin = ilap_literal_origin(&given->literal);
        return ilap_fill_literal(tensor, &given->literal, random, error);
    }
    const char *layout = ilap_image_layout(input->port, tensor->rank);
    input->origin = "image";
    if (!layout)
        return ILAP_FAIL(error, "it takes %s, which is no shape for an image",
                         ilap_format_port(c->arena, input->port));
    return ilap_fill_image(c->arena, tensor, layout, &given->picture,
                           ilap_image_scale_for(feed, input), &input->detail, error);
}

/* Runtimes take a negative token or an empty sequence in silence. */
static const char *find_misfit(ilap_arena *arena, const ilap_input *input) {
    ilap_number least, greatest;
    if (!ilap_element_count(&input->tensor)) {
        bool meant = input->given.kind == ILAP_GIVEN_TENSOR ||
                     ilap_role_of_input(input->port) == ILAP_INPUT_PAST;
        if (meant) return NULL;
        for (size_t axis = 0; axis < input->port->rank; axis++)
            if (input->port->dims[axis].size == 0)
                return "is empty, since the model declares a size of 0, so it may do no work. "
                       "Export it with that dimension free";
        return "is empty, so the model may do no work";
    }
    ilap_quantization quantization = input->port->quantization;
    if (input->native && quantization.scale > 0 &&
        ilap_value_range(&input->tensor, &least, &greatest)) {
        ilap_range held = ilap_quantized_range(input->native->type, quantization);
        if (least.real >= held.low - quantization.scale &&
            greatest.real <= held.high + quantization.scale)
            return NULL;
        return ilap_format(
            arena,
            "has values from %.3g to %.3g, and is quantized for %.3g to %.3g, so they are clipped",
            least.real, greatest.real, held.low, held.high);
    }
    ilap_index_limit limit = ilap_needs_of(input->port)->limit;
    if (!limit.count || (limit.is_loose && input->given.is_request) ||
        !ilap_is_integer_type(input->tensor.type) ||
        !ilap_value_range(&input->tensor, &least, &greatest) ||
        (least.real >= (double)limit.least && greatest.real < (double)limit.count))
        return NULL;
    return ilap_format(
        arena, "has values from %.0f to %.0f, but indexes %s, which allows %" PRId64 " to %" PRId64,
        least.real, greatest.real, limit.table, limit.least, limit.count - 1);
}

static bool fill(const context *c, const ilap_feed *feed, ilap_input *input, ilap_error *error) {
    if (!(input->given.kind ? take_given(c, feed, input, error)
                            : ilap_invent(c->arena, feed, input, error)))
        return false;
    input->warning = find_misfit(c->arena, input);
    return true;
}

static bool is_fed_alike(const ilap_feed *a, const ilap_feed *b) {
    bool alike = a->variant->model == b->variant->model && a->inputs.count == b->inputs.count &&
                 a->audio.rate == b->audio.rate &&
                 ilap_equal(ilap_text_of(&a->variant->settings, &ilap_image_scale_setting),
                            ilap_text_of(&b->variant->settings, &ilap_image_scale_setting));
    for (size_t i = 0; alike && i < a->inputs.count; i++) {
        const ilap_input *x = &a->inputs.items[i], *y = &b->inputs.items[i];
        alike = ilap_equal(x->key, y->key) && x->port->type == y->port->type &&
                x->reorder == y->reorder && ilap_same_shape(&x->tensor, &y->tensor) &&
                x->given.kind == y->given.kind && ilap_equal(x->given.text, y->given.text) &&
                x->given.tensor.data == y->given.tensor.data;
    }
    return alike;
}

/* The variants of a sweep mostly take the very same tensors, and then share them. */
static const ilap_feed *first_alike(const context *c, const ilap_feed *feed) {
    const ilap_feed *first = c->feeds;
    while (first->traffic || !is_fed_alike(first, feed)) first++;
    return first;
}

static bool blame(const ilap_feed *feed, const ilap_input *input, ilap_error *error) {
    return ILAP_CONTEXT(error, "the input '%s' of %s", input->port->name,
                        feed->variant->model->name);
}

/* A tensor from a file is in memory already, unless it must be converted. */
static double bytes_to_make(const ilap_input *input) {
    const ilap_given *given = &input->given;
    bool from_file = given->kind == ILAP_GIVEN_TENSOR;
    if (from_file && given->tensor.type == input->port->type) return 0;
    size_t each = input->port->type == ILAP_STRING && !from_file
                      ? ilap_string_size(given->kind == ILAP_GIVEN_TEXT ? given->text : NULL)
                      : ilap_type_of(input->port->type)->size;
    return (double)ilap_element_count(from_file ? &given->tensor : &input->tensor) * (double)each;
}

/* Before anything is made. */
static bool check_sizes(const context *c, double available_bytes, ilap_error *error) {
    double bytes = 0;
    for (const ilap_feed *feed = c->feeds; feed < c->feeds + c->count; feed++) {
        if (feed->traffic || first_alike(c, feed) != feed) continue;
        ILAP_EACH (input, &feed->inputs) {
            if (input->given.kind != ILAP_GIVEN_TENSOR && !ilap_tensor_check(&input->tensor, error))
                return blame(feed, input, error);
            bytes += bytes_to_make(input);
        }
    }
    if (bytes <= fmin(ILAP_MAX_TOTAL_BYTES, available_bytes)) return true;
    ilap_error_set(error, "the inputs of all variants need %s, and %s",
                   ilap_format_size(c->arena, bytes),
                   bytes > (double)ILAP_MAX_TOTAL_BYTES
                       ? "the limit is 16 GiB"
                       : ilap_format(c->arena, "%s of memory is available",
                                     ilap_format_size(c->arena, available_bytes)));
    return ILAP_HINT(error, "Use smaller sizes, or a suite with one job for each.");
}

bool ilap_choose_values(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error) {
    context c = {arena, feeds, count};
    if (!check_sizes(&c, feeds->available_bytes, error)) return false;
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        if (feed->traffic) continue;
        const ilap_feed *first = first_alike(&c, feed);
        ILAP_EACH (input, &feed->inputs) {
            if (first != feed)
                *input = first->inputs.items[input - feed->inputs.items];
            else if (!fill(&c, feed, input, error))
                return blame(feed, input, error);
        }
    }
    return true;
}
