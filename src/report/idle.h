/* An `idle` result for a terminal. */
#pragma once

#include "report/page.h"
#include "result/json.h"

void ilap_report_idle(ilap_page *page, const json_t *result, bool verbose);
