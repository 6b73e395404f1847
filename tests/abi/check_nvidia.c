/* Compiles only if what inferlap declares of NVML, the CUDA driver and CUPTI is what their headers
 * declare. */
#define ILAP_HAS_REAL_HEADERS
#include <cuda.h>
#include <cupti.h>
#include <nvml.h>

#include "measuring/worker/cuda_api.h"
#include "sensors/nvml_api.h"

/* See nvml_api.h. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define SAME_CONSTANT(ours, theirs, value) _Static_assert((theirs) == (value), #theirs);
ILAP_NVML_CONSTANTS(SAME_CONSTANT)
ILAP_CUPTI_CONSTANTS(SAME_CONSTANT)
_Static_assert(NVML_SUCCESS == 0 && CUDA_SUCCESS == 0 && CUPTI_SUCCESS == 0, "success");

#define SAME_FUNCTION(name, parameters)                                                            \
    _Static_assert(__builtin_types_compatible_p(__typeof__(&name), unsigned(*) parameters), #name);
ILAP_NVML_FUNCTIONS(SAME_FUNCTION)
ILAP_CUDA_FUNCTIONS(SAME_FUNCTION)
ILAP_CUPTI_FUNCTIONS(SAME_FUNCTION)

#define SAME_MEMBER(ours, our_name, theirs, their_name)                                            \
    _Static_assert(offsetof(ours, our_name) == offsetof(theirs, their_name) &&                     \
                       sizeof(((ours *)0)->our_name) == sizeof(((theirs *)0)->their_name),         \
                   #theirs "." #their_name)

_Static_assert(sizeof(ilap_nvml_memory) == sizeof(nvmlMemory_t), "nvmlMemory_t");
SAME_MEMBER(ilap_nvml_memory, free, nvmlMemory_t, free);
_Static_assert(sizeof(ilap_nvml_process) == sizeof(nvmlProcessInfo_t), "nvmlProcessInfo_t");
SAME_MEMBER(ilap_nvml_process, pid, nvmlProcessInfo_t, pid);
SAME_MEMBER(ilap_nvml_process, usedGpuMemory, nvmlProcessInfo_t, usedGpuMemory);

#define SAME_RECORD(theirs)                                                                        \
    SAME_MEMBER(ilap_cupti_record, kind, theirs, kind);                                            \
    SAME_MEMBER(ilap_cupti_record, start_ns, theirs, start);                                       \
    SAME_MEMBER(ilap_cupti_record, end_ns, theirs, end)
#define SAME_COPY(theirs)                                                                          \
    SAME_RECORD(theirs);                                                                           \
    SAME_MEMBER(ilap_cupti_record, copy_kind, theirs, copyKind)

/* Those of CUDA 12.0 and since. */
SAME_RECORD(CUpti_ActivityKernel9);
SAME_RECORD(CUpti_ActivityKernel10);
SAME_RECORD(CUpti_ActivityKernel11);
SAME_RECORD(CUpti_ActivityMemset4);
SAME_RECORD(CUpti_ActivityMemcpyPtoP4);
SAME_COPY(CUpti_ActivityMemcpy5);
SAME_COPY(CUpti_ActivityMemcpy6);
