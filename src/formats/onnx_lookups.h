/* Finding what an input of an ONNX graph indexes. */
#pragma once

#include "core/tensor/tensor.h"
#include "formats/signature.h"

typedef struct ilap_onnx_node {
    const char *op;
    ilap_strings inputs, outputs;
    int64_t axis;
} ilap_onnx_node;

typedef struct ilap_onnx_graph {
    const ilap_ports *inputs;
    ILAP_LIST(ilap_onnx_node) nodes; /* those of subgraphs too, each after what it depends on */
    ilap_tensors constants; /* initializers and Constant nodes; only small integer ones have data */
} ilap_onnx_graph;

/* Follows the input's values through casts, reshapes and constant offsets to every lookup, and
 * gives the tightest limit. `onnx_graph` is an ilap_onnx_graph. */
ilap_index_limit ilap_find_onnx_limit(ilap_arena *arena, const void *onnx_graph, const char *input);
