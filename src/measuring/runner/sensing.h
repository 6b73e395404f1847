/* The sensors that need a window of their own: calls that are not timed, made after a launch's
 * rounds by one variant at a time, in random order. */
#pragma once

#include "measuring/runner/runner.h"

/* Notes in the budget which of them the measures need, and gives a budget that the user did not set
 * the time for them. */
void ilap_budget_for_sensors(const ilap_asked *asked, ilap_budget *budget);

/* Before any worker starts. */
void ilap_prepare_sensors(ilap_runner *runner);

/* What the windows of one variant take in one launch, at most. */
double ilap_sensing_ns(const ilap_budget *budget);

bool ilap_may_be_sensed(const ilap_contender *contender);

/* Adds that many windows of each sensor to each member's launch. */
void ilap_read_windows(ilap_runner *runner, const ilap_group *members, size_t count);

/* After the last launch: says in its record what each sensor covers, or why it is absent. */
void ilap_describe_sensors(ilap_contender *contender);
