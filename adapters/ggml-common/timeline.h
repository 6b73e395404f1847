/* A file of timed nodes, in the Chrome trace format that Perfetto opens. */
#pragma once

#include "common.h"

#include <stdio.h>

typedef struct timeline {
    FILE *file;
    double origin_us, node_start_us, call_start_us;
} timeline;

bool open_timeline(timeline *line, const char *path);
void start_call(timeline *line);
void start_node(timeline *line);
void end_node(timeline *line, const struct ggml_tensor *node);
void end_call(timeline *line, size_t number);
bool close_timeline(timeline *line);
