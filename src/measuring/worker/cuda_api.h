/* The part of the CUDA driver and of CUPTI, its tracing library, that a worker calls. Enumerations
 * are declared as `unsigned`, which is their type in the C ABI, and 0 is success.
 * tests/abi/check_nvidia.c holds all of this against the real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct CUctx_st *ilap_cuda_context;

/* How the records of a kernel, a copy and a fill all begin, in every version. */
typedef struct ilap_cupti_record {
    unsigned kind;
    uint8_t copy_kind;
    uint8_t unused[11];
    uint64_t start_ns, end_ns;
} ilap_cupti_record;

#ifndef ILAP_HAS_REAL_HEADERS
typedef ilap_cupti_record CUpti_Activity;
#endif

typedef void ilap_cupti_request(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void ilap_cupti_return(ilap_cuda_context context, uint32_t stream, uint8_t *buffer,
                               size_t size, size_t used);

// clang-format off

/* X(our name, their name, value) */
#define ILAP_CUPTI_CONSTANTS(X) \
    X(ILAP_CUPTI_COPY, CUPTI_ACTIVITY_KIND_MEMCPY, 1) \
    X(ILAP_CUPTI_FILL, CUPTI_ACTIVITY_KIND_MEMSET, 2) \
    X(ILAP_CUPTI_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, 10) \
    X(ILAP_CUPTI_PEER_COPY, CUPTI_ACTIVITY_KIND_MEMCPY2, 22) \
    X(ILAP_CUPTI_FLUSH_ALL, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED, 1) \
    X(ILAP_CUPTI_FROM_HOST, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 1) \
    X(ILAP_CUPTI_TO_HOST, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, 2) \
    X(ILAP_CUPTI_ARRAY_FROM_HOST, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA, 3) \
    X(ILAP_CUPTI_ARRAY_TO_HOST, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH, 4)

/* X(name, parameters) */
#define ILAP_CUDA_FUNCTIONS(X) \
    X(cuDeviceGetCount, (int *)) \
    X(cuDevicePrimaryCtxGetState, (int, unsigned *, int *)) \
    X(cuDevicePrimaryCtxRetain, (ilap_cuda_context *, int)) \
    X(cuDevicePrimaryCtxRelease_v2, (int)) \
    X(cuCtxGetCurrent, (ilap_cuda_context *)) \
    X(cuCtxPushCurrent_v2, (ilap_cuda_context)) \
    X(cuCtxPopCurrent_v2, (ilap_cuda_context *)) \
    X(cuCtxSynchronize, (void)) \
    X(cuDriverGetVersion, (int *))

#define ILAP_CUPTI_FUNCTIONS(X) \
    X(cuptiActivityRegisterCallbacks, (ilap_cupti_request *, ilap_cupti_return *)) \
    X(cuptiActivityEnable, (unsigned)) \
    X(cuptiActivityDisable, (unsigned)) \
    X(cuptiActivityFlushAll, (uint32_t)) \
    X(cuptiActivityGetNextRecord, (uint8_t *, size_t, CUpti_Activity **)) \
    X(cuptiActivityGetNumDroppedRecords, (ilap_cuda_context, uint32_t, size_t *)) \
    X(cuptiGetResultString, (unsigned, const char **))

// clang-format on

#define ILAP_DECLARE_CUDA_FUNCTION(name, parameters) unsigned(*name) parameters;
