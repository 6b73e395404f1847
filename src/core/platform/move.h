/* Apart from system.h, so that the worker links none of that. */
#pragma once

#include <stddef.h>

/* Moves the calling thread to that CPU, if it may run there, waits up to 25 ms to have it to
 * itself, and leaves it free to move on. */
void ilap_move_to_cpu(size_t cpu);
