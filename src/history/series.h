/* From tracks to the series of a result, with their changes. */
#pragma once

#include "core/stats/steps.h"
#include "history/records.h"

/* Adds a series for each track, in their order. */
void ilap_add_series(ilap_result *history, const ilap_records *records);

/* The rules that all the series of this history are held to. */
ilap_step_rules ilap_rules_for(const ilap_result *history, const ilap_records *records);
/* The logarithm of each reading's ratio, or of its figure. */
double *ilap_logs_of(ilap_arena *arena, const ilap_track *track, bool of_ratio);
/* The track of the same measure of a paired series' baseline, as an index; or SIZE_MAX. */
size_t ilap_find_baseline_series(const ilap_result *history, const ilap_history_series *series);
/* As ilap_compare_facts(), but that a file which only lies elsewhere is no difference. */
void ilap_compare_in_substance(ilap_arena *arena, const char *name, const ilap_notes *before,
                               const ilap_notes *after, ilap_differences *differences);
