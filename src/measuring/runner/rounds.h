/* The rounds of a launch, in which loaded variants take turns. */
#pragma once

#include "measuring/runner/runner.h"

/* Decides how the members take their turns in this launch, and gives the estimate of one round. */
double ilap_prepare_rounds(ilap_runner *runner, const ilap_group *members);

/* Gives how many were made. Of several members, all are left stopped. */
size_t ilap_run_rounds(ilap_runner *runner, const ilap_group *members, const ilap_round_plan *plan,
                       double round_ns);
