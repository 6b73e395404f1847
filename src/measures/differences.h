/* What differs between two results, other than their figures. */
#pragma once

#include "result/result.h"

void ilap_note_host_differences(ilap_result *diff, const ilap_result *older,
                                const ilap_result *newer);
void ilap_note_variant_differences(ilap_result *diff, const ilap_variant_result *before,
                                   const ilap_variant_result *after);
