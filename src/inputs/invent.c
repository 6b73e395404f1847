#include "inputs/invent.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/tensor/generate.h"
#include "inputs/roles.h"

enum { MOST_PARAMETERS = 4, USUAL_IMAGE_SIDE = 224 };
enum { WIDEST_BOUND = 65504 }; /* the most that a float16 holds */

static int64_t largest_value(int32_t type) {
    const ilap_type_info *info = ilap_type_of(type);
    if (!ilap_is_integer_type(type) || info->size == 8) return INT64_MAX;
    return ((int64_t)1 << (8 * info->size - (info->kind == ILAP_KIND_SIGNED))) - 1;
}

static ilap_index_limit tightest_limit(const ilap_feed *feeds, size_t count, const char *key) {
    ilap_index_limit tightest = {0};
    int64_t largest = INT64_MAX;
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        if (feed > feeds && feed[-1].variant->model == feed->variant->model) continue;
        const ilap_input *input = ilap_find_input(feed, key);
        if (!input) continue;
        ilap_index_limit limit = ilap_needs_of(input->port)->limit;
        if (limit.count && (!tightest.count || limit.count < tightest.count)) tightest = limit;
        largest = ILAP_MIN(largest, largest_value(input->tensor.type));
    }
    if (tightest.count - 1 > largest) tightest.count = largest + 1;
    if (tightest.least >= tightest.count) tightest.least = 0;
    return tightest;
}

void ilap_share_limits(ilap_feed *feeds, size_t count) {
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++)
        ILAP_EACH (input, &feed->inputs)
            if (input->tensor.type != ILAP_BOOL && input->tensor.type != ILAP_STRING)
                input->limit = tightest_limit(feeds, count, input->key);
}

static void fill_constant(ilap_input *input, int64_t value, const char *detail) {
    ilap_fill_constant(&input->tensor, ilap_whole_number(value));
    input->origin = value == 0 ? "zeros" : value == 1 ? "ones" : "constant";
    input->detail = detail;
}

static void fill_setting(ilap_input *input, int64_t value, const char *detail) {
    fill_constant(input, value, detail);
    input->sets_work = true;
}

/* Each row gets the last of these sizes. Those that it has no room for go into its first. */
static void fill_sizes(ilap_input *input, const int64_t *sizes, size_t count, const char *detail) {
    ilap_tensor *tensor = &input->tensor;
    size_t row = tensor->rank ? (size_t)tensor->shape[tensor->rank - 1] : 1;
    for (size_t i = 0; i < ilap_element_count(tensor); i++) {
        size_t from_end = row - i % row;
        uint64_t size = from_end <= count ? (uint64_t)sizes[count - from_end] : 1;
        for (size_t left = 0; from_end == row && left + row < count; left++)
            size *= (uint64_t)sizes[left];
        ilap_set_value(tensor, i, ilap_whole_number((int64_t)size));
    }
    input->origin = "list";
    input->detail = detail;
    input->sets_work = true;
}

static const ilap_tensor *tensor_of(const ilap_feed *feed, const ilap_port *port) {
    const ilap_input *input = port ? ilap_input_named(&feed->inputs, port->name) : NULL;
    return input ? &input->tensor : NULL;
}

/* False if it is no image's height and width. */
static bool fill_image_size(const ilap_feed *feed, ilap_input *input) {
    const ilap_tensor *tensor = &input->tensor;
    const char *name = input->port->name;
    bool is_resized = ilap_needs_of(input->port)->meaning == ILAP_MEANS_IMAGE_SIZE;
    int64_t row = tensor->rank ? tensor->shape[tensor->rank - 1] : 1;
    if (!is_resized &&
        (row != 2 || tensor->rank > 2 || !(strcasestr(name, "size") || strcasestr(name, "shape"))))
        return false;
    ILAP_EACH (image, &feed->inputs) {
        const int64_t *shape = image->tensor.shape;
        if (image->tensor.rank != 4) continue;
        const int64_t *sides = shape + (shape[3] <= 4 && shape[1] > 4 ? 1 : 2);
        fill_sizes(input, row == 4 ? shape : sides, (size_t)ILAP_MIN(row, row == 4 ? 4 : 2),
                   "taken for the image's own size");
        return true;
    }
    if (is_resized) fill_setting(input, USUAL_IMAGE_SIDE, "taken for an image's size");
    input->is_guess = is_resized;
    return is_resized;
}

static bool fill_from_vocabulary(ilap_arena *arena, ilap_input *input, ilap_random random) {
    const ilap_tensor *known = ilap_needs_of(input->port)->vocabulary;
    ilap_tensor *tensor = &input->tensor;
    if (!known || (known->type == ILAP_STRING) != (tensor->type == ILAP_STRING)) return false;
    ilap_buffer texts = {.arena = arena};
    for (size_t i = 0; i < ilap_element_count(tensor); i++) {
        size_t chosen = ilap_random_below(&random, ilap_element_count(known));
        const char *word = known->data;
        if (known->type != ILAP_STRING) {
            ilap_set_value(tensor, i, ilap_get_value(known, chosen));
            continue;
        }
        for (; chosen; chosen--) word += strlen(word) + 1;
        ilap_buffer_add(&texts, word, strlen(word) + 1);
    }
    if (texts.size) tensor->data = texts.data, tensor->size_bytes = texts.size;
    input->detail = ilap_format(arena, "from the values that its %s knows", known->name);
    return true;
}

/* A few numbers beside the real data are a speed, a scale or a count, and 1 is safe for those. */
static bool is_parameter(const ilap_feed *feed, const ilap_input *input) {
    if (input->tensor.rank > 1 || ilap_element_count(&input->tensor) > MOST_PARAMETERS)
        return false;
    ILAP_EACH (other, &feed->inputs)
        if (other->tensor.rank > 1) return true;
    return ilap_is_integer_type(input->tensor.type);
}

static ilap_index_limit limit_of(const ilap_feed *feed, const ilap_input *input) {
    const ilap_input_needs *needs = ilap_needs_of(input->port);
    const ilap_tensor *indexed =
        needs->meaning == ILAP_MEANS_INDEX ? tensor_of(feed, needs->other) : NULL;
    int64_t rows =
        indexed
            ? ILAP_MIN(indexed->shape[needs->other_axis] - 1, largest_value(input->tensor.type)) + 1
            : 0;
    return rows > 0 && (!input->limit.count || rows < input->limit.count)
               ? (ilap_index_limit){rows, indexed->name}
               : input->limit;
}

/* From 0 to 1, unless a quantized model holds little of that, or has few steps there. */
static ilap_range range_to_fill(ilap_range held) {
    enum { LEAST_PART = 8 };
    ilap_range usual = {0, 1}, both = {ILAP_MAX(held.low, 0), ILAP_MIN(held.high, 1)};
    if (!(held.high > held.low)) return usual;
    return LEAST_PART * (both.high - both.low) >= held.high - held.low ? both : held;
}

static bool fill_data(ilap_arena *arena, const ilap_feed *feed, ilap_input *input,
                      ilap_error *error) {
    ilap_tensor *tensor = &input->tensor;
    ilap_random random = ilap_random_stream(feed->seed, input->key);
    ilap_index_limit limit = limit_of(feed, input);
    input->origin = "random";
    input->is_guess = true;
    if (fill_from_vocabulary(arena, input, random)) return true;
    if (tensor->type == ILAP_STRING) return ilap_fill_strings(arena, tensor, NULL, random, error);
    if (limit.count) {
        ilap_fill_integers(tensor, limit.least, limit.count - 1, random);
        input->detail = ilap_format(arena, "indexes %s, which allows %" PRId64 " to %" PRId64,
                                    limit.table, limit.least, limit.count - 1);
    } else if (is_parameter(feed, input)) {
        fill_setting(input, 1, "taken for a parameter");
    } else if (tensor->type == ILAP_BOOL || tensor->type == ILAP_UINT8 ||
               tensor->type == ILAP_INT8) {
        int64_t largest = tensor->type == ILAP_BOOL ? 1 : largest_value(tensor->type);
        ilap_fill_integers(tensor, tensor->type == ILAP_INT8 ? -128 : 0, largest, random);
    } else if (ilap_is_integer_type(tensor->type)) {
        /* Safe as a divisor, and as an index into nearly any table. */
        ilap_fill_integers(tensor, 1, 9, random);
        input->detail = "indexes no table of known size";
    } else {
        ilap_range range = range_to_fill(input->range);
        ilap_fill_reals(tensor, range.low, range.high, random);
    }
    return true;
}

/* Two bounds of the same value would let nothing through. A number that may also be a count or an
 * index is left out. */
static bool fill_bound(const ilap_feed *feed, ilap_input *input) {
    const ilap_input_needs *needs = ilap_needs_of(input->port);
    if (!needs->bound || needs->meaning || needs->steers || input->limit.count ||
        !is_parameter(feed, input) || ilap_is_integer_type(input->tensor.type))
        return false;
    bool is_lower = needs->bound == ILAP_LOWER_BOUND;
    fill_setting(input, is_lower ? 0 : WIDEST_BOUND,
                 is_lower ? "taken for a lower bound" : "taken for an upper bound");
    return true;
}

/* False if the graph does not say what the values stand for. */
static bool fill_by_use(ilap_arena *arena, const ilap_feed *feed, ilap_input *input) {
    const ilap_input_needs *needs = ilap_needs_of(input->port);
    const ilap_tensor *reshaped =
        needs->meaning == ILAP_MEANS_SHAPE ? tensor_of(feed, needs->other) : NULL;
    ILAP_EACH (preset, &feed->presets) {
        if (preset->choice.source || !ilap_equal(preset->key, input->key)) continue;
        fill_setting(input, 0, "the model failed with other values");
        return input->is_guess = true;
    }
    if (reshaped) {
        fill_sizes(input, reshaped->shape, reshaped->rank,
                   ilap_format(arena, "a shape that holds the values of %s", reshaped->name));
    } else if (needs->compared && ilap_element_count(&input->tensor) == 1 && !input->limit.count &&
               input->tensor.rank <= 1) {
        fill_setting(input, (int64_t)ilap_get_value(needs->compared, 0).real,
                     "the value that the graph tests it for");
    } else {
        return fill_bound(feed, input) || fill_image_size(feed, input);
    }
    return true;
}

/* False for data. */
static bool fill_by_role(const ilap_feed *feed, ilap_input *input) {
    ilap_input_role role = ilap_role_of_input(input->port);
    int64_t total = feed->past_length + feed->sequence_length;
    double rate = feed->audio.rate;
    /* The graph outranks the name: "masked_input_ids" are tokens. */
    if (role == ILAP_INPUT_MASK && input->limit.count <= 2) {
        fill_constant(input, 1, "taken for a mask");
    } else if (role == ILAP_INPUT_TOKEN_TYPES) {
        fill_constant(input, 0, "taken for token types");
    } else if (role == ILAP_INPUT_CACHE_SWITCH) {
        fill_setting(input, feed->past_length > 0, "whether the cache holds any tokens");
    } else if (role == ILAP_INPUT_LENGTHS && feed->sequence_length) {
        fill_setting(input, feed->sequence_length, "taken for the sequence's length");
    } else if (role == ILAP_INPUT_TOTAL_LENGTH && total) {
        fill_setting(input, total, "the length of the past and the sequence");
    } else if (role == ILAP_INPUT_LAST_POSITION && total) {
        fill_setting(input, total - 1, "the position of the last token");
    } else if (role == ILAP_INPUT_AUDIO_RATE &&
               (rate > 0 || !ilap_needs_of(input->port)->compared)) {
        fill_setting(input, rate > 0 ? (int64_t)rate : ILAP_USUAL_AUDIO_RATE,
                     "taken for the audio's rate");
    } else if (role == ILAP_INPUT_POSITIONS) {
        ilap_fill_positions(&input->tensor, feed->past_length);
        input->origin = "positions";
    } else {
        return false;
    }
    return true;
}

bool ilap_invent(ilap_arena *arena, const ilap_feed *feed, ilap_input *input, ilap_error *error) {
    if (!ilap_tensor_allocate(arena, &input->tensor, error)) return false;
    bool is_filled = input->tensor.type != ILAP_STRING &&
                     (fill_by_role(feed, input) || fill_by_use(arena, feed, input));
    return is_filled || fill_data(arena, feed, input, error);
}
