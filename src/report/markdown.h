#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* For a pull request: the verdict, the tables, the warnings, and what ran. */
void ilap_report_markdown(ilap_buffer *out, const json_t *result);
