#include "inputs/feed.h"

#include "base/suggest.h"
#include "base/text.h"
#include "inputs/given.h"
#include "inputs/shapes.h"
#include "inputs/targets.h"
#include "inputs/values.h"

#include <string.h>

ilap_input *ilap_find_input(const ilap_feed *feed, const char *key) {
    ILAP_EACH (input, &feed->inputs)
        if (strcmp(input->key, key) == 0) return input;
    return NULL;
}

const ilap_assignment *ilap_setting_for(const ilap_feed *feed, const ilap_input *input,
                                        ilap_setting_id id) {
    const ilap_assignment *own = ilap_lookup_key(&feed->variant->settings, id, input->port->name);
    return own ? own : ilap_lookup_key(&feed->variant->settings, id, input->key);
}

const char *ilap_key_for(const ilap_ports *first, const ilap_ports *own, size_t index) {
    const ilap_port *port = &own->items[index];
    if (first->count != own->count || ilap_find_port(first, port->name)) return port->name;
    const ilap_port *peer = &first->items[index];
    bool alike = peer->rank == port->rank &&
                 ilap_is_integer_type(peer->type) == ilap_is_integer_type(port->type);
    return alike && !ilap_find_port(own, peer->name) ? peer->name : port->name;
}

bool ilap_add_input(ilap_arena *arena, ilap_feed *feed, const ilap_port *port, const char *key,
                    ilap_error *error) {
    if (port->not_tensor)
        return ILAP_FAIL(error, "the input '%s' of %s is a %s, and inferlap feeds only tensors",
                         port->name, feed->variant->model->name, port->not_tensor);
    ilap_input input = {
        .port = port,
        .key = key,
        .tensor = {.name = port->name, .type = port->type, .rank = (uint32_t)port->rank}};
    for (size_t axis = 0; axis < port->rank; axis++)
        input.tensor.shape[axis] = port->dims[axis].size;
    ILAP_PUSH(arena, &feed->inputs, input);
    return true;
}

static bool list_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error) {
    const ilap_ports *first = NULL;
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_ports *ports = &feed->variant->model->graph.inputs;
        if (!first && ports->count) first = ports;
        for (size_t i = 0; i < ports->count; i++) {
            const ilap_port *port = &ports->items[i];
            if (port->optional && port->not_tensor) continue;
            if (!ilap_add_input(arena, feed, port, ilap_key_for(first, ports, i), error))
                return false;
        }
        ILAP_EACH (port, &feed->variant->model->graph.overridable)
            if (ilap_lookup_key(&feed->variant->settings, ILAP_SET_INPUT, port->name) &&
                !ilap_add_input(arena, feed, port, port->name, error))
                return false;
    }
    return true;
}

static void list_target_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count) {
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_feed *donor = ilap_donor_of(feeds, count, feed);
        ILAP_EACH (given, &feed->variant->settings)
            if ((feed->variant->model->kind & ILAP_MODEL_OPEN_INPUTS) &&
                (given->id == ILAP_SET_INPUT || given->id == ILAP_SET_SHAPE) &&
                !ilap_is_left_to_donor(donor, given))
                ilap_add_target_input(arena, feed, donor, given->key);
    }
}

static void add_names(ilap_arena *arena, const ilap_feed *feed, ilap_setting_id id,
                      ilap_strings *names) {
    ILAP_EACH (input, &feed->inputs) {
        if (id != ILAP_SET_DIM) ilap_push_unique(arena, names, input->port->name);
        for (size_t axis = 0; id == ILAP_SET_DIM && axis < input->port->rank; axis++)
            if (input->port->dims[axis].name)
                ilap_push_unique(arena, names, input->port->dims[axis].name);
    }
}

/* A name in a flag must be known to some variant, and one in a variant's quotes to that variant. */
static bool check_names(ilap_arena *arena, const ilap_feed *feeds, size_t count, ilap_setting_id id,
                        ilap_error *error) {
    const char *thing = id == ILAP_SET_DIM ? "free dimension" : "input";
    ilap_strings all = {0};
    for (size_t i = 0; i < count; i++) add_names(arena, &feeds[i], id, &all);
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        ilap_strings own = {0};
        add_names(arena, feed, id, &own);
        ILAP_EACH (given, &feed->variant->settings) {
            bool alone = given->source == ILAP_FROM_VARIANT || count == 1;
            const ilap_strings *known = alone ? &own : &all;
            if (given->id != id || given->is_optional || ilap_contains(known, given->key)) continue;
            ilap_error_set(error, "%s: %s has %s %s named '%s'", given->origin,
                           alone ? feed->variant->model->name : "no model",
                           alone                ? "no"
                           : id == ILAP_SET_DIM ? "a"
                                                : "an",
                           thing, given->key);
            if (id == ILAP_SET_DIM)
                ilap_error_hint(error, "No dimension has a name; --shape sets a whole shape.");
            return ilap_hint_names(error, given->key, known,
                                   ilap_format(arena, "The %ss are", thing));
        }
    }
    return true;
}

ilap_feed *ilap_make_feeds(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    size_t count = plan->variants.count;
    ilap_feed *feeds = ILAP_NEW(arena, ilap_feed, count);
    for (size_t i = 0; i < count; i++) feeds[i].variant = &plan->variants.items[i];
    uint64_t seed = (uint64_t)ilap_number_of(&plan->settings, ILAP_SET_SEED, 0);
    if (!list_inputs(arena, feeds, count, error)) return NULL;
    list_target_inputs(arena, feeds, count);
    bool made = check_names(arena, feeds, count, ILAP_SET_DIM, error) &&
                check_names(arena, feeds, count, ILAP_SET_SHAPE, error) &&
                check_names(arena, feeds, count, ILAP_SET_INPUT, error) &&
                ilap_read_given_inputs(arena, feeds, count, error) &&
                ilap_read_expected_outputs(arena, feeds, count, error) &&
                ilap_choose_shapes(arena, feeds, count, error) &&
                ilap_choose_values(arena, feeds, count, seed, plan->machine.available_bytes, error);
    for (size_t i = 0; made && i < count; i++)
        ilap_inherit_inputs(arena, &feeds[i], ilap_donor_of(feeds, count, &feeds[i]));
    return made ? feeds : NULL;
}
