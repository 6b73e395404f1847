/* What a GPU does as it rests. Asking a GPU can wake it, so this is never done in a trial. */
#pragma once

#include "measuring/runner/runner.h"

/* Warms it, and then reads its condition as each of these pauses, in rising order, goes by. Does
 * nothing for a contender on no GPU. False has recorded the variant's failure, or met Ctrl-C. */
bool ilap_watch_gpu_rest(ilap_runner *runner, ilap_contender *contender,
                         const ilap_numbers *pauses_ns);
