#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* One table: a row for each variant, or for each of its pauses, lengths, phases or nodes. */
void ilap_report_csv(ilap_buffer *out, const json_t *result);
