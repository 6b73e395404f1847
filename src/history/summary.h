#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The answer: the latest changes, and whether the newest results stand out. */
void ilap_say_changes_over_time(ilap_page *page, const ilap_result *history);
