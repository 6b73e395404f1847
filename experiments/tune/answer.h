#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* What to ship, what it gains, and the lines that set it. */
void ilap_say_best(ilap_page *page, const ilap_result *result);
