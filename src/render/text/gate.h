#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The outcome of --limit and --fail-slower, in words. Nothing without a gate. */
void ilap_say_gate(ilap_page *page, const ilap_result *result);
/* A row for each limit that was checked. */
void ilap_say_limits(ilap_page *page, const ilap_result *result);
