#include "formats/signature.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

bool ilap_check_port_count(size_t count, ilap_error *error) {
    return count <= ILAP_MOST_PORTS ||
           ILAP_FAIL(error, "has more than %d inputs or outputs, which is the limit",
                     ILAP_MOST_PORTS);
}

const ilap_input_needs *ilap_needs_of(const ilap_port *port) {
    static const ilap_input_needs nothing;
    return port->needs ? port->needs : &nothing;
}

ilap_input_needs *ilap_needs_to_fill(ilap_arena *arena, ilap_port *port) {
    if (!port->needs) port->needs = ILAP_NEW(arena, ilap_input_needs, 1);
    return port->needs;
}

const ilap_port *ilap_find_port(const ilap_ports *ports, const char *name) {
    ILAP_EACH (port, ports)
        if (strcmp(port->name, name) == 0) return port;
    return NULL;
}

bool ilap_port_is_named(const ilap_port *port, const char *name) {
    return name && (ilap_equal(port->name, name) || ilap_equal(port->alias, name));
}

ilap_tensor ilap_shape_of_port(const ilap_port *port) {
    ilap_tensor shape = {.name = port->name, .type = port->type, .rank = (uint32_t)port->rank};
    for (size_t axis = 0; axis < port->rank; axis++) shape.shape[axis] = port->dims[axis].size;
    return shape;
}

void ilap_limit_to_table(ilap_arena *arena, ilap_port *port, const char *table, int64_t rows) {
    ilap_index_limit *limit = &ilap_needs_to_fill(arena, port)->limit;
    if (rows > 0 && (!limit->count || rows < limit->count))
        *limit = (ilap_index_limit){rows, table};
}

const char *ilap_format_port(ilap_arena *arena, const ilap_port *port) {
    ilap_buffer dims = {.arena = arena};
    for (const ilap_dim *dim = port->dims; dim < port->dims + port->rank; dim++) {
        ilap_buffer_separate(&dims, ",");
        if (dim->size >= 0)
            ilap_buffer_printf(&dims, "%" PRId64, dim->size);
        else
            ilap_buffer_puts(&dims, dim->name ? dim->name : "?");
    }
    return ilap_format(arena, "%s[%s]", ilap_type_of(port->type)->name,
                       port->has_shape ? ilap_buffer_text(&dims) : "...");
}
