/* The usual schedule: calls back to back, with the variants in turns. */
#pragma once

#include "measuring/runner/runner.h"

/* Launches until the figures are precise or the time is up, and says why it stopped. */
const char *ilap_measure_steadily(ilap_runner *runner);
