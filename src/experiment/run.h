/* `inferlap run`: steady-state latency, and speedup against the first variant. */
#pragma once

#include "runner/runner.h"

/* Launches until the figures are precise or the time is up, captures, and finishes the runner. */
void ilap_measure_steadily(ilap_runner *runner);
