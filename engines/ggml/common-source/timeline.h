/* A file of timed nodes, in the Chrome trace format that Perfetto opens. */
#pragma once

#include "common.h"

#include <stdio.h>

/* What a graph that is gone by then would no longer tell. */
typedef struct timed_tensor {
    enum ggml_type type;
    int64_t shape[GGML_MAX_DIMS]; /* zeros where there is none */
} timed_tensor;

typedef struct timed_node {
    double start_us, end_us;
    const char *op;
    ggml_backend_buffer_type_t place;
    char name[GGML_MAX_NAME];
    timed_tensor output, inputs[2];
} timed_node;

typedef struct timeline {
    FILE *file;
    double origin_us, node_start_us, call_start_us, call_end_us;
    size_t calls;
    timed_node *nodes; /* of the latest call, which is written only once it is over */
    size_t count, capacity;
} timeline;

bool open_timeline(timeline *line, const char *path);
void start_call(timeline *line);
void start_node(timeline *line);
void end_node(timeline *line, const struct ggml_tensor *node);
void end_call(timeline *line);
/* Writes the call that has ended, if that is still to do. Keep it out of any timing. */
void write_call(timeline *line);
bool close_timeline(timeline *line);
