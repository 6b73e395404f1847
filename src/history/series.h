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
/* Whether something recorded of a paired track's baseline changed in the results just before this
 * one, too lately for a new level to have formed. */
bool ilap_has_new_baseline(const ilap_track *track, size_t index);
