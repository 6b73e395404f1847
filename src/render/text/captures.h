#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* Where each capture went, and how to open it. */
void ilap_say_captures(ilap_page *page, const ilap_result *result);
