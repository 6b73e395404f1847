/* Tensors to and from OpenVINO. */
#pragma once

#include "library.h"

/* Finds how this build numbers its element types. */
bool vino_learn_types(void);
/* A copy, in memory that OpenVINO has aligned. */
bool vino_copy_tensor(const ilap_tensor *tensor, ov_tensor_t **copy);
bool vino_report_output(const char *name, const ov_tensor_t *tensor);
