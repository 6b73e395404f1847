#pragma once

#include "report/page.h"
#include "result/json.h"

void ilap_report_devices(ilap_page *page, const json_t *result);
