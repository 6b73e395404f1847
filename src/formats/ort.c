#include "formats/ort.h"

#include <string.h>

#include "formats/flatbuffer.h"
#include "formats/identify.h"

/* Field positions from ort.fbs. */
enum { SESSION_MODEL = 1, MODEL_GRAPH = 7 };
enum { GRAPH_INITIALIZERS = 0, GRAPH_VALUES = 1, GRAPH_NODES = 2 };
enum { GRAPH_INPUTS = 5, GRAPH_OUTPUTS = 6 };
enum { NAME = 0, VALUE_TYPE = 2, TYPE_KIND = 1, TYPE_CONTENT = 2 };
enum { KIND_TENSOR = 1, KIND_SEQUENCE = 2 };
enum { TENSOR_ELEMENT = 0, TENSOR_SHAPE = 1, DIM_KIND = 0, DIM_SIZE = 1, DIM_NAME = 2 };
enum { DIM_HAS_SIZE = 1 };

static size_t find_named(ilap_flatbuffer *fb, size_t tables, const char *name) {
    for (size_t i = 0, count = ilap_fb_count(fb, tables); i < count; i++) {
        size_t table = ilap_fb_item(fb, tables, i);
        if (strcmp(ilap_fb_string(fb, ilap_fb_child(fb, table, NAME)), name) == 0) return table;
    }
    return 0;
}

static ilap_port read_port(ilap_arena *arena, ilap_flatbuffer *fb, size_t graph, const char *name) {
    size_t value = find_named(fb, ilap_fb_child(fb, graph, GRAPH_VALUES), name),
           type = ilap_fb_child(fb, value, VALUE_TYPE);
    uint64_t kind = ilap_fb_number(fb, type, TYPE_KIND, 1);
    if (kind != KIND_TENSOR)
        return (ilap_port){name, .not_tensor = kind == KIND_SEQUENCE ? "sequence" : "map"};
    size_t tensor = ilap_fb_child(fb, type, TYPE_CONTENT),
           shape = ilap_fb_child(fb, tensor, TENSOR_SHAPE), dims = ilap_fb_child(fb, shape, 0);
    ilap_port port = {name, .has_shape = shape != 0, .rank = ilap_fb_count(fb, dims)};
    port.type = (int32_t)(ilap_fb_number(fb, tensor, TENSOR_ELEMENT, 4) & INT32_MAX);
    fb->broken |= port.rank > ILAP_MAX_RANK;
    for (size_t axis = 0; axis < port.rank && !fb->broken; axis++) {
        size_t dim = ilap_fb_child(fb, ilap_fb_item(fb, dims, axis), 0);
        const char *label = ilap_fb_name(arena, fb, ilap_fb_child(fb, dim, DIM_NAME));
        port.dims[axis] = ilap_fb_number(fb, dim, DIM_KIND, 1) == DIM_HAS_SIZE
                              ? (ilap_dim){(int64_t)ilap_fb_number(fb, dim, DIM_SIZE, 8)}
                              : (ilap_dim){-1, *label ? label : NULL};
    }
    return port;
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    ilap_flatbuffer buffer = {file}, *fb = &buffer;
    size_t graph =
               ilap_fb_child(fb, ilap_fb_child(fb, ilap_fb_root(fb), SESSION_MODEL), MODEL_GRAPH),
           weights = ilap_fb_child(fb, graph, GRAPH_INITIALIZERS);
    ilap_signature *signature = &model->signature;
    *signature = (ilap_signature){
        .is_declared = true, .nodes = ilap_fb_count(fb, ilap_fb_child(fb, graph, GRAPH_NODES))};
    for (size_t field = GRAPH_INPUTS; field <= GRAPH_OUTPUTS; field++) {
        size_t names = ilap_fb_child(fb, graph, field), count = ilap_fb_count(fb, names);
        if (!ilap_check_port_count(count, error)) return false;
        for (size_t i = 0; i < count && !fb->broken; i++) {
            const char *name = ilap_fb_name(arena, fb, ilap_fb_item(fb, names, i));
            ilap_ports *ports = field == GRAPH_OUTPUTS          ? &signature->outputs
                                : find_named(fb, weights, name) ? &signature->overridable
                                                                : &signature->inputs;
            ILAP_PUSH(arena, ports, read_port(arena, fb, graph, name));
        }
    }
    if (graph && !fb->broken) return true;
    ilap_error_set(error, "is truncated or damaged: it starts as an ORT-format model, but its "
                          "graph cannot be read");
    return ILAP_HINT(error, "Download, copy or convert it again.");
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)path;
    return ilap_has_magic(file, 4, "ORTM");
}

const ilap_file_format ilap_ort_format = {
    .name = "an .ort file", .suffix = ".ort", .recognises = recognises, .read = read_model};
