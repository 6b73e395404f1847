/* What Linux and macOS share of native.h. */
#pragma once

#include <fnmatch.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define ILAP_SEPARATORS "/"
#define ILAP_LIST_SEPARATOR ':'
#define ILAP_HOME_VARIABLE "HOME"
#define ILAP_FILE_NAME_MATCH FNM_PERIOD
#define ILAP_LIBRARY_PREFIX "lib"
#define ILAP_CUDA_DRIVER "libcuda.so.1"
#define ILAP_CUPTI_LIBRARY "libcupti.so.%d"
#define ILAP_NVML_LIBRARY "libnvidia-ml.so.1"

static inline size_t ilap_root_length(const char *path) { return *path == '/'; }

static inline void ilap_prefer_libraries_beside(const char *library) { (void)library; }

typedef char ilap_native_letter;
static inline ilap_native_letter *ilap_native_path(const char *path) { return strdup(path); }

static inline bool ilap_cpu_is_x86(void) {
    struct utsname system;
    return uname(&system) == 0 && strcmp(system.machine, "x86_64") == 0;
}

static inline double ilap_read_plain_real(const char *text, char **end) {
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0), theirs = uselocale(plain);
    double value = strtod(text, end);
    uselocale(theirs);
    if (plain) freelocale(plain);
    return value;
}
