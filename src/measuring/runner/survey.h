/* Comparing outputs over a set of requests. Before any timing, each variant that has a peer goes
 * through the set once, and its outputs are kept in a file. */
#pragma once

#include "measuring/runner/runner.h"

/* Stops at a share of the time, and at a limit on the file's size. */
void ilap_survey_requests(ilap_runner *runner, ilap_contender *contender);

/* Makes the check of their first calls that of all the requests that both went through. */
void ilap_compare_surveys(const ilap_contender *contender, const ilap_contender *baseline,
                          ilap_output_check *check);
