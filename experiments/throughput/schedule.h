#pragma once

#include "measuring/job/experiment.h"

/* Fills the load plan's `found`, and says why it stopped. */
const char *ilap_measure_under_load(ilap_runner *runner, const ilap_job *job);
