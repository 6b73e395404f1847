/* A set of logical CPUs. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

enum { ILAP_MAX_CPUS = 1024 };

typedef struct ilap_cpuset {
    uint64_t bits[ILAP_MAX_CPUS / 64];
} ilap_cpuset;

void ilap_cpuset_add(ilap_cpuset *set, size_t cpu);
bool ilap_cpuset_has(const ilap_cpuset *set, size_t cpu);
size_t ilap_cpuset_count(const ilap_cpuset *set);
/* The kernel's list form: "0-3,8". */
bool ilap_cpuset_parse(const char *text, ilap_cpuset *set, ilap_error *error);
const char *ilap_cpuset_format(ilap_arena *arena, const ilap_cpuset *set);
