/* Finding sizes and values that a model takes, by trying them on its runtime. */
#pragma once

#include "measuring/runner/runner.h"

/* After a first call failed. Gives up the run if other inputs are still to be tried, and otherwise
 * adds to the failure what trying them showed. */
void ilap_note_refusal(ilap_contender *contender);

/* Tries other inputs for the runner's refuser. Gives the presets that work, if any do, and leaves
 * what it found in `feed`, which is the refuser's own. */
ilap_presets ilap_climb_ladder(ilap_runner *runner, ilap_feed *feed);
