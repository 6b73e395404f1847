/* ggml's backends and devices. */
#pragma once

#include "common.h"

#include <limits.h>

/* Loads the backends if they are plugins, and reports the build's vector features. */
bool load_backends(void);

/* Where the loaded backends lie. */
bool find_plugin_folder(char folder[PATH_MAX]);

/* ggml passes in silence over a plugin whose own libraries are missing. This gives the cause. */
bool find_broken_plugin(char *cause, size_t capacity);

ggml_backend_dev_t cpu_device(void);
bool is_gpu(ggml_backend_dev_t device);

/* A function that the CPU backend exports, whether it is linked in or a plugin. May be NULL. */
void *cpu_function(const char *name);

/* Without a pool of its own, each graph would start and end its threads. NULL on failure. */
ggml_threadpool_t start_threads(void);
void end_threads(ggml_threadpool_t threads);

/* Reports each device to the host. */
void list_devices(void);

/* Tells the host that this device was asked for, and what hardware it is. */
void report_gpu(const char *name);
