#include "ports.h"

#include "options.h"

#include <stdlib.h>

static const char cannot_list[] = "ONNX Runtime cannot list the inputs and outputs";

/* The calls that read one side of a session. The last is NULL before 1.23. */
typedef struct {
    OrtStatus *(*count)(const OrtSession *, size_t *);
    OrtStatus *(*name)(const OrtSession *, size_t, OrtAllocator *, char **);
    OrtStatus *(*type)(const OrtSession *, size_t, OrtTypeInfo **);
    OrtStatus *(*memory)(const OrtSession *, const OrtMemoryInfo **, size_t);
} side;

static bool holds_numbers(const OrtSession *session, const side *read, size_t index) {
    OrtTypeInfo *info = NULL;
    const OrtTensorTypeAndShapeInfo *tensor = NULL;
    unsigned type = ILAP_STRING;
    if (ort_succeeds(read->type(session, index, &info)) &&
        ort_succeeds(ort.CastTypeInfoToTensorInfo(info, &tensor)) && tensor)
        ort_succeeds(ort.GetTensorElementType(tensor, &type));
    if (info) ort.ReleaseTypeInfo(info);
    return type != ILAP_STRING;
}

static bool is_device_memory(const OrtMemoryInfo *memory) {
    unsigned type = ORT_MEMORY_ON_CPU;
    if (memory) ort.MemoryInfoGetDeviceType(memory, &type);
    return type != ORT_MEMORY_ON_CPU &&
           ort.MemoryInfoGetDeviceMemType(memory) == ORT_MEMORY_PRIVATE;
}

static void locate(const OrtSession *session, const side *read, ort_ports *ports,
                   ort_port_list *list) {
    const OrtMemoryInfo **places = (const OrtMemoryInfo **)allocate(list->count, sizeof *places);
    bool is_told = read->memory && ort_succeeds(read->memory(session, places, list->count));
    for (size_t i = 0; i < list->count; i++) {
        const OrtMemoryInfo *memory = !is_told                      ? ports->assumed_memory
                                      : is_device_memory(places[i]) ? places[i]
                                                                    : NULL;
        list->is_on_device[i] = memory && holds_numbers(session, read, i);
        if (list->is_on_device[i]) ports->device_memory = memory;
    }
    free((void *)places);
}

static bool list_names(const OrtSession *session, const side *read, ort_port_list *list) {
    size_t count;
    if (!ort_check(read->count(session, &count), cannot_list)) return false;
    *list = (ort_port_list){count, (char **)allocate(count, sizeof *list->names),
                            allocate(count, sizeof *list->is_on_device)};
    for (size_t i = 0; i < count; i++)
        if (!ort_check(read->name(session, i, ort.allocator, &list->names[i]), cannot_list))
            return false;
    return true;
}

/* Before 1.23 the memory of every GPU, AMD's too, answers to CUDA's name. */
static bool assume_memory(const char *provider, ort_ports *ports) {
    static const char *const providers[] = {"cuda", "tensorrt", "nvtensorrtrtx", "rocm",
                                            "migraphx"};
    if (ort.SessionGetMemoryInfoForInputs || !ort_is_among(provider, providers, COUNT(providers)))
        return true;
    ort_options options = ort_read_options("provider_option");
    const char *device = ort_option(&options, "device_id");
    int id = device ? (int)strtol(device, NULL, 10) : 0;
    ort_free_options(&options);
    return ort_check(ort.CreateMemoryInfo("Cuda", ORT_DEVICE_ALLOCATOR, id, ORT_MEMORY_DEFAULT,
                                          &ports->assumed_memory),
                     cannot_list);
}

bool ort_read_ports(const OrtSession *session, const char *provider, ort_ports *ports) {
    const side inputs = {ort.SessionGetInputCount, ort.SessionGetInputName,
                         ort.SessionGetInputTypeInfo, ort.SessionGetMemoryInfoForInputs},
               outputs = {ort.SessionGetOutputCount, ort.SessionGetOutputName,
                          ort.SessionGetOutputTypeInfo, ort.SessionGetMemoryInfoForOutputs};
    if (!ort_check(
            ort.CreateCpuMemoryInfo(ORT_DEVICE_ALLOCATOR, ORT_MEMORY_DEFAULT, &ports->host_memory),
            cannot_list) ||
        !list_names(session, &inputs, &ports->inputs) ||
        !list_names(session, &outputs, &ports->outputs) || !assume_memory(provider, ports))
        return false;
    if (ort_equal(provider, "cpu")) return true;
    locate(session, &inputs, ports, &ports->inputs);
    locate(session, &outputs, ports, &ports->outputs);
    return true;
}

static void release_list(ort_port_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->names[i]) ort_succeeds(ort.AllocatorFree(ort.allocator, list->names[i]));
    free((void *)list->names);
    free(list->is_on_device);
}

void ort_release_ports(ort_ports *ports) {
    release_list(&ports->inputs);
    release_list(&ports->outputs);
    if (ports->host_memory) ort.ReleaseMemoryInfo(ports->host_memory);
    if (ports->assumed_memory) ort.ReleaseMemoryInfo(ports->assumed_memory);
}

bool ort_is_on_device(const ort_port_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (ort_equal(list->names[i], name)) return list->is_on_device[i];
    return false;
}

bool ort_all_on_device(const ort_port_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (!list->is_on_device[i]) return false;
    return true;
}
