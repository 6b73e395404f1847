/* The steps of every timed worker's life, in every experiment:
 *
 *     load, bind, first call, describe, read outputs, warm up, TIMING, read outputs, check,
 *     try new inputs, close
 *
 * A twin writes its timeline in place of the checks. A trial load and a capture are not timed, and
 * not checked.
 *
 * A function that returns false has recorded the variant's failure, or met Ctrl-C, and has closed
 * the worker. */
#pragma once

#include "measuring/runner/budget.h"
#include "measuring/runner/contender.h"

/* In the contender's own mode, on the CPUs that the user named or else on any. */
ilap_launch_options ilap_usual_options(const ilap_contender *contender);

/* Adds a launch to the record, and takes a fresh worker through all the steps before its timing.
 * With no budget, it does not warm up. */
bool ilap_begin_launch(ilap_contender *contender, const ilap_launch_options *options,
                       const ilap_budget *budget);

/* The same in three parts. After the first, the worker loads while the caller does other things. */
bool ilap_begin_load(ilap_contender *contender, const ilap_launch_options *options);
bool ilap_finish_load(ilap_contender *contender);
bool ilap_make_ready(ilap_contender *contender, const ilap_budget *budget);

/* In place of the timing: has calls recorded, and adds what was made to `captures`. */
bool ilap_capture_in_worker(ilap_contender *contender, size_t calls, ilap_captures *captures);

/* The steps after the timing. Safe to repeat. */
void ilap_end_launch(ilap_contender *contender);
/* The same for each. Workers that may load together close together too. */
void ilap_end_launches(const ilap_group *group);
