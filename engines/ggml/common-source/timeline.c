#include "timeline.h"

#include "trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 256 };

static double now_us(const timeline *line) { return clock_us() - line->origin_us; }

bool open_timeline(timeline *line, const char *path) {
    *line = (timeline){.file = open_trace(path, "nodes, each run alone"), .origin_us = clock_us()};
    return line->file;
}

void start_call(timeline *line) {
    write_call(line);
    line->call_start_us = now_us(line);
}

void start_node(timeline *line) { line->node_start_us = now_us(line); }

static timed_tensor describe(const struct ggml_tensor *tensor) {
    timed_tensor described = {.type = tensor ? tensor->type : GGML_TYPE_F32};
    if (tensor) memcpy(described.shape, tensor->ne, sizeof described.shape);
    return described;
}

void end_node(timeline *line, const struct ggml_tensor *node) {
    double end_us = now_us(line);
    line->nodes = make_room(line->nodes, line->count, &line->capacity, sizeof *line->nodes);
    timed_node *timed = &line->nodes[line->count++];
    *timed = (timed_node){.start_us = line->node_start_us,
                          .end_us = end_us,
                          .op = ggml_op_desc(node),
                          .place = node->buffer ? ggml_backend_buffer_get_type(node->buffer) : NULL,
                          .output = describe(node),
                          .inputs = {describe(node->src[0]), describe(node->src[1])}};
    memcpy(timed->name, node->name, sizeof timed->name);
}

void end_call(timeline *line) { line->call_end_us = now_us(line); }

/* In ggml's order: the innermost dimension first. */
static void add_tensor(char text[TEXT_BYTES], const timed_tensor *tensor) {
    int rank = GGML_MAX_DIMS;
    if (!tensor->shape[0]) return;
    while (rank > 1 && tensor->shape[rank - 1] == 1) rank--;
    list_add(text, TEXT_BYTES, ", ", ggml_type_name(tensor->type));
    for (int axis = 0; axis < rank; axis++) {
        char size[24];
        snprintf(size, sizeof size, "%" PRId64, tensor->shape[axis]);
        list_add(text, TEXT_BYTES, axis ? "," : "[", size);
    }
    list_add(text, TEXT_BYTES, "", "]");
}

/* A GPU's host buffer is the CPU's to compute in. */
static const char *device_of(ggml_backend_buffer_type_t place) {
    ggml_backend_dev_t device = place ? ggml_backend_buft_get_device(place) : NULL;
    bool is_cpu = !device || ggml_backend_dev_type(device) == GGML_BACKEND_DEVICE_TYPE_CPU ||
                  place == ggml_backend_dev_host_buffer_type(device) ||
                  strstr(ggml_backend_buft_name(place), "_Host");
    return is_cpu ? "cpu" : ggml_backend_dev_name(device);
}

static void write_node(const timeline *line, const timed_node *node) {
    char inputs[TEXT_BYTES] = "", output[TEXT_BYTES] = "";
    add_tensor(inputs, &node->inputs[0]);
    add_tensor(inputs, &node->inputs[1]);
    add_tensor(output, &node->output);
    write_trace_node(line->file, &(trace_node){node->start_us, node->end_us, node->op, node->name,
                                               device_of(node->place), inputs, output});
}

void write_call(timeline *line) {
    if (!line->file || !line->call_end_us) return;
    for (size_t i = 0; i < line->count; i++) write_node(line, &line->nodes[i]);
    write_trace_call(line->file, line->call_start_us, line->call_end_us, ++line->calls);
    line->count = 0;
    line->call_end_us = 0;
}

bool close_timeline(timeline *line) {
    write_call(line);
    free(line->nodes);
    FILE *file = line->file;
    line->file = NULL;
    return close_trace(file);
}
