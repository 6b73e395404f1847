/* An ONNX graph, without its weights. */
#pragma once

#include "core/tensor/tensor.h"
#include "formats/signature.h"

typedef struct ilap_onnx_attribute {
    const char *name;
    ILAP_LIST(int64_t) numbers;
    ilap_strings texts;
} ilap_onnx_attribute;

typedef struct ilap_onnx_node {
    const char *op;
    ilap_strings inputs, outputs;
    ILAP_LIST(ilap_onnx_attribute) attributes;
    bool is_nested; /* in a branch or a loop, so it may never run */
} ilap_onnx_node;

typedef struct ilap_onnx_graph {
    const ilap_ports *inputs;
    ILAP_LIST(ilap_onnx_node) nodes; /* those of subgraphs too, each after what it depends on */
    ilap_tensors constants; /* initializers and Constant nodes; only small integer ones have data */
} ilap_onnx_graph;

/* `ops` are between spaces, as in " Add Sub ". */
bool ilap_op_is(const ilap_onnx_node *node, const char *ops);

/* An empty one if the node has none of this name. */
const ilap_onnx_attribute *ilap_attribute_of(const ilap_onnx_node *node, const char *name);
/* One of an attribute's numbers. One that no shape could hold counts as missing. */
int64_t ilap_attribute_at(const ilap_onnx_node *node, const char *name, size_t index,
                          int64_t otherwise);
