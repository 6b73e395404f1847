#pragma once

#include "history/records.h"

/* Puts the runs and each track's readings in the order that they were measured, parts the machines
 * and set-ups that took turns under one name, puts the tracks in the order of a report, and marks
 * the newest runs. */
void ilap_arrange_records(ilap_records *records);

/* Whether two tracks are measures of one variant on one machine. */
bool ilap_is_same_subject(const ilap_history_series *a, const ilap_history_series *b);
