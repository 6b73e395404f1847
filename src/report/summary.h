#pragma once

#include "report/page.h"
#include "result/json.h"

/* The closing sentences: each speedup in words, and the fastest against the runner-up. */
void ilap_say_summary(ilap_page *page, const json_t *result);

ilap_style ilap_style_of_speedup(const json_t *speedup);
ilap_style ilap_style_of_output(const json_t *output);
