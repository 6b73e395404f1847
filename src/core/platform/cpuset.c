#include "core/platform/cpuset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"

void ilap_cpuset_add(ilap_cpuset *set, size_t cpu) {
    if (cpu < ILAP_MAX_CPUS) set->bits[cpu / 64] |= (uint64_t)1 << cpu % 64;
}

bool ilap_cpuset_has(const ilap_cpuset *set, size_t cpu) {
    return cpu < ILAP_MAX_CPUS && (set->bits[cpu / 64] >> cpu % 64 & 1);
}

size_t ilap_cpuset_count(const ilap_cpuset *set) {
    size_t count = 0;
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++) count += ilap_cpuset_has(set, cpu);
    return count;
}

static bool read_cpu(const char **cursor, size_t *cpu) {
    *cursor += strspn(*cursor, " ");
    if (!isdigit((unsigned char)**cursor)) return false;
    char *end;
    *cpu = strtoul(*cursor, &end, 10);
    *cursor = end + strspn(end, " \n");
    return *cpu < ILAP_MAX_CPUS;
}

bool ilap_cpuset_parse(const char *text, ilap_cpuset *set, ilap_error *error) {
    *set = (ilap_cpuset){0};
    size_t first;
    for (const char *at = text; read_cpu(&at, &first); at++) {
        size_t last = first;
        if (*at == '-') {
            at++;
            if (!read_cpu(&at, &last) || last < first) break;
        }
        for (size_t cpu = first; cpu <= last; cpu++) ilap_cpuset_add(set, cpu);
        if (!*at) return true;
        if (*at != ',') break;
    }
    return ILAP_FAIL(error, "'%s' is not a list of CPUs such as 0-3,8", text);
}

const char *ilap_cpuset_format(ilap_arena *arena, const ilap_cpuset *set) {
    ilap_buffer text = {.arena = arena};
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++) {
        if (!ilap_cpuset_has(set, cpu)) continue;
        size_t first = cpu;
        while (ilap_cpuset_has(set, cpu + 1)) cpu++;
        ilap_buffer_separate(&text, ",");
        ilap_buffer_printf(&text, "%zu", first);
        if (cpu > first) ilap_buffer_printf(&text, "-%zu", cpu);
    }
    return ilap_buffer_text(&text);
}
