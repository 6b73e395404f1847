#include "inputs/counterparts.h"

#include <math.h>

#include "core/base/text.h"
#include "inputs/roles.h"
#include "plan/variant_settings.h"

/* Two or three integer matrices of one shape are nearly always a text, in Transformers' order. */
ilap_ports ilap_ports_to_feed(ilap_arena *arena, const ilap_model *model) {
    static const char *const usual[] = {"input_ids", "attention_mask", "token_type_ids"};
    const ilap_ports *own = &model->signature.inputs;
    if (own->count < 2 || own->count > ILAP_COUNT(usual)) return *own;
    ilap_ports named = {0};
    ilap_tensor first = ilap_shape_of_port(own->items);
    ILAP_EACH (port, own) {
        ilap_tensor shape = ilap_shape_of_port(port);
        bool is_table_index = port > own->items && ilap_needs_of(port)->limit.count > 2;
        if (!port->is_unnamed || port->rank != 2 || !ilap_is_integer_type(port->type) ||
            ilap_type_of(port->type)->size < 4 || !ilap_same_shape(&shape, &first) ||
            is_table_index)
            return *own;
        ILAP_PUSH(arena, &named, *port);
        named.items[named.count - 1].stands_for = usual[named.count - 1];
    }
    return named;
}

/* A copy of its port that can be changed. */
static ilap_port *own_view(ilap_arena *arena, ilap_input *input) {
    ilap_port *view = ILAP_NEW(arena, ilap_port, 1);
    *view = *input->port;
    view->needs = ILAP_NEW(arena, ilap_input_needs, 1);
    *view->needs = *ilap_needs_of(input->port);
    input->port = view;
    return view;
}

/* Whether the user described this input for this model alone, and so in its own layout. */
static bool is_given_alone(const ilap_feed *feed, const ilap_input *input) {
    ILAP_EACH (given, &feed->variant->settings) {
        const ilap_setting *setting = given->setting;
        bool is_for_one = setting == &ilap_input_setting || setting == &ilap_shape_setting,
             is_for_all = setting == &ilap_inputs_setting || setting == &ilap_requests_setting,
             is_for_this = is_for_one && ilap_equal(given->key, input->port->name);
        if (((is_for_all || is_for_this) && given->source == ILAP_FROM_VARIANT) ||
            (is_for_this && !ilap_equal(given->key, input->key)))
            return true;
    }
    return false;
}

static void view_as(ilap_arena *arena, const ilap_feed *feed, ilap_input *input,
                    const ilap_input *first) {
    const ilap_port *native = input->port;
    ilap_tensor theirs = ilap_shape_of_port(first->port), own = ilap_shape_of_port(native);
    if (native->type != ILAP_STRING && !is_given_alone(feed, input))
        ilap_find_reorder(&theirs, &own, &input->reorder);
    if (input->reorder == ILAP_SAME_ORDER && native->quantization.scale == 0) return;
    ilap_port *view = own_view(arena, input);
    for (size_t axis = 0; axis < native->rank; axis++) {
        size_t seen_at = ilap_axis_before(input->reorder, native->rank, axis);
        view->dims[seen_at] = native->dims[axis];
        view->needs->axes[seen_at] = ilap_needs_of(native)->axes[axis];
    }
    if (native->quantization.scale > 0) view->type = ILAP_FLOAT32;
    input->native = native;
    input->tensor = ilap_shape_of_port(view);
}

static void share_axis(ilap_axis_needs *own, const ilap_axis_needs *theirs) {
    if (!own->size) own->size = theirs->size;
    if (!own->example) own->example = theirs->example;
    own->least = ILAP_MAX(own->least, theirs->least);
    own->is_batch |= theirs->is_batch;
    own->is_waveform |= theirs->is_waveform;
    if (theirs->most && (!own->most || theirs->most < own->most))
        own->most = theirs->most, own->capped_by = theirs->capped_by;
}

/* One format tells more of an input than another, and both must get the same sizes and values. */
static void learn_from(ilap_arena *arena, ilap_input *input, const ilap_port *theirs) {
    if (theirs->rank != input->port->rank) return;
    ilap_port *view = own_view(arena, input);
    ilap_input_needs *needs = view->needs;
    const ilap_input_needs *known = ilap_needs_of(theirs);
    if (!theirs->is_unnamed && (view->is_unnamed || ilap_role_of_input(view) == ILAP_INPUT_DATA))
        view->stands_for = theirs->stands_for ? theirs->stands_for : theirs->name;
    for (size_t axis = 0; axis < view->rank; axis++)
        share_axis(&needs->axes[axis], &known->axes[axis]);
    if (!needs->meaning && !known->other) needs->meaning = known->meaning;
    if (!needs->bound) needs->bound = known->bound;
    if (!needs->vocabulary) needs->vocabulary = known->vocabulary;
    if (!needs->compared) needs->compared = known->compared;
}

static void share_range(ilap_input *input, const ilap_port *native) {
    if (!native || native->quantization.scale == 0) return;
    ilap_range theirs = ilap_quantized_range(native->type, native->quantization),
               own = input->range;
    bool has_own = own.high > own.low;
    input->range =
        has_own ? (ilap_range){fmax(own.low, theirs.low), fmin(own.high, theirs.high)} : theirs;
}

static bool is_first_of_model(const ilap_feed *feeds, const ilap_feed *feed) {
    return feed == feeds || feed[-1].variant->model != feed->variant->model;
}

static void learn_from_others(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_feed *feed) {
    for (const ilap_feed *other = feeds; other < feeds + count; other++)
        for (size_t i = 0; is_first_of_model(feeds, other) && i < feed->inputs.count; i++) {
            ilap_input *input = &feed->inputs.items[i];
            const ilap_input *theirs = ilap_find_input(other, input->key);
            if (theirs) share_range(input, theirs->native);
            if (theirs && other->variant->model->format != feed->variant->model->format)
                learn_from(arena, input, theirs->port);
        }
}

static void describe(ilap_arena *arena, ilap_feed *feed, const ilap_feed *first) {
    bool formats_differ = feed->variant->model->format != first->variant->model->format;
    ILAP_EACH (input, &feed->inputs) {
        const char *name = input->port->name;
        ilap_strings changes = {0};
        if (!ilap_equal(name, input->key) &&
            (input->native || (formats_differ && feed->inputs.count > 1)))
            ILAP_PUSH(arena, &changes, input->key);
        if (input->reorder != ILAP_SAME_ORDER)
            ILAP_PUSH(arena, &changes,
                      input->reorder == ILAP_CHANNELS_TO_LAST ? "channels last" : "channels first");
        if (input->native && input->port->quantization.scale > 0)
            ILAP_PUSH(arena, &changes,
                      ilap_format(arena, "quantized to %s in steps of %.3g",
                                  ilap_type_of(input->native->type)->name,
                                  input->port->quantization.scale));
        if (changes.count)
            ILAP_PUSH(arena, &feed->matched,
                      ilap_format(arena, "%s is %s", name, ilap_join(arena, &changes, ", ")));
    }
    for (size_t side = 0; formats_differ && side < 2; side++) {
        const ilap_feed *has = side ? first : feed, *lacks = side ? feed : first;
        ILAP_EACH (input, &has->inputs)
            if (!ilap_find_input(lacks, input->key) && !feed->unmatched &&
                lacks->variant->model->signature.is_declared)
                feed->unmatched = ilap_format(
                    arena, "%s has no counterpart for the input '%s' of %s, which takes %s",
                    lacks->variant->model->name, input->port->name, has->variant->model->name,
                    ilap_format_port(arena, input->port));
    }
}

void ilap_match_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count) {
    ilap_feed *first = feeds;
    while (first < feeds + count && !first->inputs.count) first++;
    for (ilap_feed *feed = first; feed < feeds + count; feed++)
        ILAP_EACH (input, &feed->inputs) {
            const ilap_input *theirs = ilap_find_input(first, input->key);
            view_as(arena, feed, input, theirs ? theirs : input);
        }
    for (ilap_feed *feed = first; feed < feeds + count; feed++) {
        learn_from_others(arena, feeds, count, feed);
        describe(arena, feed, first);
    }
}
