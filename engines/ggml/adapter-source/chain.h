/* The graph that `inferlap dispatch` times.
 *
 * It starts from all ones. Each step multiplies by a matrix whose elements are one over its side,
 * and scales by 1; the last node scales by 42. So every element of the result is 42. */
#pragma once

#include "common.h"

#include <ggml-alloc.h>

typedef struct operands {
    struct ggml_context *context;
    struct ggml_tensor *ones, *matrix;
    ggml_backend_buffer_t buffer;
} operands;

typedef struct chain {
    size_t steps;
    struct ggml_context *context;
    struct ggml_cgraph *graph;
    struct ggml_tensor *result;
    ggml_gallocr_t memory;
} chain;

/* These describe tensors, and take no memory on a device. */
operands make_operands(int64_t side);
chain make_chain(const operands *from, size_t steps);

/* The name of an operation that the device cannot run at this side; NULL if it runs them all. */
const char *unsupported_operation(ggml_backend_dev_t device, int64_t side);

bool allocate_operands(operands *from, ggml_backend_t backend);
bool allocate_chain(chain *links, ggml_backend_t backend);

/* Reads the result back after a compute, and fails if it is wrong. `describe` also notes it. */
bool check_chain(const chain *links, bool describe);

void free_chain(const chain *links);
void free_operands(const operands *from);
