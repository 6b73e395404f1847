#pragma once

#include <time.h>

/* Linux's clock for the CPU time of one thread. It is up to date, and brings the process's up to
 * date, where the count in /proc lags by a tick for each thread that is running. */
static inline clockid_t ilap_clock_of_thread(long id) { return (clockid_t)(-8 * id - 2); }
