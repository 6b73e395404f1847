#pragma once

#include "report/page.h"

#include <jansson.h>

/* A `run` result's tables. */
void ilap_say_run_tables(ilap_page *page, const json_t *result, bool verbose);

/* The last of those alone: where each variant ran, its median, speedup and output. */
void ilap_say_answers(ilap_page *page, const json_t *result);

/* Cells that other tables share: a speedup and its verdict, and a failed variant's cause. */
void ilap_add_speedup(ilap_table *t, const char *heading, const json_t *speedup, bool is_baseline);
void ilap_add_failure(ilap_table *t, const json_t *variant);
