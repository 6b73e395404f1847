/* Python targets. Their worker is the user's own interpreter, which loads ours as a library. */
#pragma once

#include "plan/engine.h"

extern const ilap_engine ilap_python;
extern const ilap_setting ilap_python_setting;

/* For an engine that is a Python module. Its worker runs the class Driver of NAME/NAME_driver.py
 * among inferlap's own files, which python/inferlap/_worker/driven.py describes. */
#define ILAP_PYTHON_DRIVEN(more_traits)                                                            \
    .traits = ILAP_HAS_LIBRARY | ILAP_RUNS_IN_PYTHON | ILAP_TAKES_TENSORS | ILAP_TAKES_REQUESTS |  \
              ILAP_TAKES_DEVICE | ILAP_TAKES_OPTIONS | ILAP_UNWINDS | (more_traits),               \
    .location = &ilap_python_setting, .adapter = "python.so",                                      \
    .describe_environment = ilap_list_python_packages, .worker = "python/launch.py",               \
    .start_worker = ilap_start_python_driver

const char *ilap_list_python_packages(ilap_arena *arena, const ilap_backend *backend);
void ilap_start_python_driver(ilap_arena *arena, const struct ilap_variant *variant,
                              ilap_command *command, ilap_strings *pairs);
