/* Compiles only if every slot, signature and constant that the adapter declares agrees with the
 * real header. */
#include <onnxruntime/core/session/onnxruntime_c_api.h>

#include "onnxruntime/adapter/slots.h"

#include <inferlap/adapter.h>

#define CHECK_MEMBER(table, index, result, name, parameters)                                       \
    _Static_assert(offsetof(table, name) == (index) * sizeof(void *), #name " has another index"); \
    _Static_assert(                                                                                \
        __builtin_types_compatible_p(__typeof__(((table *)0)->name), result(*) parameters),        \
        #name " has another signature");
#define CHECK_SLOT(...) CHECK_MEMBER(OrtApi, __VA_ARGS__)
#define CHECK_CONSTANT(ours, theirs, value)                                                        \
    _Static_assert((int)(theirs) == (int)(value), #theirs " has another value");
#define CHECK_TYPE(ours, theirs)                                                                   \
    CHECK_CONSTANT(ours, ONNX_TENSOR_ELEMENT_DATA_TYPE_##theirs, ILAP_##ours)

CHECK_MEMBER(OrtApiBase, 0, const OrtApi *, GetApi, (uint32_t))
CHECK_MEMBER(ort_api_base, 0, const OrtApi *, GetApi, (uint32_t))
CHECK_MEMBER(OrtApiBase, 1, const char *, GetVersionString, (void))
CHECK_MEMBER(ort_api_base, 1, const char *, GetVersionString, (void))

ORT_CONSTANTS(CHECK_CONSTANT)
ORT_SLOTS_16(CHECK_SLOT)
#if ORT_API_VERSION >= 17
ORT_SLOTS_17(CHECK_SLOT)
#endif
#if ORT_API_VERSION >= 18
ORT_SLOTS_18(CHECK_SLOT)
#endif
#if ORT_API_VERSION >= 22
ORT_SLOTS_22(CHECK_SLOT)
CHECK_CONSTANT(ORT_HARDWARE_CPU, OrtHardwareDeviceType_CPU, ORT_HARDWARE_CPU)
CHECK_CONSTANT(ORT_HARDWARE_GPU, OrtHardwareDeviceType_GPU, ORT_HARDWARE_GPU)
CHECK_CONSTANT(ORT_HARDWARE_NPU, OrtHardwareDeviceType_NPU, ORT_HARDWARE_NPU)
#endif
#if ORT_API_VERSION >= 23
ORT_SLOTS_23(CHECK_SLOT)
CHECK_CONSTANT(ORT_MEMORY_PRIVATE, OrtDeviceMemoryType_DEFAULT, ORT_MEMORY_PRIVATE)
#endif
#if ORT_API_VERSION >= 24
ORT_SLOTS_24(CHECK_SLOT)
#endif

CHECK_TYPE(FLOAT32, FLOAT)
CHECK_TYPE(UINT8, UINT8)
CHECK_TYPE(INT8, INT8)
CHECK_TYPE(UINT16, UINT16)
CHECK_TYPE(INT16, INT16)
CHECK_TYPE(INT32, INT32)
CHECK_TYPE(INT64, INT64)
CHECK_TYPE(STRING, STRING)
CHECK_TYPE(BOOL, BOOL)
CHECK_TYPE(FLOAT16, FLOAT16)
CHECK_TYPE(FLOAT64, DOUBLE)
CHECK_TYPE(UINT32, UINT32)
CHECK_TYPE(UINT64, UINT64)
CHECK_TYPE(COMPLEX64, COMPLEX64)
CHECK_TYPE(COMPLEX128, COMPLEX128)
CHECK_TYPE(BFLOAT16, BFLOAT16)
