/* The file in which a runtime's profiler gives each node's time, one Chrome trace event a line. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "core/base/arena.h"

typedef struct ilap_timeline_node {
    const char *name, *op, *device; /* a node that lacks one of these is left out */
    const char *inputs, *outputs;   /* types and shapes */
} ilap_timeline_node;

typedef struct ilap_timeline_format {
    bool (*ends_call)(const char *line);
    /* False if the event is no node's. The node may point into the event. */
    bool (*read_node)(ilap_arena *arena, const json_t *event, ilap_timeline_node *node);
    const char *hint_if_short;
} ilap_timeline_format;
