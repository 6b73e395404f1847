/* What can be told of each tensor in an ONNX graph without running it: how its shape and its values
 * follow from the inputs. All zero means that nothing is known. */
#pragma once

#include "formats/onnx_graph.h"

enum { ILAP_FOLLOWED_RANK = 6 };

/* One size: a known one, or one that follows a free dimension of an input. */
typedef struct ilap_extent {
    int64_t size; /* 0 unless it is known */
    const ilap_port *port;
    size_t axis;
    double scale, offset; /* to be n, it needs scale * n + offset in that dimension */
} ilap_extent;

typedef struct ilap_extents {
    bool is_known; /* the count is */
    size_t count;
    ilap_extent items[ILAP_FOLLOWED_RANK];
} ilap_extents;

/* A bit for each of the graph's inputs; NULL for none. */
typedef const uint64_t *ilap_input_set;

typedef struct ilap_flow {
    const char *name;
    ilap_extents shape;
    const ilap_port *same_shape; /* an input that has its shape; or NULL */
    const char *table;           /* the weight or the input that its rows come from */
    const ilap_tensor *numbers;  /* its values, if they are a few constant integers */
    ilap_extents sizes;          /* its values, if they are sizes */
    ilap_extent counts_to;       /* its values count from 0 up to this, plus `shift` */
    ilap_input_set holds;        /* its values are these inputs', plus `shift` */
    int64_t shift;
    bool is_loose;          /* it holds only some of their values, or others in place of some */
    ilap_input_set depends; /* the inputs whose values, and not just shapes, it is computed from */
} ilap_flow;

typedef struct ilap_flows {
    ilap_arena *arena;
    const ilap_ports *inputs;
    ilap_flow **slots; /* by the hash of a name */
    size_t capacity;
} ilap_flows;

/* Knows the graph's inputs and constants, and has room for what its first `nodes` nodes give. */
ilap_flows ilap_start_flows(ilap_arena *arena, const ilap_onnx_graph *graph, size_t nodes);
void ilap_keep_flow(ilap_flows *flows, const char *name, const ilap_flow *flow);

/* Never NULL. */
const ilap_flow *ilap_operand(const ilap_flows *flows, const ilap_onnx_node *node, size_t index);
ilap_extent ilap_known_extent(int64_t size);
ilap_input_set ilap_unite(ilap_flows *flows, ilap_input_set a, ilap_input_set b);
bool ilap_set_has(ilap_input_set set, size_t input);
/* One of a few constant integers; false if there is none there, or no shape could hold it. */
bool ilap_constant_at(const ilap_flow *flow, size_t index, int64_t *value);
