/* Tensors to and from OpenVINO. */
#pragma once

#include "library.h"

/* Finds how this build numbers its element types. */
bool vino_learn_types(void);
/* A copy, in memory that OpenVINO has aligned. */
bool vino_copy_tensor(const ilap_tensor *tensor, ov_tensor_t **copy);
bool vino_report_output(const char *name, const ov_tensor_t *tensor);

/* Writes into the request's own tensor, which an NPU or an integrated GPU reads with no copy.
 * False, with nothing said, if that has another shape or type, as it does for a model with free
 * sizes. */
bool vino_fill_own_tensor(const ov_infer_request_t *request, const char *name,
                          const ilap_tensor *tensor);
