#pragma once

#include "report/page.h"

#include <jansson.h>

/* A `phases` result for a terminal. */
void ilap_report_phases(ilap_page *page, const json_t *result, bool verbose);

/* Its closing sentences alone. */
void ilap_say_phase_summary(ilap_page *page, const json_t *result);
