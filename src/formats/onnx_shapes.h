/* The shape of a node's first output, for the operators that usually stand near a model's inputs.
 */
#pragma once

#include "formats/onnx_flow.h"

#define ILAP_CONVOLUTIONS " Conv FusedConv ConvInteger QLinearConv "
#define ILAP_POOLS " MaxPool AveragePool LpPool "
#define ILAP_PRODUCTS " MatMul FusedMatMul MatMulInteger QLinearMatMul DynamicQuantizeMatMul "
#define ILAP_ARITHMETIC " Add Sub Mul Div Pow "

/* Sets `shape`, `same_shape` and `table`, as far as they can be told. */
void ilap_follow_shape(const ilap_flows *flows, const ilap_onnx_node *node, ilap_flow *out);

/* A negative index counts from the end. Nothing is known of one that is out of range. */
ilap_extent ilap_extent_at(const ilap_extents *extents, int64_t index);

/* Those of a convolution or a product. */
const ilap_flow *ilap_weights_of(const ilap_flows *flows, const ilap_onnx_node *node);

/* The axis of its data that a Slice cuts by the bounds at this index. False if that is not known.
 */
bool ilap_sliced_axis(const ilap_flows *flows, const ilap_onnx_node *node, size_t index,
                      int64_t *axis);
