/* A `dispatch` result for a terminal. */
#pragma once

#include "report/page.h"
#include "result/json.h"

void ilap_report_dispatch(ilap_page *page, const json_t *result, bool verbose);
