/* Text, JSONL, JSON and CSV files as records. */
#pragma once

#include "requests/set.h"

/* Reads the set's file, and fills in the rest of the set. */
bool ilap_spool_records(ilap_arena *arena, ilap_request_set *set, ilap_error *error);
