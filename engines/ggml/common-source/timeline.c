#include "timeline.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_us(const timeline *line) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3 - line->origin_us;
}

bool open_timeline(timeline *line, const char *path) {
    *line = (timeline){.file = fopen(path, "w")};
    if (!line->file) return fail(NULL, "cannot write %s: %s", path, strerror(errno));
    line->origin_us = now_us(line);
    fputs("[{\"ph\": \"M\", \"pid\": 1, \"name\": \"process_name\", \"args\": {\"name\": \"nodes, "
          "each run alone\"}}",
          line->file);
    return true;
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
    if (line->count == line->capacity) {
        timed_node *larger = allocate(line->capacity = 2 * line->capacity + 1024, sizeof *larger);
        if (line->nodes) memcpy(larger, line->nodes, line->count * sizeof *larger);
        free(line->nodes);
        line->nodes = larger;
    }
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

static void write_span(const timeline *line, double start_us, double end_us) {
    /* With no decimal point, which is a comma once a driver has adopted the user's locale. */
    fprintf(line->file,
            ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"ts\": %.0fe-3, \"dur\": %.0fe-3, ",
            1000 * start_us, 1000 * (end_us - start_us));
}

/* In ggml's order: the innermost dimension first. */
static void write_tensor(FILE *file, const char *before, const timed_tensor *tensor) {
    int rank = GGML_MAX_DIMS;
    if (!tensor->shape[0]) return;
    while (rank > 1 && tensor->shape[rank - 1] == 1) rank--;
    fprintf(file, "%s%s", before, ggml_type_name(tensor->type));
    for (int axis = 0; axis < rank; axis++)
        fprintf(file, "%c%" PRId64, axis ? ',' : '[', tensor->shape[axis]);
    fputc(']', file);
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
    write_span(line, node->start_us, node->end_us);
    fprintf(line->file, "\"cat\": \"node\", \"name\": \"%s\", \"args\": {\"tensor\": \"", node->op);
    for (const char *at = node->name; *at; at++)
        fputc(*at < ' ' || *at > '~' || *at == '"' || *at == '\\' ? '?' : *at, line->file);
    fprintf(line->file, "\", \"device\": \"%s\", \"inputs\": \"", device_of(node->place));
    write_tensor(line->file, "", &node->inputs[0]);
    write_tensor(line->file, ", ", &node->inputs[1]);
    fputs("\", \"outputs\": \"", line->file);
    write_tensor(line->file, "", &node->output);
    fputs("\"}}", line->file);
}

void write_call(timeline *line) {
    if (!line->file || !line->call_end_us) return;
    for (size_t i = 0; i < line->count; i++) write_node(line, &line->nodes[i]);
    write_span(line, line->call_start_us, line->call_end_us);
    fprintf(line->file, "\"cat\": \"call\", \"name\": \"compute %zu\"}", ++line->calls);
    line->count = 0;
    line->call_end_us = 0;
}

bool close_timeline(timeline *line) {
    write_call(line);
    free(line->nodes);
    fputs("]\n", line->file);
    bool written = !ferror(line->file);
    written &= fclose(line->file) == 0;
    line->file = NULL;
    return written || fail(NULL, "cannot write the timeline: %s", strerror(errno));
}
