/* Stands in for a vendor's build of ONNX Runtime, for accelerators that we lack.
 *
 * It passes every call to the real library named by REAL_ONNXRUNTIME, and claims more providers.
 * Adding one only writes a line to the file JOURNAL, "NAME KEY=VALUE...", so the CPU takes every
 * node. VitisAI also leaves what its documents describe in its cache: a compiled model, and a
 * report with the content of VITISAI_REPORT.
 *
 * With HAS_GPU, CUDA loads its provider's library from beside this one, and every input and output
 * is said to be on the GPU. CLAIMED_VERSION and BUILD_INFO replace what the library says of itself.
 */
#include "onnxruntime/adapter/slots.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define INDEX(index, result, name, parameters) name = (index),
enum {
    ORT_SLOTS_16(INDEX) ORT_SLOTS_17(INDEX) ORT_SLOTS_18(INDEX) ORT_SLOTS_22(INDEX)
        ORT_SLOTS_23(INDEX) ORT_SLOTS_24(INDEX) SLOT_COUNT = EpAssignedSubgraph_GetNodes + 1,
    CreateStatus = 0
};

typedef const char *const *strings;
typedef void (*function)(void);

static const ort_api_base *real;
static function real_table[SLOT_COUNT];

/* Calls a function of the real library that returns a status. */
#define REAL(name, parameters) ((OrtStatus * (*)parameters) real_table[name])

static OrtStatus *refuse(const char *message) {
    return REAL(CreateStatus, (int, const char *))(1, message);
}

static OrtStatus *record(const char *name, strings keys, strings values, size_t count) {
    const char *path = getenv("JOURNAL");
    FILE *journal = path ? fopen(path, "a") : NULL;
    if (!journal) return NULL;
    fputs(name, journal);
    for (size_t i = 0; i < count; i++) fprintf(journal, " %s=%s", keys[i], values[i]);
    fputs("\n", journal);
    fclose(journal);
    return NULL;
}

static const char *option(strings keys, strings values, size_t count, const char *key,
                          const char *otherwise) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(keys[i], key) == 0) return values[i];
    return otherwise;
}

static void write_file(const char *folder, const char *name, const char *text) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = name && text ? fopen(path, "w") : NULL;
    if (!file) return;
    fputs(text, file);
    fclose(file);
}

static OrtStatus *append_vitisai(OrtSessionOptions *session, strings keys, strings values,
                                 size_t count) {
    (void)session;
    const char *cache =
        option(keys, values, count, "cache_dir", option(keys, values, count, "cacheDir", NULL));
    const char *report = getenv("XLNX_ONNX_EP_REPORT_FILE");
    if (cache &&
        strcmp(option(keys, values, count, "enable_cache_file_io_in_mem", "1"), "0") == 0) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%s", cache,
                 option(keys, values, count, "cache_key", "hash"));
        mkdir(cache, 0700);
        mkdir(folder, 0700);
        write_file(folder, "compiled.xmodel", "");
        if (report) write_file(folder, report, getenv("VITISAI_REPORT"));
    }
    return record("VitisAI", keys, values, count);
}

/* It knows the names that the real one knows, and one more. With OLD_TABLE it knows none. */
static OrtStatus *append_generic(OrtSessionOptions *session, const char *name, strings keys,
                                 strings values, size_t count) {
    if (getenv("OLD_TABLE")) return refuse("Unknown provider name");
    OrtStatus *status = REAL(SessionOptionsAppendExecutionProvider,
                             (OrtSessionOptions *, const char *, strings, strings, size_t))(
        session, name, NULL, NULL, 0);
    const char *(*message_of)(const OrtStatus *) =
        (const char *(*)(const OrtStatus *))real_table[GetErrorMessage];
    if (status && strstr(message_of(status), "Unknown provider name") && !strstr(name, "Future"))
        return status;
    ((void (*)(OrtStatus *))real_table[ReleaseStatus])(status);
    return record(name, keys, values, count);
}

static OrtStatus *record_number(const char *name, int number) {
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    return record(name, (const char *[]){"number"}, (const char *[]){text}, 1);
}

#define DEFINE_EXPORT(name)                                                                        \
    __attribute__((visibility("default"))) OrtStatus *                                             \
    OrtSessionOptionsAppendExecutionProvider_##name(OrtSessionOptions *session, int number);       \
    OrtStatus *OrtSessionOptionsAppendExecutionProvider_##name(OrtSessionOptions *session,         \
                                                               int number) {                       \
        (void)session;                                                                             \
        return record_number(#name "_export", number);                                             \
    }
DEFINE_EXPORT(ACL)
DEFINE_EXPORT(MIGraphX)

static OrtStatus *register_library(OrtEnv *env, const char *name, const char *path) {
    (void)env;
    return record("Register", (const char *[]){name}, (const char *[]){strrchr(path, '/') + 1}, 1);
}

static const char *get_build_info(void) { return getenv("BUILD_INFO"); }

static OrtStatus *create_options(void **options) {
    *options = malloc(1);
    return NULL;
}

static int gpu_id;

static OrtStatus *load_cuda_provider(void) {
    Dl_info self;
    char path[PATH_MAX];
    if (!getenv("HAS_GPU") || !dladdr(&gpu_id, &self)) return NULL;
    snprintf(path, sizeof path, "%.*s/libonnxruntime_providers_cuda.so",
             (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname);
    return dlopen(path, RTLD_NOW) ? NULL : refuse(dlerror());
}

static OrtStatus *locate_on_gpu(const OrtSession *session, OrtMemoryInfo **places, size_t count) {
    static OrtMemoryInfo *gpu;
    (void)session;
    OrtStatus *status =
        gpu ? NULL
            : REAL(CreateMemoryInfo,
                   (const char *, int, int, int, OrtMemoryInfo **))("Cuda", 0, gpu_id, 0, &gpu);
    for (size_t i = 0; i < count; i++) places[i] = gpu;
    return status;
}

static OrtStatus *allocate_on_host(const OrtSession *session, const OrtMemoryInfo *memory,
                                   OrtAllocator **allocator) {
    (void)session, (void)memory;
    return REAL(GetAllocatorWithDefaultOptions, (OrtAllocator **))(allocator);
}

static OrtStatus *bind_on_host(OrtIoBinding *binding, const char *name, const void *memory) {
    static OrtMemoryInfo *cpu;
    (void)memory;
    OrtStatus *status =
        cpu ? NULL : REAL(CreateCpuMemoryInfo, (int, int, OrtMemoryInfo **))(0, 0, &cpu);
    return status ? status
                  : REAL(BindOutputToDevice,
                         (OrtIoBinding *, const char *, const void *))(binding, name, cpu);
}

static OrtStatus *update_cuda(void *options, strings keys, strings values, size_t count) {
    (void)options;
    gpu_id = (int)strtol(option(keys, values, count, "device_id", "0"), NULL, 10);
    return record("CUDA_V2", keys, values, count);
}

#define DEFINE_UPDATE(function, name)                                                              \
    static OrtStatus *function(void *options, strings keys, strings values, size_t count) {        \
        (void)options;                                                                             \
        return record(name, keys, values, count);                                                  \
    }
DEFINE_UPDATE(update_tensorrt, "TensorRT_V2")
DEFINE_UPDATE(update_rocm, "ROCM")
DEFINE_UPDATE(update_dnnl, "Dnnl")
DEFINE_UPDATE(update_cann, "CANN")

static OrtStatus *succeed(void) { return NULL; }

static OrtStatus *list_providers(char ***names, int *count) {
    static char *providers[] = {
        "TensorrtExecutionProvider", "CUDAExecutionProvider",     "VitisAIExecutionProvider",
        "QNNExecutionProvider",      "CoreMLExecutionProvider",   "FutureExecutionProvider",
        "ROCMExecutionProvider",     "DnnlExecutionProvider",     "CANNExecutionProvider",
        "ACLExecutionProvider",      "MIGraphXExecutionProvider", "NvTensorRTRTXExecutionProvider",
        "DmlExecutionProvider",      "CPUExecutionProvider"};
    *names = providers;
    *count = sizeof providers / sizeof providers[0];
    return NULL;
}

static const OrtApi *get_api(uint32_t version) {
    static function table[SLOT_COUNT];
    memcpy((void *)real_table, real->GetApi(version), sizeof table);
    memcpy((void *)table, (void *)real_table, sizeof table);
    table[GetAvailableProviders] = (function)list_providers;
    table[SessionOptionsAppendExecutionProvider] = (function)append_generic;
    table[SessionOptionsAppendExecutionProvider_VitisAI] = (function)append_vitisai;
#define REPLACE(Name, append, update)                                                              \
    table[Create##Name##ProviderOptions] = (function)create_options;                               \
    table[Update##Name##ProviderOptions] = (function)(update);                                     \
    table[Release##Name##ProviderOptions] = (function)free;                                        \
    table[SessionOptionsAppendExecutionProvider_##append] = (function)succeed
    REPLACE(CUDA, CUDA_V2, update_cuda);
    REPLACE(TensorRT, TensorRT_V2, update_tensorrt);
    REPLACE(ROCM, ROCM, update_rocm);
    REPLACE(Dnnl, Dnnl, update_dnnl);
    REPLACE(CANN, CANN, update_cann);
    table[ReleaseAvailableProviders] = (function)succeed;
    if (getenv("BUILD_INFO")) {
        table[GetBuildInfoString] = (function)get_build_info;
        table[RegisterExecutionProviderLibrary] = (function)register_library;
    }
    table[SessionOptionsAppendExecutionProvider_CUDA_V2] = (function)load_cuda_provider;
    if (getenv("HAS_GPU")) {
        table[SessionGetMemoryInfoForInputs] = table[SessionGetMemoryInfoForOutputs] =
            (function)locate_on_gpu;
        table[CreateAllocator] = (function)allocate_on_host;
        table[ReleaseAllocator] = (function)succeed;
        table[BindOutputToDevice] = (function)bind_on_host;
    }
    return (const OrtApi *)table;
}

static const char *get_version(void) {
    const char *claimed = getenv("CLAIMED_VERSION");
    return claimed ? claimed : real->GetVersionString();
}

__attribute__((visibility("default"))) const ort_api_base *OrtGetApiBase(void);

const ort_api_base *OrtGetApiBase(void) {
    static ort_api_base base = {get_api, get_version};
    const ort_api_base *(*get_real)(void);
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library */
    void *library = dlopen(getenv("REAL_ONNXRUNTIME"), RTLD_NOW | RTLD_LOCAL);
    *(void **)&get_real = dlsym(library, "OrtGetApiBase");
    real = get_real();
    return &base;
}
