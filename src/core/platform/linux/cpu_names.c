#include "core/platform/linux/cpu_names.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/linux/proc.h"

enum { LITTLE = 1 };

/* Each number is the implementer's two digits, and then the part's three. */
static const struct design {
    unsigned number;
    const char *name;
    bool is_little;
} designs[] = {{0x41d01, "Cortex-A32", LITTLE},
               {0x41d02, "Cortex-A34", LITTLE},
               {0x41d03, "Cortex-A53", LITTLE},
               {0x41d04, "Cortex-A35", LITTLE},
               {0x41d05, "Cortex-A55", LITTLE},
               {0x41d06, "Cortex-A65"},
               {0x41d07, "Cortex-A57"},
               {0x41d08, "Cortex-A72"},
               {0x41d09, "Cortex-A73"},
               {0x41d0a, "Cortex-A75"},
               {0x41d0b, "Cortex-A76"},
               {0x41d0d, "Cortex-A77"},
               {0x41d0e, "Cortex-A76AE"},
               {0x41d41, "Cortex-A78"},
               {0x41d42, "Cortex-A78AE"},
               {0x41d43, "Cortex-A65AE"},
               {0x41d4b, "Cortex-A78C"},
               {0x41d46, "Cortex-A510", LITTLE},
               {0x41d47, "Cortex-A710"},
               {0x41d4d, "Cortex-A715"},
               {0x41d80, "Cortex-A520", LITTLE},
               {0x41d81, "Cortex-A720"},
               {0x41d87, "Cortex-A725"},
               {0x41d88, "Cortex-A520AE", LITTLE},
               {0x41d89, "Cortex-A720AE"},
               {0x41d8f, "Cortex-A320", LITTLE},
               {0x41d44, "Cortex-X1"},
               {0x41d4c, "Cortex-X1C"},
               {0x41d48, "Cortex-X2"},
               {0x41d4e, "Cortex-X3"},
               {0x41d82, "Cortex-X4"},
               {0x41d85, "Cortex-X925"},
               {0x41d0c, "Neoverse N1"},
               {0x41d49, "Neoverse N2"},
               {0x41d8e, "Neoverse N3"},
               {0x41d4a, "Neoverse E1"},
               {0x41d40, "Neoverse V1"},
               {0x41d4f, "Neoverse V2"},
               {0x41d84, "Neoverse V3"},
               {0x41d83, "Neoverse V3AE"},
               {0x41d8a, "C1-Nano", LITTLE},
               {0x41d8b, "C1-Pro"},
               {0x41d8c, "C1-Ultra"},
               {0x41d90, "C1-Premium"},
               {0x46001, "Fujitsu A64FX"},
               {0x46003, "Fujitsu MONAKA"},
               {0x48d01, "TaiShan v110"},
               {0x48d02, "TaiShan v120"},
               {0x4e000, "NVIDIA Denver"},
               {0x4e003, "NVIDIA Denver 2"},
               {0x4e004, "NVIDIA Carmel"},
               {0x4e010, "NVIDIA Olympus"},
               {0x51001, "Qualcomm Oryon"},
               {0x51802, "Qualcomm Kryo 3xx Gold"},
               {0x51803, "Qualcomm Kryo 3xx Silver", LITTLE},
               {0x51804, "Qualcomm Kryo 4xx Gold"},
               {0x51805, "Qualcomm Kryo 4xx Silver", LITTLE},
               {0x61022, "Apple M1 Icestorm", LITTLE},
               {0x61023, "Apple M1 Firestorm"},
               {0x61024, "Apple M1 Pro Icestorm", LITTLE},
               {0x61025, "Apple M1 Pro Firestorm"},
               {0x61028, "Apple M1 Max Icestorm", LITTLE},
               {0x61029, "Apple M1 Max Firestorm"},
               {0x61032, "Apple M2 Blizzard", LITTLE},
               {0x61033, "Apple M2 Avalanche"},
               {0x61034, "Apple M2 Pro Blizzard", LITTLE},
               {0x61035, "Apple M2 Pro Avalanche"},
               {0x61038, "Apple M2 Max Blizzard", LITTLE},
               {0x61039, "Apple M2 Max Avalanche"},
               {0x6dd49, "Azure Cobalt 100"},
               {0xc0ac3, "Ampere-1"},
               {0xc0ac4, "Ampere-1a"}};

static struct design find_design(ilap_arena *arena, const char *implementer, const char *part) {
    unsigned long number = strtoul(implementer, NULL, 16) << 12 | strtoul(part, NULL, 16);
    for (size_t i = 0; i < ILAP_COUNT(designs); i++)
        if (designs[i].number == number) return designs[i];
    return (struct design){.name = ilap_format(arena, "Arm core %s:%s", implementer, part)};
}

static ilap_strings read_features(ilap_arena *arena, const char *core) {
    static const char *const vector_prefixes[] = {"sse",  "ssse",  "avx", "amx", "fma",  "f16c",
                                                  "neon", "asimd", "sve", "sme", "i8mm", "bf16"};
    const char *flags = ilap_proc_field(arena, core, "flags");
    if (!flags) flags = ilap_proc_field(arena, core, "Features");
    ilap_strings all = ilap_split(arena, flags ? flags : "", ' '), features = {0};
    /* On x86, "smep" guards the kernel and "sme" encrypts memory. */
    bool is_arm = ilap_contains(&all, "asimd");
    ILAP_EACH (flag, &all)
        for (size_t i = 0; i < ILAP_COUNT(vector_prefixes); i++)
            if (ilap_starts_with(*flag, vector_prefixes[i]) &&
                (is_arm || !ilap_starts_with(*flag, "sme")))
                ilap_push_unique(arena, &features, *flag);
    return features;
}

/* "4 x Cortex-A76 + 4 x Cortex-A55", or the one name where all are alike. */
static const char *count_kinds(ilap_arena *arena, const ilap_strings *cores) {
    ilap_strings kinds = {0};
    ILAP_EACH (core, cores) ilap_push_unique(arena, &kinds, *core);
    if (kinds.count < 2) return kinds.count ? kinds.items[0] : NULL;
    ILAP_EACH (kind, &kinds) {
        size_t count = 0;
        ILAP_EACH (core, cores) count += ilap_equal(*core, *kind);
        *kind = ilap_format(arena, "%zu × %s", count, *kind);
    }
    return ilap_join(arena, &kinds, " + ");
}

ilap_cpu_kinds ilap_read_cpu_names(ilap_arena *arena, const char *root, ilap_machine *machine) {
    const char *info = ilap_read_in(arena, root, "proc/cpuinfo");
    ilap_cpu_kinds kinds = {0};
    ilap_strings big = {0}, little = {0};
    for (const char *at = info, *end; at && *at; at = end + strspn(end, "\n")) {
        end = strstr(at, "\n\n") ? strstr(at, "\n\n") : at + strlen(at);
        const char *core = ilap_strndup(arena, at, (size_t)(end - at)),
                   *implementer = ilap_proc_field(arena, core, "CPU implementer"),
                   *part = ilap_proc_field(arena, core, "CPU part");
        if (!implementer || !part) continue;
        struct design design = find_design(arena, implementer, part);
        ILAP_PUSH(arena, design.is_little ? &little : &big, design.name);
        if (design.is_little)
            ilap_cpuset_add(&kinds.little,
                            (size_t)ilap_proc_number(ilap_proc_field(arena, core, "processor")));
    }
    ILAP_EACH (name, &little) ILAP_PUSH(arena, &big, *name);
    /* Where Arm's kernel gives a "model name", that is only the architecture's. */
    const char *cores = count_kinds(arena, &big),
               *board = ilap_read_in(arena, root, "proc/device-tree/model");
    machine->cpu = cores && board ? ilap_format(arena, "%s on %s", cores, ilap_trim(arena, board))
                   : cores        ? cores
                                  : ilap_proc_field(arena, info, "model name");
    if (!machine->cpu) machine->cpu = board ? board : "unknown CPU";
    machine->features = read_features(arena, info);
    return kinds;
}
