/* How the values that a node gives follow from the graph's inputs. */
#pragma once

#include "formats/onnx_flow.h"

/* Adds the node's outputs, with their shapes. */
void ilap_follow_node(ilap_flows *flows, const ilap_onnx_node *node);
