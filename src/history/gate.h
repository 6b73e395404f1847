#pragma once

#include "history/records.h"

/* Holds the newest results to --limit: an amount as it stands, and a percentage against the level
 * before them. The history has its series. Does nothing if there is no limit. */
void ilap_add_history_gate(ilap_result *history, const ilap_records *records);
