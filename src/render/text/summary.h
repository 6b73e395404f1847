#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The closing sentences: each speedup in words, and the fastest against the runner-up. */
void ilap_say_summary(ilap_page *page, const ilap_result *result);

/* Goes on with a sentence: ", and its output is close (...)". */
void ilap_say_output(ilap_page *page, const ilap_variant_result *variant);

ilap_style ilap_style_of_output(const ilap_output_check *output);
