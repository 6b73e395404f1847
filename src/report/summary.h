#pragma once

#include "report/page.h"

#include <jansson.h>

/* The closing sentences: each speedup in words, and the fastest against the runner-up. */
void ilap_say_summary(ilap_page *page, const json_t *result);

/* Goes on with a sentence: ", and its output is close (...)". */
void ilap_say_output(ilap_page *page, const json_t *variant);

ilap_style ilap_style_of_speedup(const json_t *speedup);
ilap_style ilap_style_of_output(const json_t *output);
