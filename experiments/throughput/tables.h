/* The points of each variant, and their changes against its baseline. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

void ilap_say_points(ilap_page *page, const ilap_result *result);
