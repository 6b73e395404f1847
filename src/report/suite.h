/* A suite's result: many jobs, each with the figures of a result of its own. */
#pragma once

#include "report/page.h"

#include <jansson.h>

void ilap_say_suite_tables(ilap_page *page, const json_t *result, bool verbose);
void ilap_say_suite_summary(ilap_page *page, const json_t *result);

/* Its verdict, or why it has none. */
void ilap_say_job(ilap_page *page, const json_t *job);
