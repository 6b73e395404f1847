/* An ONNX model's graph, read without its weights. */
#pragma once

#include "platform/files.h"
#include "tensor/tensor.h"

typedef struct ilap_dim {
    int64_t size;     /* negative when free */
    const char *name; /* of a free dimension; NULL when it has none */
} ilap_dim;

/* An input or output, as the graph declares it. */
typedef struct ilap_port {
    const char *name;
    const char *not_tensor; /* "sequence", "map", ...; NULL for a tensor */
    bool optional;
    int32_t type;
    bool has_shape;
    size_t rank;
    ilap_dim dims[ILAP_MAX_RANK];
} ilap_port;
typedef ILAP_LIST(ilap_port) ilap_ports;

typedef struct ilap_node {
    const char *op;
    ilap_strings inputs, outputs;
    int64_t axis;
} ilap_node;

typedef struct ilap_external_file {
    const char *location; /* relative to the model's folder */
    uint64_t needed_bytes;
} ilap_external_file;

typedef struct ilap_graph {
    ilap_ports inputs;      /* those that must be fed */
    ilap_ports overridable; /* inputs that an initializer gives a default */
    ilap_ports outputs;
    ILAP_LIST(ilap_node) nodes; /* those of subgraphs too, each after what it depends on */
    size_t top_level_nodes;
    bool draws_random;      /* some node draws random numbers */
    ilap_tensors constants; /* initializers and Constant nodes; only small integer ones have data */
    ILAP_LIST(ilap_external_file) external_files;
} ilap_graph;

/* Whether the file starts as an ONNX model does. */
bool ilap_looks_like_onnx(ilap_bytes file);

/* An error's message continues a sentence that starts with the file's name. */
bool ilap_read_onnx(ilap_arena *arena, ilap_bytes file, ilap_graph *graph, ilap_error *error);

const ilap_port *ilap_find_port(const ilap_ports *ports, const char *name);
/* "int64[batch_size,128]" */
const char *ilap_format_port(ilap_arena *arena, const ilap_port *port);
