/* Whether a variant needs an untimed call after it was stopped for the others' turns. One that
 * takes long enough often does not, and timing that call too gives more samples and closer pairs.
 */
#pragma once

#include "measuring/runner/contender.h"

/* For a block that has just ended: keeps the time of the first call after a stop, over the next's.
 */
void ilap_note_resumption(ilap_contender *contender, const ilap_block *block, size_t untimed_calls);

/* Whether its turns so far show that call to be like the others. */
bool ilap_resumes_warm(const ilap_contender *contender);
