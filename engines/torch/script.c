/* A traced module keeps the example that it was traced with, which gives its inputs' types and
 * sizes. That is a pickle, which is only scanned here: nothing in it is run. */
#include "engines/torch/script.h"

#include <string.h>

#include "core/base/text.h"
#include "engines/torch/archive.h"

enum { MEMO_SIZE = 256 };

typedef struct {
    ilap_bytes rest;
    int32_t memo[MEMO_SIZE]; /* the types of storage that it has put by */
    int32_t last_type,
        type; /* of the latest value if that is a storage; and of the latest storage */
    bool awaits_sizes, is_in_sizes, is_plain;
    ilap_port port;
} scanner;

static ilap_bytes take(scanner *s, size_t size) {
    s->is_plain &= size <= s->rest.size;
    ilap_bytes taken = {s->rest.data, ILAP_MIN(size, s->rest.size)};
    s->rest = (ilap_bytes){s->rest.data + taken.size, s->rest.size - taken.size};
    return taken;
}

static uint32_t take_number(scanner *s, size_t size) {
    uint32_t number = 0;
    ilap_bytes bytes = take(s, size);
    memcpy(&number, bytes.data, bytes.size);
    return number;
}

/* The entry ends with a NUL. */
static const char *take_line(scanner *s) {
    return (const char *)take(s, strcspn((const char *)s->rest.data, "\n") + 1).data;
}

static int32_t type_of_storage(const char *name) {
    static const char *const kinds[] = {
        "ByteStorage",        "CharStorage",           "ShortStorage", "IntStorage",
        "LongStorage",        "HalfStorage",           "FloatStorage", "DoubleStorage",
        [11] = "BoolStorage", [15] = "BFloat16Storage"};
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++)
        if (kinds[i] && ilap_starts_with(name, kinds[i])) return ilap_torch_type((int64_t)i);
    return 0;
}

static void add_size(scanner *s, uint32_t size) {
    if (!s->is_in_sizes) return;
    s->is_plain &= s->port.rank < ILAP_MAX_RANK;
    if (s->is_plain) s->port.dims[s->port.rank++].size = size;
}

/* A tensor is its storage, an offset, and then a tuple of its sizes. */
static void scan_opcode(ilap_arena *arena, scanner *s, ilap_ports *ports) {
    int32_t last_type = s->last_type;
    uint32_t opcode = take_number(s, 1);
    s->last_type = 0;
    switch (opcode) {
    case 'c': take_line(s), s->last_type = type_of_storage(take_line(s)); break;
    case 'q': s->memo[take_number(s, 1)] = last_type; break;
    case 'h': s->last_type = s->memo[take_number(s, 1)]; break;
    case 'X': take(s, take_number(s, 4)); break;
    case 0x80: take(s, 1); break;
    case 'r':
    case 'j': take(s, 4); break;
    case 'K': add_size(s, take_number(s, 1)); break;
    case 'M': add_size(s, take_number(s, 2)); break;
    case 'J': add_size(s, take_number(s, 4)); break;
    case 0x8A: take(s, take_number(s, 1)), s->is_plain &= !s->is_in_sizes; break;
    case 'Q':
        s->port = (ilap_port){.type = s->type, .has_shape = true}, s->awaits_sizes = true;
        break;
    case '(': s->is_in_sizes = s->awaits_sizes, s->awaits_sizes = false; break;
    case 't':
        if (s->is_in_sizes) ILAP_PUSH(arena, ports, s->port);
        s->is_in_sizes = false;
        break;
    default: s->is_plain &= opcode && strchr("}])Reus.\x85\x86\x87\x88\x89", (int)opcode);
    }
    if (s->last_type) s->type = s->last_type;
}

/* From "def forward(self: Net,\n image: Tensor) ->". None unless every parameter is a tensor. */
static ilap_strings list_parameters(ilap_arena *arena, const char *code, const char *class_name) {
    ilap_strings names = {0};
    const char *at = strstr(code, ilap_format(arena, "class %s(", class_name));
    at = at ? strstr(at, "def forward(") : NULL;
    if (!at) return names;
    ilap_strings parts = ilap_split(arena, ilap_strndup(arena, at, strcspn(at, ")")), ',');
    for (size_t i = 1; i < parts.count; i++) {
        ilap_strings sides = ilap_split(arena, parts.items[i], ':');
        if (sides.count != 2 || !ilap_equal(ilap_trim(arena, sides.items[1]), "Tensor"))
            return (ilap_strings){0};
        ILAP_PUSH(arena, &names, ilap_trim(arena, sides.items[0]));
    }
    return names;
}

/* The module's own pickle starts with its class, whose source is an entry too. */
static bool read_parameters(ilap_arena *arena, ilap_bytes file, ilap_strings *names,
                            ilap_error *error) {
    ilap_bytes module, code;
    if (!ilap_torch_read_entry(arena, file, "*/data.pkl", &module, error)) return false;
    if (module.size < 4 || module.data[2] != 'c') return true;
    ilap_strings lines = ilap_split(arena, (const char *)module.data + 3, '\n');
    if (lines.count < 2) return true;
    if (!ilap_torch_read_entry(arena, file,
                               ilap_format(arena, "*/code/%.1000s.py",
                                           ilap_replace_char(arena, lines.items[0], '.', '/')),
                               &code, error))
        return false;
    if (code.data) *names = list_parameters(arena, (const char *)code.data, lines.items[1]);
    return true;
}

/* A trace checks no size, and most hold for any batch, picture and length. So those are free, and
 * are as traced unless something sets them. */
static void free_sizes(ilap_arena *arena, ilap_port *port) {
    port->needs = ILAP_NEW(arena, ilap_input_needs, 1);
    for (size_t axis = 0; axis < port->rank; axis++) {
        bool is_channels = port->rank == 4 && axis == 1;
        if (is_channels || !port->dims[axis].size) continue;
        port->needs->axes[axis].example = port->dims[axis].size;
        port->dims[axis].size = -1;
    }
}

/* With no example it declares nothing, and takes its inputs as a Python target does. */
static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    scanner s = {.is_plain = true};
    ilap_ports ports = {0};
    ilap_strings names = {0};
    if (!ilap_torch_read_entry(arena, file, "*/traced_inputs.pkl", &s.rest, error) ||
        !read_parameters(arena, file, &names, error))
        return false;
    while (s.rest.size && s.is_plain && ports.count <= ILAP_MOST_PORTS)
        scan_opcode(arena, &s, &ports);
    if (!s.is_plain || !ports.count || ports.count != names.count) return true;
    ILAP_EACH (port, &ports) {
        if (!port->type) return true;
        port->name = names.items[ILAP_INDEX(port, &ports)];
        port->is_unnamed = ilap_starts_with(port->name, "argument_");
        free_sizes(arena, port);
    }
    model->signature = (ilap_signature){.is_declared = true, .inputs = ports};
    return true;
}

static bool recognises(const char *path, ilap_bytes file) {
    return ilap_torch_has_entry(file, "*/constants.pkl") ||
           (ilap_is_zip(file) && ilap_ends_with(path, ".pt") && !ilap_torch_has_entry(file, "*"));
}

const ilap_file_format ilap_torch_script_format = {
    .name = "a TorchScript file", .suffix = ".pt", .recognises = recognises, .read = read_model};
