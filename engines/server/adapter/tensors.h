/* Tensors as the Open Inference Protocol writes them. */
#pragma once

#include "protocol.h"

/* Its name, type and shape, in which a size may be -1 if `may_be_free`. False if it has not all
 * three. */
bool read_description(const json_t *described, bool may_be_free, ilap_tensor *tensor);

/* Adds an input's entry to the request's JSON, with its data there, or else in `binary` if that is
 * not NULL. False, with the host told why, for what cannot be sent so. */
bool write_input(const ilap_tensor *input, bytes *json, bytes *binary);

/* Passes an output to the host. Binary data is taken off the start of `rest`. False if it is not
 * what it says. */
bool report_output(const json_t *output, const char **rest, size_t *rest_size);
