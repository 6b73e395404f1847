/* From a typed result to JSON. */
#pragma once

#include <jansson.h>

#include "core/base/buffer.h"
#include "result/result.h"

/* A result that was read from a file keeps that file's order, and its unknown fields. */
void ilap_report_json(ilap_buffer *out, const ilap_result *result);

/* What is in a slot, which the caller frees; NULL if it is absent. */
json_t *ilap_slot_json(ilap_slot slot);
/* The same as text: a text as it is, and anything else as JSON. */
const char *ilap_slot_text(ilap_arena *arena, ilap_slot slot);
