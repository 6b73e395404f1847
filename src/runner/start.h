/* What a contender's worker is started as, and what it is told to load. */
#pragma once

#include "runner/contender.h"

ilap_command ilap_worker_command(const ilap_contender *contender);

/* Puts the ILAP_MSG_OPEN message in the worker's request. */
void ilap_begin_open_request(ilap_contender *contender);
