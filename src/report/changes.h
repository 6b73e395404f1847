/* How the parts of a call, phases or operators, changed from the baseline's. */
#pragma once

#include "report/page.h"

#include <jansson.h>

/* The rest of a row that has the part's name: its two times, the change and its verdict. */
void ilap_add_change_cells(ilap_table *table, const json_t *variant, const json_t *change);
