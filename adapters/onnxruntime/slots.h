/* The part of ONNX Runtime's C interface that the adapter calls.
 *
 * That interface is a table of functions which only grows, so a slot's index and signature hold in
 * every later version. Each list below is valid from the version in its name. Enumerations are
 * declared as `unsigned`, which is their type in the C ABI. tests/abi/check_onnxruntime.c holds all
 * of this against the real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtEnv OrtEnv;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtValue OrtValue;

/* What OrtGetApiBase() returns. */
typedef struct ort_api_base {
    const OrtApi *(*GetApi)(uint32_t version);
    const char *(*GetVersionString)(void);
} ort_api_base;

// clang-format off

/* X(our name, their name, value) */
#define ORT_CONSTANTS(X) \
    X(ORT_LOG_WARNING, ORT_LOGGING_LEVEL_WARNING, 2) \
    X(ORT_VALUE_TENSOR, ONNX_TYPE_TENSOR, 1) \
    X(ORT_DEVICE_ALLOCATOR, OrtDeviceAllocator, 0) \
    X(ORT_MEMORY_DEFAULT, OrtMemTypeDefault, 0)

/* X(index, result, name, parameters) */
#define ORT_SLOTS_16(X) \
    X(2, const char *, GetErrorMessage, (const OrtStatus *)) \
    X(3, OrtStatus *, CreateEnv, (unsigned, const char *, OrtEnv **)) \
    X(6, OrtStatus *, DisableTelemetryEvents, (const OrtEnv *)) \
    X(7, OrtStatus *, CreateSession, (const OrtEnv *, const char *, const OrtSessionOptions *, OrtSession **)) \
    X(9, OrtStatus *, Run, (OrtSession *, const OrtRunOptions *, const char *const *, const OrtValue *const *, size_t, const char *const *, size_t, OrtValue **)) \
    X(10, OrtStatus *, CreateSessionOptions, (OrtSessionOptions **)) \
    X(24, OrtStatus *, SetIntraOpNumThreads, (OrtSessionOptions *, int)) \
    X(31, OrtStatus *, SessionGetOutputCount, (const OrtSession *, size_t *)) \
    X(37, OrtStatus *, SessionGetOutputName, (const OrtSession *, size_t, OrtAllocator *, char **)) \
    X(48, OrtStatus *, CreateTensorAsOrtValue, (OrtAllocator *, const int64_t *, size_t, unsigned, OrtValue **)) \
    X(49, OrtStatus *, CreateTensorWithDataAsOrtValue, (const OrtMemoryInfo *, void *, size_t, const int64_t *, size_t, unsigned, OrtValue **)) \
    X(52, OrtStatus *, FillStringTensor, (OrtValue *, const char *const *, size_t)) \
    X(69, OrtStatus *, CreateCpuMemoryInfo, (int, int, OrtMemoryInfo **)) \
    X(76, OrtStatus *, AllocatorFree, (OrtAllocator *, void *)) \
    X(78, OrtStatus *, GetAllocatorWithDefaultOptions, (OrtAllocator **)) \
    X(92, void, ReleaseEnv, (OrtEnv *)) \
    X(93, void, ReleaseStatus, (OrtStatus *)) \
    X(94, void, ReleaseMemoryInfo, (OrtMemoryInfo *)) \
    X(95, void, ReleaseSession, (OrtSession *)) \
    X(96, void, ReleaseValue, (OrtValue *)) \
    X(100, void, ReleaseSessionOptions, (OrtSessionOptions *))

// clang-format on
