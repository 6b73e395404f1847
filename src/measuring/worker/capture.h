/* Calls made for a profiler to record. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "inferlap/adapter.h"

/* Makes `calls` ordinary calls, between the CUDA driver's profiler start and stop if the process
 * uses CUDA, and then has the adapter write its timeline. Files go in `folder`. */
bool ilap_capture_calls(const ilap_adapter *adapter, void *state, const char *folder, size_t calls);
