/* What the rounds so far say of how long the launch under way should go on. */
#pragma once

#include "measuring/runner/runner.h"

/* `members` are being timed in turns. */
ilap_pace ilap_judge_pace(const ilap_runner *runner, const ilap_group *members);
