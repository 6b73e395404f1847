#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The outcome of --limit and --fail-slower, with a row for each limit. Nothing without a gate. */
void ilap_say_gate(ilap_page *page, const ilap_result *result);
