/* A `diff` result. */
#pragma once

#include "report/page.h"

#include <jansson.h>

void ilap_say_diff_tables(ilap_page *page, const json_t *result, bool verbose);
void ilap_say_diff_summary(ilap_page *page, const json_t *result);
