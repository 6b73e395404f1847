/* Windows' names and habits. docs/architecture.md says what each means. */
#pragma once

#include <fnmatch.h>
#include <stdbool.h>
#include <stddef.h>

#define ILAP_SEPARATORS "/\\"
#define ILAP_LIST_SEPARATOR ';'
#define ILAP_HOME_VARIABLE "USERPROFILE"
#define ILAP_FILE_NAME_MATCH (FNM_PERIOD | FNM_CASEFOLD)
#define ILAP_LIBRARY_PREFIX ""
#define ILAP_LIBRARY_SUFFIX ".dll"
#define ILAP_PLUGIN_SUFFIX ".dll"
#define ILAP_LOADER_PATH "PATH"
#define ILAP_CUDA_DRIVER "nvcuda.dll"
#define ILAP_CUPTI_LIBRARY "cupti64_%d.dll"
#define ILAP_NVML_LIBRARY "nvml.dll"
/* It reads QueryPerformanceCounter. */
#define ILAP_STEADY_CLOCK CLOCK_MONOTONIC
#define ILAP_WAKING_NS 1000000U
#define ILAP_HAS_DIRECT_READS false

size_t ilap_root_length(const char *path);
void ilap_prefer_libraries_beside(const char *library);

typedef wchar_t ilap_native_letter;
ilap_native_letter *ilap_native_path(const char *path);

bool ilap_cpu_is_x86(void);
double ilap_read_plain_real(const char *text, char **end);
