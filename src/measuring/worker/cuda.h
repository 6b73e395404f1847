/* The CUDA driver, where the model has loaded it. The worker never loads it itself. */
#pragma once

#include <inferlap/adapter.h>
#include <stdbool.h>
#include <stdint.h>

/* These three are also called from Python. */
ILAP_EXPORT bool ilap_uses_cuda(void);
/* Until every device that the process has a context on has finished. False if one has failed. */
ILAP_EXPORT bool ilap_wait_for_cuda(void);
ILAP_EXPORT bool ilap_has_loaded_cuda(void);

/* 13 for CUDA 13.x. Only once ilap_uses_cuda() has been true. */
int ilap_cuda_major_version(void);

/* After a block's last call, which took that long. Waits for any work that it left on a device,
 * which would run on in another variant's turn, and warns if calls keep doing so. After the first,
 * it notes the "cuda_driver" of a worker that uses one. */
void ilap_finish_cuda_work(uint64_t call_ns);
