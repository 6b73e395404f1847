#include "inputs/values.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/tensor/convert.h"
#include "core/tensor/generate.h"
#include "inputs/image.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

typedef struct {
    ilap_arena *arena;
    const ilap_feed *feeds;
    size_t count;
    uint64_t seed;
} context;

static void fill_constant(ilap_input *input, int64_t value, const char *detail) {
    ilap_fill_constant(&input->tensor, ilap_whole_number(value));
    input->origin = value == 0 ? "zeros" : value == 1 ? "ones" : "constant";
    input->detail = detail;
}

static int64_t largest_value(int32_t type) {
    const ilap_type_info *info = ilap_type_of(type);
    if (!ilap_is_integer_type(type) || info->size == 8) return INT64_MAX;
    return ((int64_t)1 << (8 * info->size - (info->kind == ILAP_KIND_SIGNED))) - 1;
}

/* The tightest limit in any variant, so that all of them can take the same values. */
static ilap_index_limit shared_limit(const context *c, const char *key) {
    ilap_index_limit tightest = {0};
    int64_t largest = INT64_MAX;
    for (const ilap_feed *feed = c->feeds; feed < c->feeds + c->count; feed++) {
        const ilap_input *input = ilap_find_input(feed, key);
        if (!input || (feed > c->feeds && feed[-1].variant->model == feed->variant->model))
            continue;
        ilap_index_limit limit =
            ilap_find_index_limit(c->arena, &feed->variant->model->signature, input->port->name);
        if (limit.count && (!tightest.count || limit.count < tightest.count)) tightest = limit;
        largest = ILAP_MIN(largest, largest_value(input->tensor.type));
    }
    if (tightest.count - 1 > largest) tightest.count = largest + 1;
    return tightest;
}

/* A few numbers beside the real data are a speed, a scale or a count, and 1 is safe for those. */
static bool is_parameter(const ilap_feed *feed, const ilap_input *input) {
    if (input->tensor.rank > 1 || ilap_element_count(&input->tensor) > 4) return false;
    ILAP_EACH (other, &feed->inputs)
        if (other->tensor.rank > 1) return true;
    return ilap_is_integer_type(input->tensor.type);
}

static bool fill_data(const context *c, const ilap_feed *feed, ilap_input *input,
                      ilap_error *error) {
    ilap_tensor *tensor = &input->tensor;
    ilap_random random = ilap_random_stream(c->seed, input->key);
    bool is_integer = ilap_is_integer_type(tensor->type);
    ilap_index_limit limit =
        tensor->type == ILAP_BOOL ? (ilap_index_limit){0} : shared_limit(c, input->key);
    input->origin = "random";
    if (tensor->type == ILAP_STRING)
        return ilap_fill_strings(c->arena, tensor, NULL, random, error);
    if (limit.count) {
        ilap_fill_integers(tensor, 0, limit.count - 1, random);
        input->detail = ilap_format(c->arena, "indexes %s, which allows 0 to %" PRId64, limit.table,
                                    limit.count - 1);
    } else if (is_parameter(feed, input)) {
        fill_constant(input, 1, "taken for a parameter");
    } else if (tensor->type == ILAP_BOOL || tensor->type == ILAP_UINT8 ||
               tensor->type == ILAP_INT8) {
        int64_t largest = tensor->type == ILAP_BOOL ? 1 : largest_value(tensor->type);
        ilap_fill_integers(tensor, tensor->type == ILAP_INT8 ? -128 : 0, largest, random);
    } else if (is_integer) {
        /* Safe as a divisor, and as an index into nearly any table. */
        ilap_fill_integers(tensor, 1, 9, random);
        input->detail = "indexes no table of known size";
    } else {
        ilap_fill_reals(tensor, 0, 1, random);
    }
    return true;
}

static bool generate(const context *c, const ilap_feed *feed, ilap_input *input,
                     ilap_error *error) {
    if (!ilap_tensor_allocate(c->arena, &input->tensor, error)) return false;
    ilap_input_role role =
        input->tensor.type == ILAP_STRING ? ILAP_INPUT_DATA : ilap_role_of_input(input->port);
    /* The graph outranks the name: "masked_input_ids" are tokens. */
    if (role == ILAP_INPUT_MASK && shared_limit(c, input->key).count <= 2) {
        fill_constant(input, 1, "taken for a mask");
    } else if (role == ILAP_INPUT_TOKEN_TYPES) {
        fill_constant(input, 0, "taken for token types");
    } else if (role == ILAP_INPUT_CACHE_SWITCH) {
        fill_constant(input, feed->past_length > 0, "whether the cache holds any tokens");
    } else if (role == ILAP_INPUT_LENGTHS && feed->sequence_length) {
        fill_constant(input, feed->sequence_length, "taken for the sequence's length");
    } else if (role == ILAP_INPUT_POSITIONS) {
        ilap_fill_positions(&input->tensor, feed->past_length);
        input->origin = "positions";
    } else {
        return fill_data(c, feed, input, error);
    }
    return true;
}

static bool take_tensor(ilap_arena *arena, ilap_input *input, ilap_error *error) {
    ilap_tensor tensor = input->given.tensor;
    const char *from = ilap_type_of(tensor.type)->name;
    bool rounded;
    if (!ilap_convert_tensor(arena, &tensor, input->port->type, &rounded, error)) {
        ilap_error_context(error, "it takes %s, but %s has %s%s",
                           ilap_format_port(arena, input->port), input->given.text, from,
                           ilap_format_shape(arena, tensor.shape, tensor.rank));
        return ILAP_HINT(error, "Convert it yourself, and save it as %s.",
                         ilap_type_of(input->port->type)->name);
    }
    if (input->given.tensor.type != tensor.type)
        input->detail =
            ilap_format(arena, "converted from %s to %s, %s", from, ilap_type_of(tensor.type)->name,
                        rounded ? "with rounding" : "with no value changed");
    tensor.name = input->port->name;
    input->tensor = tensor;
    input->origin = "file";
    return true;
}

static bool take_given(const context *c, const ilap_feed *feed, ilap_input *input,
                       ilap_error *error) {
    const ilap_given *given = &input->given;
    ilap_tensor *tensor = &input->tensor;
    ilap_random random = ilap_random_stream(c->seed, input->key);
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
                           ilap_text_of(&feed->variant->settings, &ilap_image_scale_setting),
                           &input->detail, error);
}

/* Runtimes take a negative token or an empty sequence in silence. */
static const char *find_misfit(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input) {
    ilap_number least, greatest;
    if (!ilap_element_count(&input->tensor)) {
        bool meant = input->given.kind == ILAP_GIVEN_TENSOR ||
                     ilap_role_of_input(input->port) == ILAP_INPUT_PAST;
        for (size_t axis = 0; axis < input->port->rank; axis++)
            meant |= input->port->dims[axis].size == 0;
        return meant ? NULL : "is empty, so the model may do no work";
    }
    if (!ilap_is_integer_type(input->tensor.type) ||
        !ilap_value_range(&input->tensor, &least, &greatest))
        return NULL;
    ilap_index_limit limit =
        ilap_find_index_limit(arena, &feed->variant->model->signature, input->port->name);
    if (!limit.count || (least.real >= 0 && greatest.real < (double)limit.count)) return NULL;
    return ilap_format(arena,
                       "has values from %.0f to %.0f, but indexes %s, which allows 0 to %" PRId64,
                       least.real, greatest.real, limit.table, limit.count - 1);
}

static bool fill(const context *c, const ilap_feed *feed, ilap_input *input, ilap_error *error) {
    if (!(input->given.kind ? take_given : generate)(c, feed, input, error)) return false;
    input->warning = find_misfit(c->arena, feed, input);
    return true;
}

static bool is_fed_alike(const ilap_feed *a, const ilap_feed *b) {
    bool alike = a->variant->model == b->variant->model && a->inputs.count == b->inputs.count &&
                 ilap_equal(ilap_text_of(&a->variant->settings, &ilap_image_scale_setting),
                            ilap_text_of(&b->variant->settings, &ilap_image_scale_setting));
    for (size_t i = 0; alike && i < a->inputs.count; i++) {
        const ilap_input *x = &a->inputs.items[i], *y = &b->inputs.items[i];
        alike = ilap_equal(x->key, y->key) && x->port->type == y->port->type &&
                ilap_same_shape(&x->tensor, &y->tensor) && x->given.kind == y->given.kind &&
                ilap_equal(x->given.text, y->given.text) &&
                x->given.tensor.data == y->given.tensor.data;
    }
    return alike;
}

/* The variants of a sweep mostly take the very same tensors, and then share them. */
static const ilap_feed *first_alike(const context *c, const ilap_feed *feed) {
    const ilap_feed *first = c->feeds;
    while (!is_fed_alike(first, feed)) first++;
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
        if (first_alike(c, feed) != feed) continue;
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

bool ilap_choose_values(ilap_arena *arena, ilap_feed *feeds, size_t count, uint64_t seed,
                        double available_bytes, ilap_error *error) {
    context c = {arena, feeds, count, seed};
    if (!check_sizes(&c, available_bytes, error)) return false;
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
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
