#include "chain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ANSWER 42.0F
#define TOLERANCE 0.001F

static struct ggml_context *make_context(size_t tensors, size_t more_bytes) {
    struct ggml_context *context = ggml_init((struct ggml_init_params){
        .mem_size = tensors * ggml_tensor_overhead() + more_bytes, .no_alloc = true});
    if (!context) abort();
    return context;
}

operands make_operands(int64_t side) {
    operands made = {.context = make_context(2, 0)};
    made.ones = ggml_new_tensor_2d(made.context, GGML_TYPE_F32, side, side);
    made.matrix = ggml_new_tensor_2d(made.context, GGML_TYPE_F32, side, side);
    return made;
}

chain make_chain(const operands *from, size_t steps) {
    size_t nodes = 2 * steps + 1, room = nodes + 2;
    chain made = {.steps = steps,
                  .context = make_context(nodes, ggml_graph_overhead_custom(room, false))};
    made.graph = ggml_new_graph_custom(made.context, room, false);
    made.result = from->ones;
    for (size_t step = 0; step < steps; step++) {
        made.result =
            ggml_scale(made.context, ggml_mul_mat(made.context, from->matrix, made.result), 1);
        /* Step by step, since ggml recurses once for each node that it has not yet seen. */
        ggml_build_forward_expand(made.graph, made.result);
    }
    made.result = ggml_scale(made.context, made.result, ANSWER);
    ggml_set_output(made.result);
    ggml_build_forward_expand(made.graph, made.result);
    return made;
}

/* A backend aborts on a node that it lacks, so it is asked first. */
const char *unsupported_operation(ggml_backend_dev_t device, int64_t side) {
    operands from = make_operands(side);
    chain links = make_chain(&from, 1);
    const char *lacking = NULL;
    for (int i = 0; !lacking && i < ggml_graph_n_nodes(links.graph); i++)
        if (!ggml_backend_dev_supports_op(device, ggml_graph_node(links.graph, i)))
            lacking = ggml_op_name(ggml_graph_node(links.graph, i)->op);
    free_chain(&links);
    free_operands(&from);
    return lacking;
}

/* The first `doubled` of each row get twice the value. */
static void fill(struct ggml_tensor *tensor, float value, int64_t doubled) {
    size_t count = (size_t)ggml_nelements(tensor);
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (int64_t)i % tensor->ne[0] < doubled ? 2 * value : value;
    ggml_backend_tensor_set(tensor, values, 0, count * sizeof *values);
    free(values);
}

bool allocate_operands(operands *from, ggml_backend_t backend) {
    from->buffer = ggml_backend_alloc_ctx_tensors(from->context, backend);
    if (!from->buffer)
        return fail("Try a smaller --size.", "the device has no memory for the matrices");
    /* A GPU may cut f32 values to TF32 as it multiplies, and then the error of 1/100 grows with
     * each step. So each row is made of powers of two, which add up to exactly 1. */
    int64_t side = from->matrix->ne[0], power = 1;
    while (power < side) power *= 2;
    fill(from->ones, 1, 0);
    fill(from->matrix, 1 / (float)power, power - side);
    return true;
}

bool allocate_chain(chain *links, ggml_backend_t backend) {
    links->memory = ggml_gallocr_new(ggml_backend_get_default_buffer_type(backend));
    return ggml_gallocr_alloc_graph(links->memory, links->graph) ||
           fail("Try a smaller --size.", "the device has no memory for the graph");
}

bool check_chain(const chain *links, bool describe) {
    size_t count = (size_t)ggml_nelements(links->result), wrong = 0;
    float *values = allocate(count, sizeof *values);
    ggml_backend_tensor_get(links->result, values, 0, count * sizeof *values);
    while (wrong < count && fabsf(values[wrong] - ANSWER) <= TOLERANCE * ANSWER) wrong++;
    if (wrong < count)
        fail(NULL, "the result is wrong: element %zu is %g after %zu steps, and should be 42",
             wrong, values[wrong], links->steps);
    char text[1024] = "", number[24];
    for (size_t i = 0; describe && i < count && i < 64; i++) {
        snprintf(number, sizeof number, "%g", values[i]);
        list_add(text, sizeof text, " ", number);
    }
    if (describe) host->note(count > 64 ? "result (the first 64)" : "result", text);
    free(values);
    return wrong == count;
}

void free_chain(const chain *links) {
    if (links->memory) ggml_gallocr_free(links->memory);
    ggml_free(links->context);
}

void free_operands(const operands *from) {
    if (from->buffer) ggml_backend_buffer_free(from->buffer);
    ggml_free(from->context);
}
