#include "formats/signature.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/tensor/tensor.h"

const ilap_input_needs *ilap_needs_of(const ilap_port *port) {
    static const ilap_input_needs nothing;
    return port->needs ? port->needs : &nothing;
}

const ilap_port *ilap_find_port(const ilap_ports *ports, const char *name) {
    ILAP_EACH (port, ports)
        if (strcmp(port->name, name) == 0) return port;
    return NULL;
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
