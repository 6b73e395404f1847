#include "compile.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOML_BYTES = 8192 };
/* XNNPACK's flags: signed and unsigned quantized operators, as by default; and f32 ones run in f16.
 */
enum { XNNPACK_QUANTIZED = 3, XNNPACK_FORCE_F16 = 4 };

static const int devices[] = {LRT_CPU, LRT_GPU, LRT_NPU};

const char *lrt_device_name(int device) {
    return device & LRT_NPU ? "npu" : device & LRT_GPU ? "gpu" : "cpu";
}

int lrt_asked_device(void) {
    for (size_t i = 0; i < COUNT(devices); i++)
        if (strcmp(asked_device("cpu").text, lrt_device_name(devices[i])) == 0) return devices[i];
    return fail("It takes cpu, gpu or npu.", "LiteRT has no device '%s'", setting("device"));
}

/* An option is "cpu.KEY", "gpu.KEY" or "runtime.KEY". A bare key is the device's. NULL if it is for
 * another section. */
static const char *key_in(const char *section, const engine_option *option) {
    const char *dot = strchr(option->key, '.');
    if (!dot) return strcmp(section, asked_device("cpu").text) == 0 ? option->key : NULL;
    return strncmp(option->key, section, strlen(section)) == 0 &&
                   option->key + strlen(section) == dot
               ? dot + 1
               : NULL;
}

static const char *typed_value(const char *section, const char *key) {
    engine_option option;
    for (size_t i = 0; read_engine_option(i, &option); i++)
        if (key_in(section, &option) && strcmp(key_in(section, &option), key) == 0)
            return option.value;
    return NULL;
}

static bool is_bare_value(const char *value) {
    return (*value && strspn(value, "-0123456789") == strlen(value)) || *value == '[' ||
           *value == '"' || strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
}

/* Each section is a text in TOML. Of two lines with one key the later counts, so the user's follow
 * our own. */
static bool add_section(LiteRtOptions options, const char *identifier, const char *section,
                        const char *own_lines, const char *last_lines) {
    char *text = allocate(TOML_BYTES, 1);
    size_t size = (size_t)snprintf(text, TOML_BYTES, "%s", own_lines);
    engine_option option;
    for (size_t i = 0; size < TOML_BYTES && read_engine_option(i, &option); i++)
        if (key_in(section, &option))
            size += (size_t)snprintf(text + size, TOML_BYTES - size,
                                     is_bare_value(option.value) ? "%s = %s\n" : "%s = \"%s\"\n",
                                     key_in(section, &option), option.value);
    if (size < TOML_BYTES)
        size += (size_t)snprintf(text + size, TOML_BYTES - size, "%s", last_lines);
    LiteRtOpaqueOptions part;
    bool is_made = (size < TOML_BYTES ||
                    fail(NULL, "LiteRT's options are longer than %d bytes", TOML_BYTES)) &&
                   lrt_check(lrt.LiteRtCreateOpaqueOptions(identifier, text, free, &part),
                             "LiteRT refused its options");
    if (!is_made) free(text);
    return is_made &&
           lrt_check(lrt.LiteRtAddOpaqueOptions(options, part), "LiteRT refused its options");
}

/* Left alone, a GPU computes in f16 where it can. */
static bool add_sections(LiteRtOptions options, lrt_compiled *compiled) {
    bool on_gpu = compiled->device == LRT_GPU, wants_half = setting_is("dtype", "f16");
    const char *flags = typed_value("cpu", "flags"), *precision = typed_value("gpu", "precision");
    char cpu[96], gpu[32], cpu_f32[32], gpu_f32[32];
    snprintf(cpu_f32, sizeof cpu_f32, "flags = %ld\n",
             (flags ? strtol(flags, NULL, 10) : XNNPACK_QUANTIZED) & ~XNNPACK_FORCE_F16);
    snprintf(gpu_f32, sizeof gpu_f32, "precision = %d\n", LRT_FP32);
    int length = snprintf(cpu, sizeof cpu, "num_threads = %ld\n", setting_number("threads"));
    if (wants_half)
        snprintf(cpu + length, sizeof cpu - (size_t)length, "flags = %d\n",
                 XNNPACK_QUANTIZED | (on_gpu ? 0 : XNNPACK_FORCE_F16));
    snprintf(gpu, sizeof gpu, "precision = %d\n", wants_half ? LRT_FP16 : LRT_FP32);
    compiled->is_asked_for_half =
        on_gpu ? (precision ? strtol(precision, NULL, 10) != LRT_FP32 : wants_half)
               : (flags ? strtol(flags, NULL, 10) & XNNPACK_FORCE_F16 : wants_half);
    const char *cpu_last = compiled->is_held_to_f32 ? cpu_f32 : "";
    /* 2.4 renamed the CPU's section, and each version passes over the name that it does not know.
     */
    return add_section(options, "cpu_options", "cpu", cpu, cpu_last) &&
           add_section(options, "xnnpack", "cpu", cpu, cpu_last) &&
           (!on_gpu || add_section(options, "gpu_options", "gpu", gpu,
                                   compiled->is_held_to_f32 ? gpu_f32 : "")) &&
           add_section(options, "runtime_options_string", "runtime",
                       host->mode() == ILAP_MODE_PROFILE ? "enable_profiling = true\n"
                                                         : "enable_profiling = false\n",
                       "");
}

/* Where LiteRT cannot say which nodes stayed on the CPU, none may. */
static bool compile_for(LiteRtModel model, int device, lrt_compiled *compiled) {
    char failure[64];
    snprintf(failure, sizeof failure, "LiteRT cannot compile the model for the %s",
             lrt_device_name(device));
    LiteRtOptions options = NULL;
    compiled->device = device;
    bool is_compiled =
        lrt_check(lrt.LiteRtCreateOptions(&options), failure) &&
        lrt_check(
            lrt.LiteRtSetOptionsHardwareAccelerators(
                options, device | (lrt.LiteRtCompiledModelGetDelegationMetrics ? LRT_CPU : 0)),
            failure) &&
        add_sections(options, compiled) &&
        lrt_check(lrt.LiteRtCreateCompiledModel(lrt.environment, model, options, &compiled->handle),
                  failure);
    if (options) lrt.LiteRtDestroyOptions(options);
    return is_compiled;
}

/* 0 where the system does not list them. */
static int count_own_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    if (tasks) closedir(tasks);
    return count;
}

bool lrt_compile(LiteRtModel model, lrt_compiled *compiled) {
    int device = lrt_asked_device(), threads_before = count_own_threads();
    bool is_compiled = compile_for(model, device, compiled);
    if (!is_compiled && device != LRT_CPU && setting_is("allow_fallback", "true")) {
        host->note("fallback_reason", lrt.last_failure);
        is_compiled = compile_for(model, LRT_CPU, compiled);
    }
    if (threads_before && device == LRT_CPU && !typed_value("cpu", "kernel_mode"))
        compiled->pool_threads = 1 + count_own_threads() - threads_before;
    lrt_find_in_log("Selected adapter: ", compiled->gpu_name, sizeof compiled->gpu_name);
    compiled->gpu_name[strcspn(compiled->gpu_name, ",(")] = '\0';
    for (size_t end = strlen(compiled->gpu_name); end && compiled->gpu_name[end - 1] == ' ';)
        compiled->gpu_name[--end] = '\0';
    return is_compiled;
}

bool lrt_compile_in_f32(LiteRtModel model, const lrt_compiled *like, lrt_compiled *compiled) {
    compiled->is_held_to_f32 = true;
    return compile_for(model, like->device, compiled);
}

typedef struct {
    int all, on_device, on_xnnpack;
} node_counts;

static bool count_nodes(const lrt_compiled *compiled, node_counts *counts) {
    const char *failure = "LiteRT cannot say where nodes run";
    const void *metrics, *part;
    size_t parts;
    if (!lrt_check(lrt.LiteRtCompiledModelGetDelegationMetrics(compiled->handle, &metrics),
                   failure) ||
        !lrt_check(lrt.LiteRtGetDelegationMetricsTotalNodeCount(metrics, &counts->all), failure) ||
        !lrt_check(lrt.LiteRtGetNumDelegationMetricsAccelerators(metrics, &parts), failure))
        return false;
    for (size_t i = 0; i < parts; i++) {
        int device, nodes;
        if (!lrt_check(lrt.LiteRtGetDelegationMetricsAccelerator(metrics, i, &part), failure) ||
            !lrt_check(lrt.LiteRtGetAcceleratorDelegationMetricsHardwareType(part, &device),
                       failure) ||
            !lrt_check(lrt.LiteRtGetAcceleratorDelegationMetricsDelegatedNodeCount(part, &nodes),
                       failure))
            return false;
        *(device == LRT_CPU ? &counts->on_xnnpack : &counts->on_device) += nodes;
    }
    return true;
}

static void describe_precision(int used, bool is_half) {
    host->effective("dtype", used == LRT_NPU ? "" : is_half ? "f16" : "f32");
    if (*setting("dtype"))
        host->note("dtype_reason", setting_is("dtype", "bf16")
                                       ? "LiteRT has only f32 and f16"
                                       : "LiteRT passes over a type that the device lacks, and its "
                                         "outputs are those of f32 to the bit");
    else if (used == LRT_GPU && !typed_value("gpu", "precision"))
        host->note("remark", "LiteRT is held to f32, and left to itself would use f16 where the "
                             "GPU has it (--dtype f16)");
}

bool lrt_describe(const lrt_compiled *compiled, bool is_half, const char *copies) {
    int asked = lrt_asked_device(), used = compiled->device;
    bool uses_cpu = used == LRT_CPU;
    host->asked_for(lrt_device_name(asked));
    if (asked == LRT_GPU && *compiled->gpu_name) host->note("hardware", compiled->gpu_name);
    if (lrt.LiteRtCompiledModelGetDelegationMetrics) {
        node_counts nodes = {0};
        if (!count_nodes(compiled, &nodes)) return false;
        host->placement(lrt_device_name(used), (uint64_t)nodes.on_device);
        /* A graph with no nodes is still the CPU's. */
        host->placement("cpu",
                        nodes.all ? (uint64_t)(nodes.all - nodes.on_device) : ILAP_ALL_NODES);
        char share[64];
        snprintf(share, sizeof share, "XNNPACK for %d of %d", nodes.on_xnnpack, nodes.all);
        if (asked == LRT_CPU && nodes.on_xnnpack < nodes.all) host->note("hardware", share);
        uses_cpu = nodes.on_device < nodes.all || !nodes.all;
        if (!nodes.on_device) used = LRT_CPU;
    } else {
        host->placement(lrt_device_name(used), ILAP_ALL_NODES);
    }
    const char *threads = typed_value("cpu", "num_threads");
    if (compiled->pool_threads)
        report_number("threads", compiled->pool_threads);
    else if (threads || !uses_cpu)
        host->effective("threads", uses_cpu ? threads : "");
    host->effective("device", lrt_device_name(used));
    if (used != LRT_CPU) host->note("copies", copies);
    describe_precision(used, is_half);
    return true;
}

bool lrt_list_devices(void) {
    const char *failure = "LiteRT cannot list its accelerators", *name;
    size_t count;
    if (!lrt.LiteRtGetNumAccelerators) {
        host->device(lrt_device_name(LRT_CPU), "this build does not list its accelerators");
        return true;
    }
    if (!lrt_check(lrt.LiteRtGetNumAccelerators(lrt.environment, &count), failure)) return false;
    for (size_t i = 0; i < count; i++) {
        LiteRtAccelerator accelerator;
        int device;
        if (!lrt_check(lrt.LiteRtGetAccelerator(lrt.environment, i, &accelerator), failure) ||
            !lrt_check(lrt.LiteRtGetAcceleratorName(accelerator, &name), failure) ||
            !lrt_check(lrt.LiteRtGetAcceleratorHardwareSupport(accelerator, &device), failure))
            return false;
        char description[256];
        snprintf(description, sizeof description, "%s%s", name,
                 device == LRT_CPU ? ""
                                   : ", which looks for its hardware only when a model is loaded");
        host->device(lrt_device_name(device), description);
    }
    return true;
}
