/* What an ONNX graph needs of its inputs, judged from the operators that they reach. */
#pragma once

#include "formats/onnx_graph.h"

/* Gives each of the graph's inputs its `needs`. */
void ilap_find_onnx_needs(ilap_arena *arena, const ilap_onnx_graph *graph);
