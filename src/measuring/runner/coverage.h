/* How far the contenders have come through their requests. */
#pragma once

#include "measuring/runner/runner.h"

/* Before a launch: sets all that share requests back to the one that is furthest behind. */
void ilap_align_requests(ilap_runner *runner);
/* How often the contender that is furthest behind has been through its set; infinite with none. */
double ilap_share_covered(const ilap_runner *runner);
