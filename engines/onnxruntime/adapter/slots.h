/* The part of ONNX Runtime's C interface that the adapter calls.
 *
 * That interface is a table of functions which only grows, so a slot's index and signature hold in
 * every later version. Each list below is valid from the version in its name. Enumerations are
 * declared as `unsigned`, which is their type in the C ABI. tests/abi/check_onnxruntime.c holds all
 * of this against the real headers. */
#pragma once

#include "native.h"

#include <stddef.h>
#include <stdint.h>

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtCANNProviderOptions OrtCANNProviderOptions;
typedef struct OrtCUDAProviderOptionsV2 OrtCUDAProviderOptionsV2;
typedef struct OrtDnnlProviderOptions OrtDnnlProviderOptions;
typedef struct OrtEnv OrtEnv;
typedef struct OrtEpAssignedNode OrtEpAssignedNode;
typedef struct OrtEpAssignedSubgraph OrtEpAssignedSubgraph;
typedef struct OrtEpDevice OrtEpDevice;
typedef struct OrtHardwareDevice OrtHardwareDevice;
typedef struct OrtIoBinding OrtIoBinding;
typedef struct OrtKeyValuePairs OrtKeyValuePairs;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtROCMProviderOptions OrtROCMProviderOptions;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtSyncStream OrtSyncStream;
typedef struct OrtTensorRTProviderOptionsV2 OrtTensorRTProviderOptionsV2;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtTypeInfo OrtTypeInfo;
typedef struct OrtValue OrtValue;

typedef void (*ort_logger)(void *context, unsigned severity, const char *category, const char *id,
                           const char *location, const char *message);

/* OrtHardwareDeviceType, from 1.22. */
enum { ORT_HARDWARE_CPU, ORT_HARDWARE_GPU, ORT_HARDWARE_NPU };
/* OrtDeviceMemoryType, from 1.23: memory that the host cannot reach. */
enum { ORT_MEMORY_PRIVATE };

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
    X(ORT_VALUE_SEQUENCE, ONNX_TYPE_SEQUENCE, 2) \
    X(ORT_VALUE_MAP, ONNX_TYPE_MAP, 3) \
    X(ORT_OPTIMIZE_NONE, ORT_DISABLE_ALL, 0) \
    X(ORT_OPTIMIZE_BASIC, ORT_ENABLE_BASIC, 1) \
    X(ORT_OPTIMIZE_EXTENDED, ORT_ENABLE_EXTENDED, 2) \
    X(ORT_OPTIMIZE_ALL, ORT_ENABLE_ALL, 99) \
    X(ORT_DEVICE_ALLOCATOR, OrtDeviceAllocator, 0) \
    X(ORT_MEMORY_ON_CPU, OrtMemoryInfoDeviceType_CPU, 0) \
    X(ORT_MEMORY_DEFAULT, OrtMemTypeDefault, 0)

/* X(index, result, name, parameters) */
#define ORT_SLOTS_16(X) \
    X(2, const char *, GetErrorMessage, (const OrtStatus *)) \
    X(4, OrtStatus *, CreateEnvWithCustomLogger, (ort_logger, void *, unsigned, const char *, OrtEnv **)) \
    X(6, OrtStatus *, DisableTelemetryEvents, (const OrtEnv *)) \
    X(7, OrtStatus *, CreateSession, (const OrtEnv *, const ilap_native_letter *, const OrtSessionOptions *, OrtSession **)) \
    X(9, OrtStatus *, Run, (OrtSession *, const OrtRunOptions *, const char *const *, const OrtValue *const *, size_t, const char *const *, size_t, OrtValue **)) \
    X(10, OrtStatus *, CreateSessionOptions, (OrtSessionOptions **)) \
    X(14, OrtStatus *, EnableProfiling, (OrtSessionOptions *, const ilap_native_letter *)) \
    X(23, OrtStatus *, SetSessionGraphOptimizationLevel, (OrtSessionOptions *, unsigned)) \
    X(24, OrtStatus *, SetIntraOpNumThreads, (OrtSessionOptions *, int)) \
    X(30, OrtStatus *, SessionGetInputCount, (const OrtSession *, size_t *)) \
    X(31, OrtStatus *, SessionGetOutputCount, (const OrtSession *, size_t *)) \
    X(33, OrtStatus *, SessionGetInputTypeInfo, (const OrtSession *, size_t, OrtTypeInfo **)) \
    X(34, OrtStatus *, SessionGetOutputTypeInfo, (const OrtSession *, size_t, OrtTypeInfo **)) \
    X(36, OrtStatus *, SessionGetInputName, (const OrtSession *, size_t, OrtAllocator *, char **)) \
    X(37, OrtStatus *, SessionGetOutputName, (const OrtSession *, size_t, OrtAllocator *, char **)) \
    X(48, OrtStatus *, CreateTensorAsOrtValue, (OrtAllocator *, const int64_t *, size_t, unsigned, OrtValue **)) \
    X(49, OrtStatus *, CreateTensorWithDataAsOrtValue, (const OrtMemoryInfo *, void *, size_t, const int64_t *, size_t, unsigned, OrtValue **)) \
    X(51, OrtStatus *, GetTensorMutableData, (OrtValue *, void **)) \
    X(52, OrtStatus *, FillStringTensor, (OrtValue *, const char *const *, size_t)) \
    X(53, OrtStatus *, GetStringTensorDataLength, (const OrtValue *, size_t *)) \
    X(54, OrtStatus *, GetStringTensorContent, (const OrtValue *, void *, size_t, size_t *, size_t)) \
    X(55, OrtStatus *, CastTypeInfoToTensorInfo, (const OrtTypeInfo *, const OrtTensorTypeAndShapeInfo **)) \
    X(60, OrtStatus *, GetTensorElementType, (const OrtTensorTypeAndShapeInfo *, unsigned *)) \
    X(61, OrtStatus *, GetDimensionsCount, (const OrtTensorTypeAndShapeInfo *, size_t *)) \
    X(62, OrtStatus *, GetDimensions, (const OrtTensorTypeAndShapeInfo *, int64_t *, size_t)) \
    X(65, OrtStatus *, GetTensorTypeAndShape, (const OrtValue *, OrtTensorTypeAndShapeInfo **)) \
    X(67, OrtStatus *, GetValueType, (const OrtValue *, unsigned *)) \
    X(68, OrtStatus *, CreateMemoryInfo, (const char *, int, int, int, OrtMemoryInfo **)) \
    X(69, OrtStatus *, CreateCpuMemoryInfo, (int, int, OrtMemoryInfo **)) \
    X(72, OrtStatus *, MemoryInfoGetId, (const OrtMemoryInfo *, int *)) \
    X(76, OrtStatus *, AllocatorFree, (OrtAllocator *, void *)) \
    X(78, OrtStatus *, GetAllocatorWithDefaultOptions, (OrtAllocator **)) \
    X(80, OrtStatus *, GetValue, (const OrtValue *, int, OrtAllocator *, OrtValue **)) \
    X(81, OrtStatus *, GetValueCount, (const OrtValue *, size_t *)) \
    X(92, void, ReleaseEnv, (OrtEnv *)) \
    X(93, void, ReleaseStatus, (OrtStatus *)) \
    X(94, void, ReleaseMemoryInfo, (OrtMemoryInfo *)) \
    X(95, void, ReleaseSession, (OrtSession *)) \
    X(96, void, ReleaseValue, (OrtValue *)) \
    X(98, void, ReleaseTypeInfo, (OrtTypeInfo *)) \
    X(99, void, ReleaseTensorTypeAndShapeInfo, (OrtTensorTypeAndShapeInfo *)) \
    X(100, void, ReleaseSessionOptions, (OrtSessionOptions *)) \
    X(110, OrtStatus *, SessionEndProfiling, (OrtSession *, OrtAllocator *, char **)) \
    X(124, OrtStatus *, AddFreeDimensionOverrideByName, (OrtSessionOptions *, const char *, int64_t)) \
    X(125, OrtStatus *, GetAvailableProviders, (char ***, int *)) \
    X(126, OrtStatus *, ReleaseAvailableProviders, (char **, int)) \
    X(130, OrtStatus *, AddSessionConfigEntry, (OrtSessionOptions *, const char *, const char *)) \
    X(131, OrtStatus *, CreateAllocator, (const OrtSession *, const OrtMemoryInfo *, OrtAllocator **)) \
    X(132, void, ReleaseAllocator, (OrtAllocator *)) \
    X(133, OrtStatus *, RunWithBinding, (OrtSession *, const OrtRunOptions *, const OrtIoBinding *)) \
    X(134, OrtStatus *, CreateIoBinding, (OrtSession *, OrtIoBinding **)) \
    X(135, void, ReleaseIoBinding, (OrtIoBinding *)) \
    X(136, OrtStatus *, BindInput, (OrtIoBinding *, const char *, const OrtValue *)) \
    X(138, OrtStatus *, BindOutputToDevice, (OrtIoBinding *, const char *, const OrtMemoryInfo *)) \
    X(140, OrtStatus *, GetBoundOutputValues, (const OrtIoBinding *, OrtAllocator *, OrtValue ***, size_t *)) \
    X(153, OrtStatus *, SessionOptionsAppendExecutionProvider_ROCM, (OrtSessionOptions *, const OrtROCMProviderOptions *)) \
    X(170, OrtStatus *, SessionOptionsAppendExecutionProvider_TensorRT_V2, (OrtSessionOptions *, const OrtTensorRTProviderOptionsV2 *)) \
    X(171, OrtStatus *, CreateTensorRTProviderOptions, (OrtTensorRTProviderOptionsV2 **)) \
    X(172, OrtStatus *, UpdateTensorRTProviderOptions, (OrtTensorRTProviderOptionsV2 *, const char *const *, const char *const *, size_t)) \
    X(174, void, ReleaseTensorRTProviderOptions, (OrtTensorRTProviderOptionsV2 *)) \
    X(192, OrtStatus *, HasValue, (const OrtValue *, int *)) \
    X(202, OrtStatus *, SynchronizeBoundInputs, (OrtIoBinding *)) \
    X(203, OrtStatus *, SynchronizeBoundOutputs, (OrtIoBinding *)) \
    X(204, OrtStatus *, SessionOptionsAppendExecutionProvider_CUDA_V2, (OrtSessionOptions *, const OrtCUDAProviderOptionsV2 *)) \
    X(205, OrtStatus *, CreateCUDAProviderOptions, (OrtCUDAProviderOptionsV2 **)) \
    X(206, OrtStatus *, UpdateCUDAProviderOptions, (OrtCUDAProviderOptionsV2 *, const char *const *, const char *const *, size_t)) \
    X(208, void, ReleaseCUDAProviderOptions, (OrtCUDAProviderOptionsV2 *)) \
    X(216, OrtStatus *, SessionOptionsAppendExecutionProvider, (OrtSessionOptions *, const char *, const char *const *, const char *const *, size_t)) \
    X(220, OrtStatus *, SessionOptionsAppendExecutionProvider_CANN, (OrtSessionOptions *, const OrtCANNProviderOptions *)) \
    X(221, OrtStatus *, CreateCANNProviderOptions, (OrtCANNProviderOptions **)) \
    X(222, OrtStatus *, UpdateCANNProviderOptions, (OrtCANNProviderOptions *, const char *const *, const char *const *, size_t)) \
    X(224, void, ReleaseCANNProviderOptions, (OrtCANNProviderOptions *)) \
    X(225, void, MemoryInfoGetDeviceType, (const OrtMemoryInfo *, unsigned *)) \
    X(239, OrtStatus *, SessionOptionsAppendExecutionProvider_Dnnl, (OrtSessionOptions *, const OrtDnnlProviderOptions *)) \
    X(240, OrtStatus *, CreateDnnlProviderOptions, (OrtDnnlProviderOptions **)) \
    X(241, OrtStatus *, UpdateDnnlProviderOptions, (OrtDnnlProviderOptions *, const char *const *, const char *const *, size_t)) \
    X(243, void, ReleaseDnnlProviderOptions, (OrtDnnlProviderOptions *)) \
    X(254, const char *, GetBuildInfoString, (void)) \
    X(255, OrtStatus *, CreateROCMProviderOptions, (OrtROCMProviderOptions **)) \
    X(256, OrtStatus *, UpdateROCMProviderOptions, (OrtROCMProviderOptions *, const char *const *, const char *const *, size_t)) \
    X(258, void, ReleaseROCMProviderOptions, (OrtROCMProviderOptions *))

#define ORT_SLOTS_17(X) \
    X(275, OrtStatus *, SessionOptionsAppendExecutionProvider_OpenVINO_V2, (OrtSessionOptions *, const char *const *, const char *const *, size_t))

#define ORT_SLOTS_18(X) \
    X(276, OrtStatus *, SessionOptionsAppendExecutionProvider_VitisAI, (OrtSessionOptions *, const char *const *, const char *const *, size_t))

#define ORT_SLOTS_22(X) \
    X(297, const char *, GetKeyValue, (const OrtKeyValuePairs *, const char *)) \
    X(301, OrtStatus *, RegisterExecutionProviderLibrary, (OrtEnv *, const char *, const ilap_native_letter *)) \
    X(303, OrtStatus *, GetEpDevices, (const OrtEnv *, const OrtEpDevice *const **, size_t *)) \
    X(304, OrtStatus *, SessionOptionsAppendExecutionProvider_V2, (OrtSessionOptions *, OrtEnv *, const OrtEpDevice *const *, size_t, const char *const *, const char *const *, size_t)) \
    X(307, unsigned, HardwareDevice_Type, (const OrtHardwareDevice *)) \
    X(308, uint32_t, HardwareDevice_VendorId, (const OrtHardwareDevice *)) \
    X(309, const char *, HardwareDevice_Vendor, (const OrtHardwareDevice *)) \
    X(310, uint32_t, HardwareDevice_DeviceId, (const OrtHardwareDevice *)) \
    X(312, const char *, EpDevice_EpName, (const OrtEpDevice *)) \
    X(314, const OrtKeyValuePairs *, EpDevice_EpMetadata, (const OrtEpDevice *)) \
    X(315, const OrtKeyValuePairs *, EpDevice_EpOptions, (const OrtEpDevice *)) \
    X(316, const OrtHardwareDevice *, EpDevice_Device, (const OrtEpDevice *))

#define ORT_SLOTS_23(X) \
    X(321, unsigned, MemoryInfoGetDeviceMemType, (const OrtMemoryInfo *)) \
    X(380, OrtStatus *, SessionGetMemoryInfoForInputs, (const OrtSession *, const OrtMemoryInfo **, size_t)) \
    X(381, OrtStatus *, SessionGetMemoryInfoForOutputs, (const OrtSession *, const OrtMemoryInfo **, size_t)) \
    X(386, OrtStatus *, CopyTensors, (const OrtEnv *, const OrtValue *const *, OrtValue *const *, OrtSyncStream *, size_t))

#define ORT_SLOTS_24(X) \
    X(407, OrtStatus *, Session_GetEpGraphAssignmentInfo, (const OrtSession *, const OrtEpAssignedSubgraph *const **, size_t *)) \
    X(408, OrtStatus *, EpAssignedSubgraph_GetEpName, (const OrtEpAssignedSubgraph *, const char **)) \
    X(409, OrtStatus *, EpAssignedSubgraph_GetNodes, (const OrtEpAssignedSubgraph *, const OrtEpAssignedNode *const **, size_t *))

// clang-format on
