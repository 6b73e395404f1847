/* What Linux and macOS share of their layouts. */
#pragma once

#include "core/platform/layout.h"

#define ILAP_POSIX_LAYOUT                                                                          \
    .program_suffix = "", .shell_expands_wildcards = true, .program_folder = "bin",                \
    .interpreters = ILAP_NAMES("bin/python3", "bin/python"),                                       \
    .package_folders = ILAP_NAMES("lib*/python3*/*-packages"),                                     \
    .library_folders = ILAP_NAMES("lib", "lib64", "lib/*-linux-gnu*", "bin"),                      \
    .nvidia_library_folders = ILAP_NAMES("lib"), .compiler_flags = ILAP_NAMES("-fPIC"),            \
    .has_run_paths = true
