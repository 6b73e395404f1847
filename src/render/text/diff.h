/* A `diff` result. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

extern const ilap_result_kind ilap_diff_kind;

/* A table of what is not the same in two results. */
void ilap_say_differences(ilap_page *page, const ilap_differences *differences);
