/* One launch: a fresh worker for each variant, timed in turns. */
#pragma once

#include "measuring/runner/runner.h"

/* The launches in which a variant's time in turns is held against its time alone. Each further look
 * would be one more chance for noise to pass. */
enum { ILAP_MOST_LOOKS_AT_TURNS = 4 };

typedef struct ilap_launch_cost {
    double usual_ns; /* what another like it needs */
    double least_ns; /* what it would have taken with one round */
    double full_ns;  /* what it would have taken with time to spare */
    bool only_launch;
} ilap_launch_cost;

/* Leaves no worker alive. Variants that have failed sit it out. */
ilap_launch_cost ilap_run_launch(ilap_runner *runner);
