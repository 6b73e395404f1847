/* What a result says of its sensors, and of copies between host and device. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* Among the conditions: whether a call's time includes copying its inputs and outputs. */
void ilap_say_copies(ilap_page *page, const ilap_result *result);

/* What each sensor that was asked for covers. */
void ilap_say_sensors(ilap_page *page, const ilap_result *result);
