#pragma once

#include "result/result.h"

/* The capacity, as requests_per_second; or the figures at each point, where the user chose those.
 */
ilap_placed_figures ilap_list_figures_under_load(ilap_arena *arena,
                                                 const ilap_variant_result *variant);
