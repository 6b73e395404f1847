/* Finding sizes and values that a model takes, by trying them on its runtime. */
#pragma once

#include "measuring/runner/runner.h"

/* Tries other inputs for the runner's refuser. Gives the presets that work, if any do, and leaves
 * what it found in `feed`, which is the refuser's own. */
ilap_presets ilap_climb_ladder(ilap_runner *runner, ilap_feed *feed);
