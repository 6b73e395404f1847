#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* Indented for reading, with each array of plain values on one line. Numbers read back exactly. */
void ilap_report_json(ilap_buffer *out, const json_t *result);
