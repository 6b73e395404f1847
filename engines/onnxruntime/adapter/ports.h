/* A session's inputs and outputs, and whose memory it computes each in. */
#pragma once

#include "library.h"

typedef struct ort_port_list {
    size_t count;
    char **names;
    bool *is_on_device; /* a tensor of numbers, in memory that the host cannot read */
} ort_port_list;

typedef struct ort_ports {
    ort_port_list inputs, outputs;
    OrtMemoryInfo *host_memory;
    const OrtMemoryInfo *device_memory; /* NULL if no port is on a device */
    OrtMemoryInfo *assumed_memory;      /* the same, where ONNX Runtime is too old to be asked */
} ort_ports;

/* Release the ports even if it fails. */
bool ort_read_ports(const OrtSession *session, const char *provider, ort_ports *ports);
void ort_release_ports(ort_ports *ports);

/* False for a name that is not in the list. */
bool ort_is_on_device(const ort_port_list *list, const char *name);
bool ort_all_on_device(const ort_port_list *list);
