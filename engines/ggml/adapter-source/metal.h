/* Metal's GPU captures. ggml writes each to one fixed name, from which it has to be moved. */
#pragma once

#include "common.h"

#include <limits.h>

enum { METAL_PLACES = 4 };

typedef struct metal_capture {
    char places[METAL_PLACES][PATH_MAX]; /* where it may appear; empty where a file already was */
} metal_capture;

/* Asks for the next compute to be captured. False if this is not a Metal backend that can. */
bool arm_metal_capture(ggml_backend_t backend, metal_capture *capture);

/* After that compute: moves the capture to STEM.gputrace, and reports it. */
bool collect_metal_capture(const metal_capture *capture, const char *stem);
