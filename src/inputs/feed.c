#include "inputs/feed.h"

#include <string.h>

ilap_input *ilap_find_input(const ilap_feed *feed, const char *key) {
    ILAP_EACH (input, &feed->inputs)
        if (strcmp(input->key, key) == 0) return input;
    return NULL;
}

const ilap_assignment *ilap_setting_for(const ilap_feed *feed, const ilap_input *input,
                                        const ilap_setting *setting) {
    const ilap_assignment *own =
        ilap_lookup_key(&feed->variant->settings, setting, input->port->name);
    return own ? own : ilap_lookup_key(&feed->variant->settings, setting, input->key);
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

bool ilap_takes_any_input(const ilap_feed *feed) {
    return (feed->variant->backend.engine->traits & ILAP_TAKES_TENSORS) &&
           !feed->variant->model->signature.is_declared;
}
