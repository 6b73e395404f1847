/* Warnings about the state of the whole machine. */
#pragma once

#include "result/result.h"

void ilap_warn_of_host(ilap_result *result);
