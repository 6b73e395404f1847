/* Apart from system.h, so that the worker links none of that. */
#pragma once

#include <stddef.h>

/* Moves the calling thread to that CPU, if it may run there, waits up to 25 ms to have it to
 * itself, and leaves it free to move on. */
void ilap_move_to_cpu(size_t cpu);

/* Has the calling thread's sleeps end as near their time as the system can, where it would
 * otherwise put them off to save power. */
void ilap_wake_on_time(void);
