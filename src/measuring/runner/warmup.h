#pragma once

#include "measuring/runner/budget.h"
#include "measuring/runner/contender.h"

/* Follows the first call with untimed ones: a fixed number, or until their times settle. */
bool ilap_warm_up(ilap_contender *contender, const ilap_budget *budget);
