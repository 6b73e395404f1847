#pragma once

#include "result/result.h"

extern const ilap_result_kind ilap_history_kind;
