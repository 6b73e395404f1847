/* Whether taking turns changes a variant: its device may work on in another's turn, and being
 * stopped may trip its timers or hang it. */
#pragma once

#include "measuring/runner/runner.h"

/* After each launch. A variant whose time in turns is not that of its warm-up, which it made alone,
 * gets launches alone as a control. If those agree with the warm-up, or if it hung in turns, the
 * launches made in turns are dropped and the run goes on exclusively: then this is true. */
bool ilap_check_turns(ilap_runner *runner, bool was_last_launch);
