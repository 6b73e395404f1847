#pragma once

#include "report/page.h"

#include <jansson.h>

/* A `run` result's tables. */
void ilap_say_run_tables(ilap_page *page, const json_t *result, bool verbose);

/* The last of those alone: where each variant ran, its median, speedup and output. */
void ilap_say_answers(ilap_page *page, const json_t *result);
