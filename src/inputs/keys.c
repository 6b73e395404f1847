#include "inputs/keys.h"

#include "core/base/text.h"
#include "core/tensor/layout.h"
#include "inputs/roles.h"

static bool holds_integers(const ilap_port *port) {
    return ilap_is_integer_type(port->type) && port->quantization.scale == 0;
}

/* 0 if they cannot be the same, and higher the likelier it is. A role counts for more than a shape,
 * and that for more than a place in the list. */
static int likeness(const ilap_port *theirs, const ilap_port *own, bool is_same_place) {
    ilap_tensor a = ilap_shape_of_port(theirs), b = ilap_shape_of_port(own);
    bool fits = ilap_find_reorder(&a, &b, &(ilap_reorder){0});
    if (theirs->rank != own->rank || holds_integers(theirs) != holds_integers(own) ||
        (!fits && !is_same_place))
        return 0;
    return 1 + 4 * (ilap_role_of_input(theirs) == ilap_role_of_input(own)) + 2 * fits +
           is_same_place;
}

const char **ilap_keys_for(ilap_arena *arena, const ilap_ports *first, const ilap_ports *own,
                           bool formats_differ) {
    const char **keys = ILAP_NEW(arena, const char *, own->count);
    bool *taken = ILAP_NEW(arena, bool, first->count);
    for (size_t by_alias = 0; by_alias < 2; by_alias++)
        for (size_t i = 0; i < own->count; i++)
            for (size_t j = 0; j < first->count && !keys[i]; j++) {
                const ilap_port *port = &own->items[i], *theirs = &first->items[j];
                bool is_named_alike = by_alias ? ilap_port_is_named(port, theirs->alias) ||
                                                     ilap_port_is_named(port, theirs->name)
                                               : ilap_equal(port->name, theirs->name);
                if (taken[j] || !is_named_alike) continue;
                keys[i] = theirs->name;
                taken[j] = true;
            }
    for (size_t i = 0; i < own->count; i++) {
        size_t best = 0;
        int most = 0;
        for (size_t j = 0;
             j < first->count && !keys[i] && (formats_differ || first->count == own->count); j++) {
            int score = taken[j] ? 0 : likeness(&first->items[j], &own->items[i], i == j);
            if (score > most) most = score, best = j;
        }
        if (most) taken[best] = true;
        if (!keys[i]) keys[i] = (most ? first->items[best] : own->items[i]).name;
    }
    return keys;
}
