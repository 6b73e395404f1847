/* Writes the file of timed nodes that adapter.h describes, in the Chrome trace format. */
#pragma once

#include "kit.h"

#include <stdio.h>

typedef struct trace_node {
    double start_us, end_us;
    const char *op, *name, *device;
    const char *inputs, *outputs; /* types and shapes; these may be NULL */
} trace_node;

double clock_us(void);

/* NULL after telling the host why. `title` is what a viewer calls the trace. */
FILE *open_trace(const char *path, const char *title);
void write_trace_node(FILE *file, const trace_node *node);
/* After the call's nodes. */
void write_trace_call(FILE *file, double start_us, double end_us, size_t number);
bool close_trace(FILE *file);
