#pragma once

#include "result/result.h"

/* A `devices` result. */
extern const ilap_result_kind ilap_devices_kind;
