/* The part of LiteRT's C interface that the adapter calls. A status is an unsigned, and 0 for
 * success. No package has the headers, so tests/declarations.py needs a copy of LiteRT's source. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LRT_MOST_RANK = 8 };

typedef struct {
    unsigned rank : 7, has_strides : 1;
    int32_t dimensions[LRT_MOST_RANK];
    uint32_t strides[LRT_MOST_RANK];
} lrt_layout;
typedef struct {
    unsigned element_type;
    lrt_layout layout;
} lrt_tensor_type;
typedef struct {
    unsigned tag;
    struct {
        unsigned type;
        union {
            int64_t int_value;
            const char *str_value;
        };
    } value;
} lrt_environment_option;
typedef struct {
    const char *tag;
    unsigned event_type;
    uint64_t start_timestamp_us, elapsed_time_us;
    size_t memory_use[6];
    uint64_t event_metadata1, event_metadata2;
    unsigned event_source;
} lrt_event;

#ifndef LRT_REAL_HEADERS
typedef lrt_layout LiteRtLayout;
typedef lrt_tensor_type LiteRtRankedTensorType;
typedef lrt_environment_option LiteRtEnvOption;
typedef lrt_event ProfiledEventData;
typedef struct LiteRtEnvironmentT *LiteRtEnvironment;
typedef struct LiteRtAcceleratorT *LiteRtAccelerator;
typedef const struct LiteRtAcceleratorT *LiteRtAcceleratorConst;
typedef struct LiteRtModelT *LiteRtModel;
typedef struct LiteRtSignatureT *LiteRtSignature;
typedef struct LiteRtTensorT *LiteRtTensor;
typedef struct LiteRtOptionsT *LiteRtOptions;
typedef struct LiteRtOpaqueOptionsT *LiteRtOpaqueOptions;
typedef struct LiteRtCompiledModelT *LiteRtCompiledModel;
typedef struct LiteRtTensorBufferT *LiteRtTensorBuffer;
typedef struct LiteRtTensorBufferRequirementsT *LiteRtTensorBufferRequirements;
typedef struct LiteRtProfilerT *LiteRtProfiler;
#endif

/* clang-format off */
/* X(ours, theirs, value) */
#define LRT_CONSTANTS(X) \
    X(LRT_CPU, kLiteRtHwAcceleratorCpu, 1) \
    X(LRT_GPU, kLiteRtHwAcceleratorGpu, 2) \
    X(LRT_NPU, kLiteRtHwAcceleratorNpu, 4) \
    X(LRT_TEXT, kLiteRtAnyTypeString, 8) \
    X(LRT_COMPILER_PLUGIN_FOLDER, kLiteRtEnvOptionTagCompilerPluginLibraryDir, 0) \
    X(LRT_DISPATCH_FOLDER, kLiteRtEnvOptionTagDispatchLibraryDir, 1) \
    X(LRT_RUNTIME_FOLDER, kLiteRtEnvOptionTagRuntimeLibraryDir, 22) \
    X(LRT_INTEGER, kLiteRtAnyTypeInt, 2) \
    X(LRT_ACCELERATORS_TO_LOAD, kLiteRtEnvOptionTagAutoRegisterAccelerators, 24) \
    X(LRT_HOST_MEMORY, kLiteRtTensorBufferTypeHostMemory, 1) \
    X(LRT_READ, kLiteRtTensorBufferLockModeRead, 0) \
    X(LRT_WRITE, kLiteRtTensorBufferLockModeWrite, 1) \
    X(LRT_FP16, kLiteRtDelegatePrecisionFp16, 1) \
    X(LRT_FP32, kLiteRtDelegatePrecisionFp32, 2) \
    X(LRT_OPERATOR_EVENT, OPERATOR_INVOKE_EVENT, 2) \
    X(LRT_DELEGATE_EVENT, DELEGATE_OPERATOR_INVOKE_EVENT, 4) \
    X(LRT_TIMED_DELEGATE_EVENT, DELEGATE_PROFILED_OPERATOR_INVOKE_EVENT, 8)

#define LRT_TYPES(X) \
    X(ILAP_FLOAT32, kLiteRtElementTypeFloat32, 1) \
    X(ILAP_INT32, kLiteRtElementTypeInt32, 2) \
    X(ILAP_UINT8, kLiteRtElementTypeUInt8, 3) \
    X(ILAP_INT64, kLiteRtElementTypeInt64, 4) \
    X(ILAP_BOOL, kLiteRtElementTypeBool, 6) \
    X(ILAP_INT16, kLiteRtElementTypeInt16, 7) \
    X(ILAP_COMPLEX64, kLiteRtElementTypeComplex64, 8) \
    X(ILAP_INT8, kLiteRtElementTypeInt8, 9) \
    X(ILAP_FLOAT16, kLiteRtElementTypeFloat16, 10) \
    X(ILAP_FLOAT64, kLiteRtElementTypeFloat64, 11) \
    X(ILAP_UINT64, kLiteRtElementTypeUInt64, 13) \
    X(ILAP_UINT32, kLiteRtElementTypeUInt32, 16) \
    X(ILAP_UINT16, kLiteRtElementTypeUInt16, 17) \
    X(ILAP_BFLOAT16, kLiteRtElementTypeBFloat16, 19)

#define LRT_FUNCTIONS(X) \
    X(unsigned, LiteRtCreateEnvironment, (int, const LiteRtEnvOption *, LiteRtEnvironment *)) \
    X(void, LiteRtDestroyEnvironment, (LiteRtEnvironment)) \
    X(unsigned, LiteRtCreateModelFromFile, (LiteRtEnvironment, const char *, LiteRtModel *)) \
    X(void, LiteRtDestroyModel, (LiteRtModel)) \
    X(unsigned, LiteRtGetModelSignature, (LiteRtModel, size_t, LiteRtSignature *)) \
    X(unsigned, LiteRtGetSignatureKey, (LiteRtSignature, const char **)) \
    X(unsigned, LiteRtGetNumSignatureInputs, (LiteRtSignature, size_t *)) \
    X(unsigned, LiteRtGetNumSignatureOutputs, (LiteRtSignature, size_t *)) \
    X(unsigned, LiteRtGetSignatureInputName, (LiteRtSignature, size_t, const char **)) \
    X(unsigned, LiteRtGetSignatureOutputName, (LiteRtSignature, size_t, const char **)) \
    X(unsigned, LiteRtGetSignatureInputTensorByIndex, (LiteRtSignature, size_t, LiteRtTensor *)) \
    X(unsigned, LiteRtGetSignatureOutputTensorByIndex, (LiteRtSignature, size_t, LiteRtTensor *)) \
    X(unsigned, LiteRtGetRankedTensorType, (LiteRtTensor, LiteRtRankedTensorType *)) \
    X(unsigned, LiteRtCreateOptions, (LiteRtOptions *)) \
    X(void, LiteRtDestroyOptions, (LiteRtOptions)) \
    X(unsigned, LiteRtSetOptionsHardwareAccelerators, (LiteRtOptions, int)) \
    X(unsigned, LiteRtCreateOpaqueOptions, (const char *, void *, void (*)(void *), \
                                            LiteRtOpaqueOptions *)) \
    X(unsigned, LiteRtAddOpaqueOptions, (LiteRtOptions, LiteRtOpaqueOptions)) \
    X(unsigned, LiteRtCreateCompiledModel, (LiteRtEnvironment, LiteRtModel, LiteRtOptions, \
                                            LiteRtCompiledModel *)) \
    X(void, LiteRtDestroyCompiledModel, (LiteRtCompiledModel)) \
    X(unsigned, LiteRtCompiledModelResizeInputTensor, (LiteRtCompiledModel, size_t, size_t, \
                                                       const int *, size_t)) \
    X(unsigned, LiteRtGetCompiledModelInputTensorLayout, (LiteRtCompiledModel, size_t, size_t, \
                                                          LiteRtLayout *)) \
    X(unsigned, LiteRtGetCompiledModelOutputTensorLayouts, (LiteRtCompiledModel, size_t, size_t, \
                                                            LiteRtLayout *, bool)) \
    X(unsigned, LiteRtGetCompiledModelInputBufferRequirements, \
      (LiteRtCompiledModel, size_t, size_t, LiteRtTensorBufferRequirements *)) \
    X(unsigned, LiteRtGetCompiledModelOutputBufferRequirements, \
      (LiteRtCompiledModel, size_t, size_t, LiteRtTensorBufferRequirements *)) \
    X(unsigned, LiteRtCreateManagedTensorBufferFromRequirements, \
      (LiteRtEnvironment, const LiteRtRankedTensorType *, LiteRtTensorBufferRequirements, \
       LiteRtTensorBuffer *)) \
    X(unsigned, LiteRtGetTensorBufferType, (LiteRtTensorBuffer, unsigned *)) \
    X(unsigned, LiteRtGetTensorBufferPackedSize, (LiteRtTensorBuffer, size_t *)) \
    X(unsigned, LiteRtLockTensorBuffer, (LiteRtTensorBuffer, void **, unsigned)) \
    X(unsigned, LiteRtUnlockTensorBuffer, (LiteRtTensorBuffer)) \
    X(void, LiteRtDestroyTensorBuffer, (LiteRtTensorBuffer)) \
    X(unsigned, LiteRtRunCompiledModel, (LiteRtCompiledModel, size_t, size_t, \
                                         LiteRtTensorBuffer *, size_t, LiteRtTensorBuffer *)) \
    X(unsigned, LiteRtCompiledModelGetProfiler, (LiteRtCompiledModel, LiteRtProfiler *)) \
    X(unsigned, LiteRtStartProfiler, (LiteRtProfiler)) \
    X(unsigned, LiteRtGetNumProfilerEvents, (LiteRtProfiler, int *)) \
    X(unsigned, LiteRtGetProfilerEvents, (LiteRtProfiler, int, ProfiledEventData *))

/* The library for Windows does not export these. */
#define LRT_LISTING_FUNCTIONS(X) \
    X(unsigned, LiteRtGetNumAccelerators, (LiteRtEnvironment, size_t *)) \
    X(unsigned, LiteRtGetAccelerator, (LiteRtEnvironment, size_t, LiteRtAccelerator *)) \
    X(unsigned, LiteRtGetAcceleratorName, (LiteRtAcceleratorConst, const char **)) \
    X(unsigned, LiteRtGetAcceleratorHardwareSupport, (LiteRtAcceleratorConst, int *))

/* These came with 2.4. Their handles are opaque. */
#define LRT_DELEGATION_FUNCTIONS(X) \
    X(unsigned, LiteRtCompiledModelGetDelegationMetrics, (LiteRtCompiledModel, const void **)) \
    X(unsigned, LiteRtGetDelegationMetricsTotalNodeCount, (const void *, int *)) \
    X(unsigned, LiteRtGetNumDelegationMetricsAccelerators, (const void *, size_t *)) \
    X(unsigned, LiteRtGetDelegationMetricsAccelerator, (const void *, size_t, const void **)) \
    X(unsigned, LiteRtGetAcceleratorDelegationMetricsHardwareType, (const void *, int *)) \
    X(unsigned, LiteRtGetAcceleratorDelegationMetricsDelegatedNodeCount, (const void *, int *))
/* clang-format on */

#define LRT_DEFINE(ours, theirs, value) ours = (value),
enum { LRT_CONSTANTS(LRT_DEFINE) };
