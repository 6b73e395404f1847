#pragma once

#include "history/records.h"

/* Puts the runs and each track's readings in the order that they were measured, parts the machines
 * and set-ups that took turns under one name, puts the tracks in the order of a report, and marks
 * those that are current. */
void ilap_arrange_records(ilap_records *records);

/* Whether two tracks are measures of one variant on one machine. */
bool ilap_is_same_subject(const ilap_history_series *a, const ilap_history_series *b);

/* A fact of a variant's, or of its run's host; NULL if there is none. */
const char *ilap_fact_in(const ilap_run *run, const ilap_notes *facts, const char *field);
