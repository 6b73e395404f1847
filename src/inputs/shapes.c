#include "inputs/shapes.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/text.h"
#include "inputs/image.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

/* An ImageNet picture, and one second of speech. */
enum { DEFAULT_SEQUENCE = 128, DEFAULT_CHANNELS = 3, DEFAULT_SIDE = 224, DEFAULT_AUDIO = 16000 };

static ilap_dim_role role_of(const ilap_feed *feed, const ilap_input *input, size_t axis) {
    return ilap_role_of_dim(&feed->variant->model->signature, input->port, axis);
}

static ilap_dim_choice *find_choice(const ilap_feed *feed, const char *name) {
    ILAP_EACH (choice, &feed->dims)
        if (strcmp(choice->name, name) == 0) return choice;
    return NULL;
}

/* Whether it is data whose size the user would not expect another input to set. */
static bool stands_apart(const ilap_feed *feed, const ilap_input *input, size_t axis) {
    return ilap_role_of_input(input->port) == ILAP_INPUT_DATA &&
           role_of(feed, input, axis) != ILAP_DIM_BATCH && input->given.kind != ILAP_GIVEN_TENSOR &&
           !ilap_setting_for(feed, input, &ilap_shape_setting);
}

/* Sets one free dimension, and those of the same name that have no size yet. */
static void bind(ilap_arena *arena, ilap_feed *feed, ilap_input *input, size_t axis,
                 ilap_dim_choice choice) {
    bool is_own = ilap_equal(choice.source, "shape") || ilap_equal(choice.source, "input");
    choice.name = ilap_name_dim(arena, input, axis);
    input->tensor.shape[axis] = choice.size;
    ILAP_EACH (other, &feed->inputs)
        for (size_t i = 0; i < other->port->rank; i++) {
            if (other->tensor.shape[i] >= 0 || !ilap_equal(other->port->dims[i].name, choice.name))
                continue;
            other->tensor.shape[i] = choice.size;
            if (is_own && other != input && stands_apart(feed, other, i))
                choice.reason = ilap_format(arena, "in %s, from the shape of %s", other->port->name,
                                            input->port->name);
        }
    if (!find_choice(feed, choice.name)) ILAP_PUSH(arena, &feed->dims, choice);
}

static bool impose_shape(ilap_arena *arena, ilap_feed *feed, ilap_input *input,
                         const ilap_tensor *given, const char *source, ilap_error *error) {
    const ilap_port *port = input->port;
    const char *shown = ilap_format_shape(arena, given->shape, given->rank);
    bool fits = !port->has_shape || given->rank == port->rank;
    for (size_t axis = 0; fits && axis < port->rank; axis++)
        fits = port->dims[axis].size < 0 || port->dims[axis].size == given->shape[axis];
    if (!fits)
        return ILAP_FAIL(error, "%s expects %s, but got %s%s", feed->variant->model->name,
                         ilap_format_port(arena, port),
                         given->type ? ilap_type_of(given->type)->name : "the shape ", shown);
    for (size_t axis = 0; axis < port->rank; axis++) {
        if (port->dims[axis].size >= 0) continue;
        const ilap_assignment *dim =
            ilap_lookup_key(&feed->variant->settings, &ilap_dim_setting, port->dims[axis].name);
        if (dim && (int64_t)dim->number != given->shape[axis])
            return ILAP_FAIL(error, "the shape %s contradicts %s %s=%s", shown, dim->origin,
                             dim->key, dim->text);
        bind(arena, feed, input, axis,
             (ilap_dim_choice){.size = given->shape[axis], .source = source});
    }
    input->tensor.rank = given->rank;
    memcpy(input->tensor.shape, given->shape, sizeof given->shape);
    return true;
}

static bool apply_given_tensor(ilap_arena *arena, ilap_feed *feed, ilap_input *input,
                               const ilap_assignment *shape, ilap_error *error) {
    const ilap_tensor *given = &input->given.tensor;
    bool fits = !shape || ilap_same_shape(given, &input->tensor) ||
                ILAP_FAIL(error, "its shape %s contradicts %s %s=%s",
                          ilap_format_shape(arena, given->shape, given->rank), shape->origin,
                          shape->key, shape->text);
    return (fits && impose_shape(arena, feed, input, given, "input", error)) ||
           ILAP_CONTEXT(error, "the input '%s' from %s", input->port->name, input->given.text);
}

/* For an input that declares no shape, where the graph shows its rank. */
static bool imply_rank(ilap_arena *arena, ilap_input *input) {
    ilap_port *port = ILAP_NEW(arena, ilap_port, 1);
    *port = *input->port;
    port->rank = input->tensor.rank = (uint32_t)ilap_needs_of(port)->rank;
    port->has_shape = true;
    for (size_t axis = 0; axis < port->rank; axis++)
        port->dims[axis].size = input->tensor.shape[axis] = -1;
    if (port->rank) input->port = port;
    return port->rank;
}

static bool apply_batch(ilap_arena *arena, ilap_feed *feed, ilap_error *error) {
    const ilap_assignment *batch = ilap_lookup(&feed->variant->settings, &ilap_batch_setting);
    if (!batch || feed->declared) return true;
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++)
            if (input->tensor.shape[axis] < 0 && role_of(feed, input, axis) == ILAP_DIM_BATCH)
                bind(arena, feed, input, axis,
                     (ilap_dim_choice){.size = (int64_t)batch->number, .source = "batch"});
    const ilap_input *input = ilap_batched_input(feed);
    if (ilap_lookup(&feed->variant->settings, &ilap_requests_setting) ||
        ilap_count_rows(feed) == (int64_t)batch->number)
        return true;
    if (!input)
        return ILAP_FAIL(error, "%s: no input of %s has a batch", batch->origin,
                         feed->variant->model->name);
    ilap_error_set(error, "%s %s: the input '%s' of %s has a batch of %" PRId64, batch->origin,
                   batch->text, input->port->name, feed->variant->model->name,
                   ilap_count_rows(feed));
    return ILAP_HINT(
        error, "%s",
        input->port->dims[ilap_batch_axis(input->port)].size >= 0
            ? "That size is fixed. Export the model with a free batch, or leave out --batch."
            : "Another flag or a file set that. To batch your own data, use --requests.");
}

static bool apply_settings(ilap_arena *arena, ilap_feed *feed, ilap_error *error) {
    ILAP_EACH (input, &feed->inputs) {
        const ilap_assignment *shape = ilap_setting_for(feed, input, &ilap_shape_setting);
        ilap_tensor given = {0};
        if (shape && !(ilap_parse_shape(arena, shape->text, &given, error) &&
                       impose_shape(arena, feed, input, &given, "shape", error)))
            return ILAP_CONTEXT(error, "%s %s", shape->origin, shape->key);
        if (input->given.kind == ILAP_GIVEN_TENSOR) {
            if (!apply_given_tensor(arena, feed, input, shape, error)) return false;
        } else if (!shape && !input->port->has_shape && !imply_rank(arena, input)) {
            ilap_error_set(error, "%s does not say how many dimensions its input '%s' has",
                           feed->variant->model->name, input->port->name);
            return ILAP_HINT(error, "Give its shape, as in --shape %s=1x128.", input->port->name);
        }
    }
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            const ilap_assignment *dim = ilap_lookup_key(
                &feed->variant->settings, &ilap_dim_setting, input->port->dims[axis].name);
            if (dim && input->tensor.shape[axis] < 0)
                bind(arena, feed, input, axis,
                     (ilap_dim_choice){.size = (int64_t)dim->number, .source = "dim"});
        }
    return apply_batch(arena, feed, error);
}

/* The size that `feed` should copy from `peer`'s input, or a negative one. The model fixes it, or a
 * flag meant for both set it under a name that only the peer uses. */
static int64_t size_to_follow(const ilap_feed *peer, const ilap_dim *theirs,
                              const ilap_feed *feed) {
    const ilap_assignment *set = ilap_lookup_key(&peer->variant->settings, &ilap_dim_setting,
                                                 theirs->name),
                          *own = ilap_lookup_key(&feed->variant->settings, &ilap_dim_setting,
                                                 theirs->name);
    return set && own && set->number == own->number ? (int64_t)set->number : theirs->size;
}

static void follow(ilap_arena *arena, ilap_feed *feed, const ilap_feed *peer) {
    ILAP_EACH (input, &feed->inputs) {
        const ilap_input *theirs = ilap_find_input(peer, input->key);
        if (!theirs || theirs->port->rank != input->port->rank) continue;
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            ilap_dim_choice choice = {.size = size_to_follow(peer, &theirs->port->dims[axis], feed),
                                      .source = "variant",
                                      .follows = peer->variant->name};
            if (input->port->dims[axis].size < 0 && choice.size >= 0)
                ILAP_PUSH(arena, &feed->presets, {input->key, axis, choice});
        }
    }
}

void ilap_follow_peers(ilap_arena *arena, ilap_feed *feeds, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (feeds[i].variant->model != feeds[j].variant->model)
                follow(arena, &feeds[i], &feeds[j]);
}

static void apply_presets(ilap_arena *arena, ilap_feed *feed) {
    ILAP_EACH (preset, &feed->presets) {
        ilap_input *input = ilap_find_input(feed, preset->key);
        if (!input || !preset->choice.source || preset->axis >= input->port->rank ||
            input->tensor.shape[preset->axis] >= 0)
            continue;
        if (preset->is_alone)
            input->tensor.shape[preset->axis] = preset->choice.size;
        else
            bind(arena, feed, input, preset->axis, preset->choice);
    }
}

/* A fixed size shows the length of the past only where the model leaves none free: the state of a
 * convolution or a recurrence lies in a cache too. */
static bool has_free_past(const ilap_feed *feed) {
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++)
            if (input->port->dims[axis].size < 0 && role_of(feed, input, axis) == ILAP_DIM_PAST)
                return true;
    return false;
}

/* The size that some dimension with this role already has, or -1. */
static int64_t known_size(const ilap_feed *feed, ilap_dim_role role) {
    bool is_past_fixed = role != ILAP_DIM_PAST || !has_free_past(feed);
    ILAP_EACH (input, &feed->inputs) {
        bool is_cache = ilap_role_of_input(input->port) == ILAP_INPUT_PAST;
        if (role == ILAP_DIM_SEQUENCE && (is_cache || strstr(input->port->name, "encoder")))
            continue;
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            /* A fixed size shows a length only where nothing else could stand. */
            bool telling = input->port->dims[axis].size < 0 ||
                           (is_cache ? axis + 2 == input->port->rank && is_past_fixed
                                     : input->port->rank == 2 && axis == 1 &&
                                           ilap_is_integer_type(input->port->type));
            /* Weights mostly fix a width. */
            if (telling && !ilap_needs_of(input->port)->axes[axis].size &&
                input->tensor.shape[axis] >= 0 && role_of(feed, input, axis) == role)
                return input->tensor.shape[axis];
        }
    }
    return -1;
}

static ilap_dim_choice within_needs(ilap_arena *arena, ilap_axis_needs needs, int64_t usual) {
    ilap_dim_choice choice = {.size = usual, .source = "default"};
    if (usual && usual < needs.least) {
        while (choice.size < needs.least) choice.size *= 2;
        choice.reason = ilap_format(arena, "its windows need %" PRId64, needs.least);
    }
    if (needs.most && choice.size > needs.most) {
        choice.size = needs.most;
        choice.reason =
            ilap_format(arena,
                        ilap_starts_with(needs.capped_by, "its ") ? "the most that %s allows"
                                                                  : "the most that '%s' allows",
                        needs.capped_by);
    }
    return choice;
}

static void apply_weights(ilap_arena *arena, ilap_feed *feed) {
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            int64_t size = ilap_needs_of(input->port)->axes[axis].size;
            if (size && input->tensor.shape[axis] < 0)
                bind(arena, feed, input, axis, (ilap_dim_choice){.size = size, .source = "graph"});
        }
}

static void apply_examples(ilap_arena *arena, ilap_feed *feed) {
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            int64_t size = ilap_needs_of(input->port)->axes[axis].example;
            if (size && input->tensor.shape[axis] < 0)
                bind(arena, feed, input, axis,
                     (ilap_dim_choice){.size = size, .source = "default", .reason = "as exported"});
        }
}

/* With no source, the size is a default, which the graph may overrule. */
static void fill_role(ilap_arena *arena, ilap_feed *feed, ilap_dim_role role, int64_t size,
                      const char *source) {
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++)
            if (input->tensor.shape[axis] < 0 && role_of(feed, input, axis) == role)
                bind(arena, feed, input, axis,
                     source
                         ? (ilap_dim_choice){.size = size, .source = source}
                         : within_needs(arena, ilap_needs_of_dim(&feed->inputs, input->port, axis),
                                        size));
}

/* Dimensions with one role but different names, or none, usually have to agree all the same. */
static void fill_alike(ilap_arena *arena, ilap_feed *feed, ilap_dim_role role,
                       int64_t default_size) {
    ILAP_EACH (input, &feed->inputs)
        for (size_t axis = 0; axis < input->port->rank; axis++) {
            if (input->tensor.shape[axis] >= 0 || role_of(feed, input, axis) != role) continue;
            int64_t known = known_size(feed, role);
            bool own_length = role == ILAP_DIM_SEQUENCE && input->port->dims[axis].name &&
                              (ilap_role_of_input(input->port) == ILAP_INPUT_DATA ||
                               strstr(input->port->name, "encoder"));
            bool derived = known >= 0 && !own_length;
            bind(arena, feed, input, axis,
                 derived ? (ilap_dim_choice){.size = known, .source = "derived"}
                         : within_needs(arena, ilap_needs_of_dim(&feed->inputs, input->port, axis),
                                        default_size));
        }
}

/* A list or a picture gives its own size to the dimensions that nothing else has set. */
static void apply_natural_size(ilap_arena *arena, ilap_feed *feed, ilap_input *input) {
    const ilap_given *given = &input->given;
    size_t rank = input->port->rank;
    const char *layout =
        given->kind == ILAP_GIVEN_PICTURE ? ilap_image_layout(input->port, rank) : NULL;
    bool is_list = given->kind == ILAP_GIVEN_LITERAL && !given->literal.is_range &&
                   given->literal.numbers.count > 1;
    for (size_t axis = 0; axis < rank; axis++) {
        size_t size = is_list && axis + 1 == rank ? given->literal.numbers.count : 0;
        if (layout)
            size = layout[axis] == 'H'   ? given->picture.height
                   : layout[axis] == 'W' ? given->picture.width
                   : layout[axis] == 'C' ? 3
                                         : 0;
        if (size && input->tensor.shape[axis] < 0)
            bind(arena, feed, input, axis,
                 (ilap_dim_choice){.size = (int64_t)size, .source = "input"});
    }
}

static void apply_defaults(ilap_arena *arena, ilap_feed *feed) {
    apply_presets(arena, feed);
    apply_weights(arena, feed);
    apply_examples(arena, feed);
    ILAP_EACH (input, &feed->inputs) apply_natural_size(arena, feed, input);
    fill_alike(arena, feed, ILAP_DIM_BATCH, 1);
    fill_role(arena, feed, ILAP_DIM_CHANNELS, DEFAULT_CHANNELS, NULL);
    fill_role(arena, feed, ILAP_DIM_IMAGE_SIDE, DEFAULT_SIDE, NULL);
    fill_role(arena, feed, ILAP_DIM_AUDIO_SAMPLES, DEFAULT_AUDIO, NULL);
    fill_alike(arena, feed, ILAP_DIM_SEQUENCE, DEFAULT_SEQUENCE);

    /* A decoder reads a whole prompt into an empty cache, or one token into a full one. */
    int64_t sequence = ILAP_MAX(known_size(feed, ILAP_DIM_SEQUENCE), 0),
            total = known_size(feed, ILAP_DIM_TOTAL);
    if (total >= sequence) fill_role(arena, feed, ILAP_DIM_PAST, total - sequence, "derived");
    fill_alike(arena, feed, ILAP_DIM_PAST, sequence == 1 ? DEFAULT_SEQUENCE : 0);
    feed->sequence_length =
        sequence ? sequence : ILAP_MAX(known_size(feed, ILAP_DIM_AUDIO_SAMPLES), 0);
    feed->past_length = ILAP_MAX(known_size(feed, ILAP_DIM_PAST), 0);
    fill_role(arena, feed, ILAP_DIM_TOTAL, feed->past_length + sequence, "derived");
}

bool ilap_choose_shapes(ilap_arena *arena, ilap_feed *feed, ilap_error *error) {
    if (!apply_settings(arena, feed, error)) return false;
    apply_defaults(arena, feed);
    return true;
}
