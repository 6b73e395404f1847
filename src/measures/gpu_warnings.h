/* Warnings from what was seen of the GPUs while a variant was timed. */
#pragma once

#include "result/result.h"

void ilap_warn_of_gpus(ilap_result *result, const ilap_variant_result *variant);
