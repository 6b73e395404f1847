/* The options that make a provider capture its first call, and replay it after that. The adapter
 * and tune's recipe both read this. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* `key` is a provider option, or a session option such as "ep.dml.enable_graph_capture". */
static inline bool ort_turns_on_replay(const char *key, const char *value) {
    static const char *const switches[] = {"enable_cuda_graph", "trt_cuda_graph_enable",
                                           "enable_hip_graph", "enableGraphCapture",
                                           "enable_graph_capture"};
    const char *dot = strrchr(key, '.');
    for (size_t i = 0; i < sizeof switches / sizeof switches[0]; i++)
        if (strcmp(dot ? dot + 1 : key, switches[i]) == 0) return !strchr("0fF", *value);
    return false;
}
