#pragma once

#include "render/text/grid.h"
#include "result/result.h"

/* A row for each variant: in the main table, and in detail in one for each group of measures. */
void ilap_say_measures(ilap_page *page, const ilap_result *result);

/* Where each variant ran, its median, speedup and output, and what else has room. */
void ilap_say_main_table(ilap_page *page, const ilap_result *result);

/* The same for a view with a table of its own, where a lone variant's would add little. */
void ilap_say_main_table_if_compared(ilap_page *page, const ilap_result *result);

/* Cells that other tables share: a speedup and its verdict, and a failed variant's cause. */
void ilap_add_speedup(ilap_table *t, const char *heading, const ilap_speedup *speedup,
                      bool is_baseline);
/* A variant's, against the one that it is held against. */
void ilap_add_like_speedup(ilap_table *t, const char *heading, const ilap_result *result,
                           const ilap_variant_result *variant);
/* The rest of a row that has the name of a phase or an operator: its two times, and the change. */
void ilap_add_change(ilap_table *t, const ilap_variant_result *variant, const ilap_change *change);
void ilap_add_failure(ilap_table *t, const ilap_variant_result *variant);
