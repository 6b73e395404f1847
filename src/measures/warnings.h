#pragma once

#include "result/result.h"

/* Adds a warning, with its remedy, for each reason to trust a result's figures less, or to
 * doubt that its variants do the same work. `is_steady`
 * says that --runs counted calls. */
void ilap_add_warnings(ilap_result *result, bool is_steady);
