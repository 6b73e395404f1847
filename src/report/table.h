/* A `run` result for a terminal. */
#pragma once

#include "report/page.h"
#include "result/json.h"

void ilap_report_table(ilap_page *page, const json_t *result, bool verbose);

/* Its last table alone: where each variant ran, its median, speedup and output. */
void ilap_say_answers(ilap_page *page, const json_t *result);
